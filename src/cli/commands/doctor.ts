import { EXIT, GigaError, repairQueue, toGigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Diagnosis } from "../../diagnostics/api.ts";
import { findService, refuseInsideRun } from "../connection.ts";
import type { Cli } from "../context.ts";
import { stopService } from "../launcher.ts";
import { choice, examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, type Paint, table } from "../terminal/text.ts";

const loadDiagnostics = () => import("../../diagnostics/api.ts");

function showFindings({ items }: { items: Diagnosis[] }, paint: Paint): string {
  const marks = { ok: paint.green("✓"), warning: paint.yellow("!"), error: paint.red("✗") };
  return table(
    items.flatMap(({ level, subject, message, remedy }) => {
      const finding = [marks[level], subject, oneLine(message)];
      return remedy ? [finding, ["", "", paint.dim(oneLine(remedy))]] : [finding];
    }),
  );
}

async function diagnose(cli: Cli, fix: boolean | undefined): Promise<Diagnosis[]> {
  try {
    await cli.client();
  } catch (thrown) {
    const error = toGigaError(thrown);
    // A folder that is not ours, or is of a newer format, is not looked into.
    const isOurs = error.code !== "data_folder_refused" || error.remedy === repairQueue().remedy;
    if (!isOurs || error.code === "forbidden") throw error;
    return (await loadDiagnostics()).diagnoseWithoutService(cli.folder, error);
  }
  return (await cli.call("POST /api/doctor", { body: { fix, ...cli.here() } })).items;
}

/** The queue can be replaced only while no service has it open. */
async function replaceQueue(cli: Cli): Promise<Diagnosis> {
  const { folder, env } = cli;
  refuseInsideRun(env);
  const service = await findService(folder, env);
  if (service) await stopService(service, {});
  cli.disconnect();
  const lock = (await import("../../ui/api.ts")).tryServiceLock(folder.serviceLock);
  if (!lock) {
    throw new GigaError("conflict", say("cli.queueInUse"));
  }
  try {
    return (await loadDiagnostics()).repairQueue(folder);
  } finally {
    lock.release();
  }
}

export const defineDoctor: Define = (command, cli) => {
  command
    .addOption(
      choice("--fail-on <level>", "exit 1 on a finding of this level or worse", ["warning", "error", "never"]).default(
        "error",
      ),
    )
    .option("--fix", "make the repairs that are safe");
  examples(command, "giga doctor", "giga doctor --json --fail-on warning").action(
    async ({ failOn, fix }: { failOn: string; fix?: boolean }) => {
      let items = await diagnose(cli, fix);
      if (fix && items.some(({ remedy }) => remedy === repairQueue().remedy)) {
        const repair = await replaceQueue(cli);
        items = [repair, ...(await diagnose(cli, fix))];
      }
      cli.out.result({ items, nextCursor: null }, showFindings);
      if (failOn !== "never" && items.some(({ level }) => level === "error" || level === failOn)) {
        process.exitCode = EXIT.checkFailed;
      }
    },
  );
};

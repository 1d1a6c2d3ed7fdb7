import { claimDataFolder } from "../../core/data-folder.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { isPrivate } from "../../core/security.ts";
import { countOf, listOf } from "../../core/text.ts";
import { findService } from "../connection.ts";
import type { Cli } from "../context.ts";
import { stopService } from "../launcher.ts";
import { collect, examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { createHubLink } from "../serving/hub-link.ts";

interface Flags {
  hub: string;
  temporal: string;
  label: string[];
  slots: number;
}

async function runWorker(cli: Cli, { hub, temporal, label: labels, slots }: Flags): Promise<void> {
  const token = cli.env.GIGALOOM_WORKER_TOKEN?.trim();
  if (!token) {
    throw new GigaError("unauthorized", say("cli.workerHasNoToken"));
  }
  if (!URL.canParse(hub) || !isPrivate(new URL(hub))) {
    throw new GigaError("invalid_input", say("cli.hubNotHttps", { hub }));
  }
  const found = await findService(cli.folder, cli.env);
  if (found) await stopService(found, { onlyIfIdle: true });
  const { runService } = await import("../../ui/api.ts");
  const served = await runService({
    folder: claimDataFolder(cli.folder),
    onDemand: false,
    shareEnvironment: true,
    worker: { hub: createHubLink(hub, token), temporal, labels, slots },
    onReady: () =>
      cli.out.result({ labels, slots }, () => `Taking up to ${countOf(slots, "run")} at once for ${listOf(labels)}.`),
  });
  if (served) process.exit();
  throw new GigaError("conflict", say("cli.serviceHasFolder"));
}

export const defineWorker: Define = (group, cli) => {
  examples(
    group,
    "giga worker add build-1",
    "giga worker --hub https://giga.example --temporal temporal.example:7233 --label linux",
    'giga run "…" --on linux',
  );
  group
    .command("run", { isDefault: true })
    .description("Do a hub's runs on this machine, with its own agents and logins")
    .requiredOption("--hub <url>", "the hub's address")
    .requiredOption("--temporal <host:port>", "Temporal's address")
    .requiredOption("--label <label>", "take the runs that name this label with --on (repeatable)", collect)
    .option("--slots <n>", "how many runs to do at once", wholeNumber, 4)
    .action((flags: Flags) => runWorker(cli, flags));
  group
    .command("add")
    .description("Admit a worker, and print its token once")
    .argument("<name>")
    .action(async (name: string) =>
      cli.out.result(await cli.call("POST /api/workers", { body: { name } }), ({ token }) => token),
    );
  group
    .command("list")
    .description("List the workers and their load")
    .action(async () =>
      cli.out.list(await cli.call("GET /api/workers"), {
        row: ({ name, online, runIds, slots, labels }, paint) => [
          name,
          online ? paint.green("online") : paint.dim("offline"),
          `${runIds.length}/${slots}`,
          labels.join(", "),
        ],
        empty: "No workers yet. Admit one with `giga worker add`.",
      }),
    );
  group
    .command("revoke")
    .description("End a worker's token, and interrupt its runs")
    .argument("<name>")
    .action(async (id: string) =>
      cli.out.result(await cli.call("DELETE /api/workers/{id}", { id }), () => `Revoked ${id}.`),
    );
};

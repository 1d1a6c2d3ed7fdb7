import { resolve } from "node:path";
import { minimalEnvironment } from "../../core/environment.ts";
import { countOf } from "../../core/text.ts";
import type { BackupSummary } from "../../projects/api.ts";
import { findService, refuseInsideRun } from "../connection.ts";
import type { Cli } from "../context.ts";
import { stopService } from "../launcher.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, plain, size } from "../terminal/text.ts";

function report({ out }: Cli, summary: BackupSummary, verb: string): void {
  const { file, bytes, sessions, projects, warnings } = summary;
  out.result(
    summary,
    () =>
      `${verb} ${oneLine(file)}: ${countOf(sessions, "session")}, ${countOf(projects.length, "project")}, ${size(bytes)}.`,
  );
  if (!out.json) for (const warning of warnings) out.note(`${out.stderr.paint.yellow("note:")} ${plain(warning)}`);
}

export const defineBackup: Define = (group, cli) => {
  examples(
    group,
    "giga backup create gigaloom.tgz",
    "giga backup verify gigaloom.tgz",
    "giga backup restore gigaloom.tgz --replace",
  );
  group
    .command("create")
    .description("Back up sessions, settings and every worktree's content, while runs go on")
    .argument("[file]", "default: a dated file in the data folder's backups/")
    .action(async (file?: string) =>
      report(cli, await cli.call("POST /api/backups", { body: { file: file && resolve(file) } }), "Wrote"),
    );
  // These two need no service, since they are what a damaged data folder is mended with.
  group
    .command("verify")
    .description("Check every file of a backup against its checksum")
    .argument("<file>")
    .action(async (file: string) => {
      const { summarize, verifyArchive } = await import("../../projects/api.ts");
      report(cli, summarize(resolve(file), await verifyArchive(resolve(file))), "Verified");
    });
  group
    .command("restore")
    .description("Restore a backup as the data folder")
    .argument("<file>")
    .option("--replace", "stop the service and move the present data folder aside")
    .option("-y, --yes", "accepted for scripts; only --replace replaces")
    .action(async (file: string, { replace = false }: { replace?: boolean }) => {
      const { folder, env } = cli;
      refuseInsideRun(env);
      const { restoreBackup } = await import("../../projects/api.ts");
      async function beforeSwap(): Promise<void> {
        const service = await findService(folder, env);
        if (service) await stopService(service, {});
      }
      const restored = await restoreBackup({
        file: resolve(file),
        folder,
        env: minimalEnvironment(env),
        replace,
        beforeSwap,
      });
      report(cli, restored, "Restored");
      if (restored.movedTo) cli.out.aside(`What was there is now in ${oneLine(restored.movedTo)}.`);
    });
};

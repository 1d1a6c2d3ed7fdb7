import { releaseReserve } from "../../core/disk-reserve.ts";
import { countOf } from "../../core/text.ts";
import type { CleanUp } from "../../execution/api.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation } from "../targets.ts";
import { ago, oneLine, type Paint, size, table } from "../terminal/text.ts";

function showCleanUp({ items }: CleanUp, paint: Paint): string {
  return table(
    items.map(({ sessionId, updatedAt, worktreeBytes, logBytes, title, problem }) => [
      sessionId,
      ago(updatedAt),
      size(worktreeBytes + logBytes),
      oneLine(title) + (problem ? paint.yellow(`  left alone: ${oneLine(problem)}`) : ""),
    ]),
  );
}

export const defineClean: Define = (command, cli) => {
  command
    .option("--older-than <days>", "sessions that have been idle this long; pinned ones are spared", wholeNumber, 14)
    .option("--dry-run", "only show disk usage and what would go")
    .option("-y, --yes", "do not ask");
  examples(command, "giga clean --dry-run", "giga clean --older-than 3 --yes").action(
    async (flags: { olderThan: number; dryRun?: boolean; yes?: boolean }) => {
      const { out } = cli;
      const body = { olderThanDays: flags.olderThan };
      // Before the first call, which may have to start the service.
      releaseReserve(cli.folder);
      const [storage, preview] = await Promise.all([
        cli.call("GET /api/storage"),
        cli.call("POST /api/clean-up", { body }),
      ]);
      if (!out.json) {
        out.note(
          `${oneLine(storage.folder)} takes ${size(storage.bytes.total)}: ${size(storage.bytes.worktrees)} in worktrees, ${size(storage.bytes.sessions)} in sessions.`,
        );
        for (const path of storage.damaged) out.note(`${out.stderr.paint.yellow("damaged:")} ${oneLine(path)}`);
      }
      if (flags.dryRun || preview.items.length === 0) {
        return out.result(
          { ...preview, storage },
          (_, paint) => showCleanUp(preview, paint) || `Nothing has been idle for ${countOf(flags.olderThan, "day")}.`,
        );
      }
      if (!flags.yes && !out.json) out.note(showCleanUp(preview, out.stderr.paint));
      await requireConfirmation(
        cli,
        flags.yes,
        `Free ${size(preview.bytes)}? Changes are saved to a ref first; ignored files are not.`,
      );
      const done = await cli.call("POST /api/clean-up", {
        body: { ...body, confirm: preview.items.map(({ sessionId }) => sessionId) },
      });
      out.result(done, (_, paint) => `${showCleanUp(done, paint)}\nFreed ${size(done.bytes)}.`);
    },
  );
};

import type { CleanUp, LeftReason } from "../../contracts/clean-up.ts";
import { releaseReserve } from "../../core/disk-reserve.ts";
import type { Message } from "../../core/messages/say.ts";
import { countOf, listOf } from "../../core/text.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation } from "../targets.ts";
import { ago, oneLine, type Paint, size, table } from "../terminal/text.ts";

const REASONS: Record<LeftReason, string> = {
  recent: "used too recently",
  pinned: "pinned",
  "in-use": "in use",
  "has-commits": "with commits of its own",
  needed: "needed by a task that comes after it",
  "has-new-work": "with more in its session than was accepted",
  "has-tasks": "needed by tasks that are not accepted or dropped",
  "no-session": "kept from a deleted session, or another data folder's",
};

const KINDS = { task: "task", landings: "old landings", branch: "empty branch", downloads: "downloads" };

function showCleanUp(cleanUp: CleanUp, paint: Paint): string {
  const noteOn = (problem: Message | null): string =>
    problem ? paint.yellow(`  left alone: ${oneLine(problem.message)}`) : "";
  const rows = [
    ...cleanUp.items.map(({ sessionId, updatedAt, worktreeBytes, logBytes, title, branch, problem }) => [
      sessionId,
      ago(updatedAt),
      size(worktreeBytes + logBytes),
      oneLine(title) + (branch && !problem ? paint.dim("  and its branch") : "") + noteOn(problem),
    ]),
    ...cleanUp.others.map(({ kind, name, bytes, problem }) => [
      KINDS[kind],
      "",
      size(bytes),
      oneLine(name) + noteOn(problem),
    ]),
  ];
  const failures = cleanUp.items.flatMap(({ teardownFailure }) =>
    teardownFailure ? paint.yellow(oneLine(teardownFailure.message)) : [],
  );
  const left = cleanUp.leftAlone.map(({ reason, names }) =>
    paint.dim(oneLine(`Left alone, ${REASONS[reason]}: ${listOf(names, 5)}.`)),
  );
  return [table(rows), ...failures, ...left].filter(Boolean).join("\n");
}

function question({ bytes, others }: CleanUp): string {
  const tasks = others.filter(({ kind }) => kind === "task").length;
  const forGood =
    tasks > 0 ? ` ${countOf(tasks, "accepted or dropped task")} will go for good, with sessions and receipts.` : "";
  return `Free ${size(bytes)}? Changes are saved to a ref first; ignored files are not.${forGood}`;
}

export const defineClean: Define = (command, cli) => {
  command
    .option(
      "--older-than <days>",
      "sessions and tasks that have been idle this long; pinned ones are spared",
      wholeNumber,
      14,
    )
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
        const { total, worktrees, downloads, sessions } = storage.bytes;
        out.note(
          `${oneLine(storage.folder)} takes ${size(total)}: ${size(worktrees)} in worktrees, ${size(downloads)} in downloads, ${size(sessions)} in sessions.`,
        );
        for (const path of storage.damaged) out.note(`${out.stderr.paint.yellow("damaged:")} ${oneLine(path)}`);
      }
      const confirm = preview.ids;
      if (flags.dryRun || confirm.length === 0) {
        const nothing = confirm.length === 0 && `Nothing has been idle for ${countOf(flags.olderThan, "day")}.`;
        return out.result({ ...preview, storage }, (_, paint) =>
          [nothing, showCleanUp(preview, paint)].filter(Boolean).join("\n"),
        );
      }
      if (!flags.yes) out.aside(showCleanUp(preview, out.stderr.paint));
      await requireConfirmation(cli, flags.yes, question(preview));
      const done = await cli.call("POST /api/clean-up", { body: { ...body, confirm } });
      out.result(done, (_, paint) => `${showCleanUp(done, paint)}\nFreed ${size(done.bytes)}.`);
    },
  );
};

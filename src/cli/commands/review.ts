import { pipeline } from "node:stream/promises";
import { Option } from "commander";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { countOf } from "../../core/text.ts";
import type { Diff } from "../../review/api.ts";
import {
  type ApplyChoice,
  addTarget,
  applyChange,
  changeTarget,
  MAX_LISTED_FILES,
  markShown,
  noteWarnings,
  printDiff,
  showChanged,
  splitTarget,
} from "../changes.ts";
import type { Cli } from "../context.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { refusePathsWithUndo, requireConfirmation } from "../targets.ts";
import { oneLine } from "../terminal/text.ts";
import { showFiles } from "../terminal/views.ts";

interface DiffFlags {
  all?: boolean;
  sinceReview?: boolean;
  turn?: boolean;
  stat?: boolean;
  patch?: boolean;
}

/** After a repair in the landing queue, the reader already knows the rest of the change. */
async function awaitsSecondReview(cli: Cli, id: string): Promise<boolean> {
  const [latest] = (await cli.call("GET /api/landings", { query: { sessionId: id, limit: 1 } })).items;
  if (latest?.status !== "needs-review") return false;
  if ((await cli.call("GET /api/sessions/{id}", { id })).workspace.allReviewed) return false;
  cli.out.aside("Its agent repaired it. This is what differs from your review; --all shows everything.");
  return true;
}

async function scopeOf(cli: Cli, id: string, { turn, all, sinceReview, patch }: DiffFlags): Promise<Diff["scope"]> {
  if (turn) return "turn";
  if (all) return "session";
  return sinceReview || (!patch && (await awaitsSecondReview(cli, id))) ? "since-review" : "pending";
}

export const defineDiff: Define = (command, cli) => {
  addTarget(command)
    .option("--stat", "list the files only, which does not count as a review")
    .addOption(new Option("--turn", "only what this run changed").conflicts("all"))
    .addOption(new Option("--since-review", "only what differs from what you were shown").conflicts(["all", "turn"]))
    .option("--all", "the whole session, including what was applied")
    .addOption(new Option("--patch", "the whole patch with binary files, for git apply").conflicts(["stat", "json"]));
  examples(command, "giga diff", "giga diff run_4f --turn -- src", "giga diff --patch > change.patch");
  command.action(async () => {
    const flags = command.opts<DiffFlags>();
    const { typed, paths } = splitTarget(cli, command);
    const id = await changeTarget(cli, typed, "latest");
    const scope = await scopeOf(cli, id, flags);
    if (!flags.patch) return void (await printDiff(cli, id, { scope, paths, stat: flags.stat }));
    if (cli.out.stdout.isTerminal) {
      throw new GigaError("invalid_input", say("cli.patchOnTerminal"));
    }
    const query = { scope, path: paths };
    // Listed first, so that a file which changes in between is not taken as reviewed.
    const listed = await cli.call("GET /api/sessions/{id}/diff", { id, query: { ...query, patches: "false" } });
    await pipeline(await cli.open("GET /api/sessions/{id}/patch", { id, query }), process.stdout);
    await markShown(cli, listed, paths);
  });
};

export const defineApply: Define = (command, cli) => {
  addTarget(command)
    .option("--expect <digest>", "refuse unless the change has this digest")
    .addOption(new Option("--undo", "take the latest apply back out of your checkout").conflicts("expect"))
    .option("-y, --yes", "do not ask about files that you have not seen");
  examples(command, "giga diff && giga apply", "giga apply -- src/parser.ts", "giga apply --undo");
  command.action(async () => {
    const flags = command.opts<ApplyChoice & { undo?: boolean }>();
    const { typed, paths } = splitTarget(cli, command);
    if (!flags.undo) {
      return void (await applyChange(cli, await changeTarget(cli, typed, "changed"), { ...flags, paths }));
    }
    refusePathsWithUndo(paths, "apply");
    const id = await changeTarget(cli, typed, "latest");
    const undone = await cli.call("DELETE /api/sessions/{id}/apply", { id, query: {} });
    noteWarnings(cli, undone.warnings);
    cli.out.result(undone, ({ files }, paint) =>
      showChanged(files, paint, `Took back ${countOf(files.length, "file")}.`),
    );
  });
};

async function undoDiscard(cli: Cli, id: string): Promise<void> {
  const before = await cli.call("GET /api/sessions/{id}", { id });
  const restored = await cli.call("DELETE /api/sessions/{id}/discard", { id });
  cli.out.result(restored, ({ workspace }) =>
    before.changeState === "discarded" ? `Restored ${oneLine(workspace.path)}.` : "Put back what was last dropped.",
  );
}

async function discardPaths(cli: Cli, id: string, paths: string[], yes: boolean | undefined): Promise<void> {
  const { files, digest } = await cli.call("GET /api/sessions/{id}/diff", {
    id,
    query: { path: paths, patches: "false" },
  });
  if (files.length > 0) {
    if (!yes && cli.isInteractive()) cli.out.note(showFiles(files, cli.out.stderr.paint, MAX_LISTED_FILES));
    await requireConfirmation(cli, yes, `Take ${countOf(files.length, "file")} out of the change?`);
  }
  const dropped = await cli.call("POST /api/sessions/{id}/drop", { id, body: { paths, expect: digest } });
  cli.out.result(dropped, ({ sessionId }, paint) =>
    showChanged(
      dropped.files,
      paint,
      `Took ${countOf(dropped.files.length, "file")} out of the change.`,
      paint.dim(`To put that back: giga discard ${sessionId} --undo`),
    ),
  );
}

export const defineDiscard: Define = (command, cli) => {
  addTarget(command)
    .option("--undo", "bring back a discarded worktree, or else what was last dropped")
    .option("-y, --yes", "do not ask");
  examples(command, "giga discard", "giga discard -- package-lock.json", "giga discard ses_9k --undo");
  command.action(async () => {
    const { undo, yes } = command.opts<{ undo?: boolean; yes?: boolean }>();
    const { typed, paths } = splitTarget(cli, command);
    if (undo) refusePathsWithUndo(paths, "discard");
    const id = await changeTarget(cli, typed, undo ? "latest" : "changed");
    if (undo) return undoDiscard(cli, id);
    if (paths.length > 0) return discardPaths(cli, id, paths, yes);
    const { title } = await cli.call("GET /api/sessions/{id}", { id });
    await requireConfirmation(cli, yes, `Discard the worktree of "${oneLine(title)}"?`);
    cli.out.result(
      await cli.call("POST /api/sessions/{id}/discard", { id }),
      ({ ref, sessionId, teardownFailure }, paint) =>
        [
          `Discarded, and saved as ${ref}.`,
          ...(teardownFailure ? [paint.yellow(oneLine(teardownFailure.message))] : []),
          paint.dim(`To bring it back: giga discard ${sessionId} --undo`),
        ].join("\n"),
    );
  });
};

import type { ChangedFile, RunResult } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { listOf } from "../core/text.ts";
import { type Change, type Checkpoint, GITLINK_MODE, revisionsOf, sessionRef } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import type { JobContext, RunDeps } from "./context.ts";

/** A run's record lists no more than this. Its diff has them all. */
const MAX_LISTED_FILES = 10_000;

export interface Finalized extends Pick<RunResult, "changedFiles" | "checkpoint"> {
  violation?: GigaError;
}

export function totalsOf(files: readonly ChangedFile[]): Session["changes"] {
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + file[key], 0);
  return { files: files.length, added: sum("added"), removed: sum("removed") };
}

const namesOf = (changes: readonly Change[]): string =>
  listOf(
    changes.map(({ file }) => file.path),
    5,
  );

/** Saves the run's work to a ref and works out what it changed. A read-only run's changes are taken back. */
export async function saveCheckpoint(
  { projects, sessions }: RunDeps,
  run: JobContext,
  prepared: Session,
): Promise<Finalized> {
  const { kind, revisions } = prepared.workspace;
  if (!revisions) return { changedFiles: [], checkpoint: null };
  run.recorder.event({ type: "run.phase", data: { phase: "checkpoint" } });
  const [name, before] = [`after/${run.runId}`, revisions.checkpoint];
  const { commit, changes } = await projects.workspaces.checkpoint(prepared, name, before);

  const { mode } = run.settings;
  if (mode !== "edit" && changes.length > 0 && kind === "worktree") {
    await projects.workspaces.rollBack(prepared, before);
    const violation = new GigaError("read_only_violated", {
      message: `The agent changed files in ${mode} mode, so they were put back: ${namesOf(changes)}.`,
      remedy: `Its version is saved as ${sessionRef(prepared.id, name)}. Use --mode edit to let it change files.`,
    });
    return { changedFiles: [], checkpoint: { before, after: before }, violation };
  }
  // In the user's own checkout the change may be theirs, so it is only reported.
  if (mode !== "edit" && changes.length > 0)
    run.recorder.notice("files_changed", `Changed during this ${mode} run: ${namesOf(changes)}.`);

  const nested = changes.filter((change) => change.mode === GITLINK_MODE && change.file.status === "added");
  if (nested.length > 0) {
    run.recorder.notice(
      "nested_repository",
      `${namesOf(nested)} is a git repository of its own, so its files are in no diff.`,
    );
  }
  return recordCheckpoint({ projects, sessions }, sessions.get(prepared.id), { commit, changes });
}

/** Makes a checkpoint the session's latest. */
export async function recordCheckpoint(
  { projects, sessions }: Pick<RunDeps, "projects" | "sessions">,
  session: Session,
  { commit, changes }: Checkpoint,
): Promise<Finalized> {
  const revisions = revisionsOf(session);
  const before = revisions.checkpoint;
  const pending =
    revisions.mergeBase === before
      ? changes
      : await projects.changes(session.project, { from: revisions.mergeBase, to: commit });
  sessions.update(session.id, {
    changes: totalsOf(pending.map(({ file }) => file)),
    workspace: { revisions: { ...revisions, checkpoint: commit } },
  });
  return {
    changedFiles: changes.slice(0, MAX_LISTED_FILES).map(({ file }) => file),
    checkpoint: { before, after: commit },
  };
}

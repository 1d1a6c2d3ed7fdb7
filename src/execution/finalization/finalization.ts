import type { RunResult } from "../../contracts/execution.ts";
import { sayWarning, warnOf } from "../../contracts/warnings.ts";
import { GigaError } from "../../core/errors.ts";
import { say, word } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { type Change, pathsIn, revisionsOf, sessionRef } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ExecutionDeps, JobContext } from "../context.ts";
import { followBase, recordCheckpoint } from "./checkpoints.ts";

export interface Finalized extends Pick<RunResult, "changedFiles" | "checkpoint"> {
  violation?: GigaError;
}

const namesOf = (changes: readonly Change[]): string => listOf(pathsIn(changes), 5);

function worktreeLost({ id, workspace }: Session): GigaError {
  return new GigaError("conflict", say("runs.worktreeDeleted", { path: workspace.path, sessionId: id }));
}

/** Saves the run's work to a ref and works out what it changed. A read-only run's changes are taken back. */
export async function saveCheckpoint(
  deps: Pick<ExecutionDeps, "projects" | "sessions">,
  run: JobContext,
  prepared: Session,
): Promise<Finalized> {
  const { workspaces } = deps.projects;
  if (!prepared.workspace.revisions) return { changedFiles: [], checkpoint: null };
  if (!workspaces.exists(prepared.workspace)) throw worktreeLost(prepared);
  run.recorder.event({ type: "run.phase", data: { phase: "checkpoint" } });
  const { mode } = run.settings;
  const known = deps.sessions.get(prepared.id);
  const session = mode === "edit" ? await followBase(deps, known) : known;
  const name = `after/${run.runId}`;
  const before = revisionsOf(session).checkpoint;
  const { tree, leftOut, conflicts } = await workspaces.inspect(session);
  const checkpoint = await workspaces.checkpoint(session, name, before, tree);

  if (mode !== "edit" && checkpoint.changes.length > 0) {
    const names = namesOf(checkpoint.changes);
    if (session.workspace.kind === "worktree") {
      await workspaces.rollBack(session, before);
      const violation = new GigaError(
        "read_only_violated",
        say("runs.readOnlyViolated", { mode: word(mode), names, ref: sessionRef(session.id, name) }),
      );
      return { changedFiles: [], checkpoint: { before, after: before }, violation };
    }
    // In the user's own checkout the change may be theirs, so it is only reported.
    run.recorder.notice("files_changed", say("runs.filesChanged", { mode: word(mode), names }));
  }
  for (const warning of [...warnOf("unresolved_conflicts", conflicts), ...leftOut]) {
    run.recorder.notice(warning.code, sayWarning(warning));
  }
  return recordCheckpoint(deps, session, checkpoint, conflicts);
}

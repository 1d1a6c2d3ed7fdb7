import type { Run } from "../../contracts/execution.ts";
import { newId } from "../../core/ids.ts";
import { revisionsOf } from "../../projects/api.ts";
import { type Session, totalsOf } from "../../sessions/api.ts";
import type { ExecutionDeps } from "../context.ts";

export interface ForkOptions {
  title?: string | undefined;
  /** Copy the session as it was just before this run. */
  before?: Run;
  withoutHistory?: boolean;
}

/** A new session with the same history and the same files. Its first run carries the history to the agent. */
export async function forkSession(
  { sessions, projects }: Pick<ExecutionDeps, "sessions" | "projects">,
  source: Session,
  { title = source.title, before, withoutHistory }: ForkOptions,
): Promise<Session> {
  const id = newId("ses");
  const earlier = sessions
    .runsOf(source.id)
    .filter((run) => !source.rewound.includes(run.id) && run.firstSeq < (before?.firstSeq ?? Infinity));
  const content =
    before &&
    (before.checkpoint?.before ??
      earlier.findLast((run) => run.checkpoint)?.checkpoint?.after ??
      revisionsOf(source).start);
  const workspace = await projects.workspaces.planFork(source, { sessionId: id, title }, content);
  const changes = before ? totalsOf([]) : source.changes;
  sessions.create({
    id,
    title,
    project: source.project,
    workspace,
    forkedFrom: source.id,
    replayOf: before?.id ?? null,
    changes,
  });
  if (!withoutHistory) {
    sessions.copyHistory(
      source.id,
      id,
      earlier.map((run) => run.id),
    );
  }
  return sessions.get(id);
}

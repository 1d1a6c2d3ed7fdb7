import { newId } from "../core/ids.ts";
import type { Session } from "../sessions/api.ts";
import type { ExecutionDeps } from "./context.ts";

/** A new session with the same history and the same files. Its first run carries the history to the agent. */
export async function forkSession(
  { sessions, projects }: ExecutionDeps,
  source: Session,
  title = source.title,
): Promise<Session> {
  const id = newId("ses");
  const workspace = await projects.workspaces.planFork(source, { sessionId: id, title });
  sessions.create({ id, title, project: source.project, workspace, forkedFrom: source.id, changes: source.changes });
  sessions.copyHistory(source.id, id);
  return sessions.get(id);
}

import type { AutomationDeps } from "./models.ts";

/** Archives a session and removes its worktree. Its change stays in a ref, for diff and apply. */
export function putAway({ execution, projects, sessions }: AutomationDeps, sessionId: string): Promise<void> {
  return execution.sessions.whileIdle(sessionId, async (session) => {
    await execution.sessions.releaseAgent(sessionId);
    await projects.workspaces.remove(session, {
      onSaved: () => sessions.update(sessionId, { archived: true, workspace: { state: "planned" } }),
    });
  });
}

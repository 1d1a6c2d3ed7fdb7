import { setImmediate } from "node:timers/promises";
import type { NativeTurn } from "../../contracts/native.ts";
import { recordPastTurn, titleFromPrompt } from "../../sessions/api.ts";
import { resolveSettings } from "../admission/options.ts";
import type { ExecutionDeps } from "../context.ts";
import { recordCheckpoint } from "../finalization/checkpoints.ts";

type Deps = Pick<ExecutionDeps, "sessions" | "projects" | "userConfig">;

// `native` reads what was said in an agent's own program. These record it as a session's finished runs.

export async function ensureSession(
  { sessions, projects }: Deps,
  { id, project }: { id: string; project: string },
  turns: NativeTurn[],
): Promise<void> {
  if (sessions.session(id)) return;
  const title = titleFromPrompt(turns[0]?.messages[0]?.text ?? "");
  const workspace = await projects.workspaces.plan(await projects.resolve(project), { sessionId: id, title });
  sessions.create({ id, title, project, workspace });
}

/** Adds the turns that the session lacks, and gives their number. */
export async function addTurns(deps: Deps, sessionId: string, agent: string, turns: NativeTurn[]): Promise<number> {
  const { sessions, projects } = deps;
  const missing = turns.filter(({ runId }) => !sessions.run(runId));
  const last = missing.at(-1);
  if (!last) return 0;
  const session = sessions.get(sessionId);
  const defaults = {
    previous: sessions.latestTurn(sessionId),
    project: projects.trust.policyOf(session.project).config,
    user: deps.userConfig(),
  };
  const settings = { ...resolveSettings({ prompt: "" }, agent, defaults), outside: true };
  const { revisions } = session.workspace;
  const saved =
    revisions && projects.workspaces.exists(session.workspace)
      ? await recordCheckpoint(
          deps,
          session,
          await projects.workspaces.checkpoint(session, `after/${last.runId}`, revisions.checkpoint),
        )
      : {};
  for (const turn of missing) {
    recordPastTurn(sessions, session, { ...turn, settings }, turn === last ? saved : {});
    // Each turn waits for the disk, so a long conversation lets other work in between.
    await setImmediate();
  }
  sessions.update(sessionId, { seenRunId: last.runId });
  return missing.length;
}

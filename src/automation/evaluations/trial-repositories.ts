import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { outputOf, revisionsOf } from "../../projects/api.ts";
import type { AutomationDeps } from "../models.ts";

/**
 * Archives a graded trial's session, and removes the repository that was made for it, if any. That repository held
 * the change, which is therefore saved beside the conversation first. It can be repeated after a crash.
 */
export async function clearTrial(deps: AutomationDeps, sessionId: string): Promise<void> {
  const { sessions, projects, folder } = deps;
  const session = sessions.session(sessionId);
  if (!session) return;
  if (!session.archived) await deps.execution.sessions.archive(sessionId);
  if (dirname(session.project) !== folder.evals || !existsSync(session.project)) return;

  const patchFile = join(sessions.folderOf(sessionId), "change.patch");
  if (session.workspace.revisions && !existsSync(patchFile)) {
    const { start, checkpoint } = revisionsOf(session);
    const patch = await projects.trees(session.project).streamPatch({ from: start, to: checkpoint });
    await pipeline(outputOf(patch), createWriteStream(`${patchFile}.part`));
    await rename(`${patchFile}.part`, patchFile);
  }
  await rm(session.project, { recursive: true, force: true });
}

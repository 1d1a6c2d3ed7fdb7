import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { CommandRequest } from "../../contracts/execution.ts";
import { errorFromBody } from "../../core/errors.ts";
import type { Message } from "../../core/messages/say.ts";
import { say } from "../../core/messages/say.ts";
import type { WorkspaceOwner } from "../../projects/api.ts";
import { CANCELED } from "../../runtime/api.ts";
import type { Admit } from "../admission/admission.ts";
import type { ExecutionDeps, SetupConditions } from "../context.ts";
import { whenFinished } from "../runs/service.ts";
import { removeScratch } from "../sandbox/scratch.ts";
import { sessionFolderOf } from "../sandbox/session-state.ts";
import { SPARE_TITLE, type Spare } from "./ledger.ts";

export type SpareDeps = Pick<
  ExecutionDeps,
  "projects" | "sessions" | "runtime" | "folder" | "clock" | "logger" | "userConfig"
>;

// A spare is set up in a session of its own, so its set-up is an ordinary command: it is listed, can be canceled, and
// runs in the sandbox when the profile says so. Then that session is removed, and only the worktree stays.

const SETUP_SECONDS = 3600;

/** The spare as git work needs it, on this commit. */
export async function ownerOf({ projects }: SpareDeps, { id, project }: Spare, head = "HEAD"): Promise<WorkspaceOwner> {
  const repository = { root: project, isRepository: true, head, branch: null };
  return { id, project, workspace: await projects.workspaces.plan(repository, { sessionId: id, title: SPARE_TITLE }) };
}

/** Leaves nothing under the spare's id for the session that gets it. */
async function removeSetupSession(deps: SpareDeps, owner: WorkspaceOwner): Promise<void> {
  const { sessions, runtime, projects } = deps;
  for (const { runId } of runtime.jobs(owner.id)) await runtime.cancel(runId, CANCELED);
  if (existsSync(owner.project)) await projects.workspaces.deleteRefs(owner, null);
  await removeScratch(sessionFolderOf(deps.folder, owner.id).root, deps.logger);
  runtime.forgetSession(owner.id);
  if (sessions.session(owner.id)) sessions.remove(owner.id);
}

export interface SpareOrder {
  spare: Spare;
  key: string;
  head: string;
  conditions: SetupConditions;
}

/** It fails by throwing, and then leaves the spare to be removed. */
export async function makeSpare(
  deps: SpareDeps,
  admit: Admit<CommandRequest>,
  { spare, key, head, conditions }: SpareOrder,
  signal: AbortSignal,
): Promise<void> {
  const { sessions, projects } = deps;
  await projects.spares.make(spare.project, key, async () => {
    sessions.create({ ...(await ownerOf(deps, spare, head)), title: SPARE_TITLE, archived: true, purpose: "spare" });
    const runId = await admit({
      sessionId: spare.id,
      label: say("commands.spareLabel"),
      checks: [],
      env: conditions.env,
      permissions: conditions.settings.permissions,
      timeoutSeconds: SETUP_SECONDS,
      noInput: true,
      untrusted: true,
      step: true,
    });
    const { error } = await whenFinished(sessions, runId, signal);
    if (error) throw errorFromBody(error);
    const session = sessions.get(spare.id);
    await removeSetupSession(deps, session);
    return session;
  });
}

/** Safe to repeat, however much of the spare there is. Gives how the teardown failed, if it did. */
export async function removeSpare(deps: SpareDeps, spare: Spare): Promise<Message | null> {
  const owner = await ownerOf(deps, spare);
  await removeSetupSession(deps, owner);
  if (!existsSync(spare.project)) return rm(owner.workspace.path, { recursive: true, force: true }).then(() => null);
  return deps.projects.workspaces.remove(owner, { keepBranch: false, since: Date.parse(spare.createdAt) });
}

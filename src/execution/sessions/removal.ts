import { existsSync } from "node:fs";
import * as z from "zod";
import { Message } from "../../contracts/serialization.ts";
import { revisionsOf, sessionRef } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import type { Fact, Session } from "../../sessions/api.ts";
import type { ExecutionDeps, PreviewHooks, ProcessDeps } from "../context.ts";
import { recordCheckpoint } from "../finalization/checkpoints.ts";

/** What may still be at work in the worktree of an idle session. */
export interface Occupants extends Pick<ProcessDeps, "warmAgents"> {
  previews: PreviewHooks;
}

type Deps = Pick<ExecutionDeps, "projects" | "sessions" | "runtime" | "clock">;

export const Deleted = z.object({
  sessionId: z.string(),
  project: z.string(),
  ref: z.string().nullable().describe("The git ref that holds what the worktree had"),
  keptFolder: z.string().optional().describe("A worktree that could not be saved to a ref, and so was left on disk"),
  teardownFailure: Message.optional().describe("What set-up started may still run"),
});
export type Deleted = z.infer<typeof Deleted>;

const Removal = z.object({
  sessionId: z.string(),
  keepBranch: z.boolean(),
  since: z.number(),
  ref: z.string().nullable().describe("Where a discard saved the content"),
});
type Removal = z.infer<typeof Removal>;

/** The record changes first, with the content safe in a ref. So what a crash cuts short after that is finished. */
export function removalEffect({ projects, sessions }: Pick<Deps, "projects" | "sessions">): SideEffect<Removal, true> {
  return {
    kind: "removal",
    intent: Removal,
    async verify(removal) {
      const session = sessions.session(removal.sessionId);
      const wanted = removal.ref ? "discarded" : "planned";
      if (session?.workspace.state !== wanted && session?.workspace.state !== "discarded") return undefined;
      await projects.workspaces.remove(session, removal);
      return true;
    },
    record: ({ sessionId, ref }) =>
      ref ? { sessionId, event: { type: "change.discarded", data: { ref } } } : undefined,
  };
}

/** Gives how the teardown failed, if it did. */
async function removeWorktree(deps: Deps, session: Session, fact: Fact, how: Pick<Removal, "keepBranch" | "ref">) {
  const intent = { ...how, sessionId: session.id, since: deps.clock.now() };
  let failure: Message | null = null;
  await deps.runtime.sideEffects.perform(removalEffect(deps), { key: session.id, intent }, async () => {
    deps.sessions.change(session.id, fact);
    failure = await deps.projects.workspaces.remove(session, intent);
    return true as const;
  });
  return failure as Message | null;
}

/** Ends the processes that stay in a worktree between runs. */
export async function vacate({ warmAgents, previews }: Occupants, sessionId: string): Promise<void> {
  await Promise.all([warmAgents.release(sessionId), previews.stop(sessionId)]);
}

/**
 * Removes the worktree and keeps the change. The next run makes the worktree again from the checkpoint, and the branch
 * where it was. Gives how the teardown failed, if it did.
 */
export async function putAway(deps: Deps, session: Session, { keepBranch }: { keepBranch: boolean }) {
  const { workspaces } = deps.projects;
  if (session.workspace.kind !== "worktree") return null;
  if (workspaces.exists(session.workspace)) {
    const checkpoint = await workspaces.checkpoint(session, "cleaned", revisionsOf(session).checkpoint);
    await recordCheckpoint(deps, session, checkpoint);
  }
  const tip = await workspaces.saveCommits(deps.sessions.get(session.id), { keepBranch });
  return removeWorktree(
    deps,
    session,
    { type: "putAway", parkedTip: keepBranch ? null : tip },
    { keepBranch, ref: null },
  );
}

/** The same for a session that is done with. It keeps no branch and one ref, which also holds these commits. */
export async function release(deps: Deps, session: Session, commits: readonly string[]): Promise<Message | null> {
  const { workspaces } = deps.projects;
  if (session.purpose === "queue") {
    // Its files are a commit's, and what the checks wrote.
    const failure = await removeWorktree(deps, session, { type: "putAway" }, { keepBranch: false, ref: null });
    await workspaces.deleteRefs(session, null);
    return failure;
  }
  if (session.workspace.kind !== "worktree") return null;
  const failure = await putAway(deps, session, { keepBranch: false });
  await workspaces.foldRefs(deps.sessions.get(session.id), commits);
  return failure;
}

/** Saves the worktree and its branch to a ref, and removes both. */
export async function discardWorktree(deps: Deps, session: Session): Promise<Deleted> {
  const ref = sessionRef(session.id, "discarded");
  const discarded = { sessionId: session.id, project: session.project, ref };
  if (session.workspace.state === "discarded") {
    await deps.runtime.sideEffects.recover(removalEffect(deps), session.id);
    return discarded;
  }
  const saved = await deps.projects.workspaces.saveWhole(session, "discarded");
  const failure = await removeWorktree(deps, session, { type: "discarded", ...saved }, { keepBranch: false, ref });
  return { ...discarded, teardownFailure: failure ?? undefined };
}

/** One ref stays, and only when it holds work that the checkout never got. */
async function clearRepository(deps: Deps, session: Session): Promise<Pick<Deleted, "ref" | "teardownFailure">> {
  const { projects, sessions } = deps;
  let left: Pick<Deleted, "ref" | "teardownFailure"> = { ref: null };
  if (session.workspace.kind === "worktree") {
    const { ref, teardownFailure } = await discardWorktree(deps, session);
    const { mergeBase } = revisionsOf(session);
    const { discarded } = sessions.get(session.id).workspace;
    const unapplied = await projects.trees(session.project).steps({ from: mergeBase, to: discarded ?? mergeBase });
    left = { ref: unapplied.length > 0 ? ref : null, teardownFailure };
  }
  await projects.workspaces.deleteRefs(session, left.ref);
  return left;
}

/** Deletes the conversation for good. Work that was not applied stays in a ref, or on disk if no ref can hold it. */
export async function deleteSession(deps: Deps, session: Session): Promise<Deleted> {
  const { id, project, workspace } = session;
  const isKnown = workspace.revisions && existsSync(project) && (await deps.projects.workspaces.isKnown(session));
  const left = isKnown ? await clearRepository(deps, session) : { ref: null };
  deps.runtime.forgetSession(id);
  deps.sessions.remove(id);
  const isLeft = workspace.kind === "worktree" && existsSync(workspace.path);
  return { sessionId: id, project, ...left, keptFolder: isLeft ? workspace.path : undefined };
}

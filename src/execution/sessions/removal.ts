import { existsSync } from "node:fs";
import * as z from "zod";
import { revisionsOf, sessionRef } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import type { Fact, Session } from "../../sessions/api.ts";
import type { RunDeps } from "../context.ts";
import { recordCheckpoint } from "../finalization/checkpoints.ts";

type Deps = Pick<RunDeps, "projects" | "sessions" | "runtime" | "clock">;

export const Deleted = z.object({
  sessionId: z.string(),
  project: z.string(),
  ref: z.string().nullable().describe("The git ref that holds what the worktree had"),
  keptFolder: z.string().optional().describe("A worktree that could not be saved to a ref, and so was left on disk"),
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

async function removeWorktree(deps: Deps, session: Session, fact: Fact, how: Pick<Removal, "keepBranch" | "ref">) {
  const intent = { ...how, sessionId: session.id, since: deps.clock.now() };
  await deps.runtime.sideEffects.perform(removalEffect(deps), { key: session.id, intent }, async () => {
    deps.sessions.change(session.id, fact);
    await deps.projects.workspaces.remove(session, intent);
    return true as const;
  });
}

/** Ends the processes that stay in a worktree between runs. */
export async function vacate({ warmAgents, previews }: RunDeps, sessionId: string): Promise<void> {
  await Promise.all([warmAgents.release(sessionId), previews.stop(sessionId)]);
}

/** Removes the worktree and keeps the change. The next run makes the worktree again from the checkpoint. */
export async function putAway(deps: Deps, session: Session, { keepBranch }: { keepBranch: boolean }): Promise<void> {
  const { workspaces } = deps.projects;
  if (session.workspace.kind !== "worktree") return;
  if (workspaces.exists(session.workspace)) {
    const checkpoint = await workspaces.checkpoint(session, "cleaned", revisionsOf(session).checkpoint);
    await recordCheckpoint(deps, session, checkpoint);
    await workspaces.saveWhole(session, "put-away");
  }
  await removeWorktree(deps, session, { type: "putAway" }, { keepBranch, ref: null });
}

/** Saves the worktree and its branch to a ref, and removes both. Gives the ref. */
export async function discardWorktree(deps: Deps, session: Session): Promise<string> {
  const ref = sessionRef(session.id, "discarded");
  if (session.workspace.state === "discarded") {
    await deps.runtime.sideEffects.recover(removalEffect(deps), session.id);
    return ref;
  }
  const saved = await deps.projects.workspaces.saveWhole(session, "discarded");
  await removeWorktree(deps, session, { type: "discarded", ...saved }, { keepBranch: false, ref });
  return ref;
}

/** Gives the one ref that stays, which is there only when it holds work that the checkout never got. */
async function clearRepository(deps: Deps, session: Session): Promise<string | null> {
  const { projects, sessions } = deps;
  let spared: string | null = null;
  if (session.workspace.kind === "worktree") {
    const ref = await discardWorktree(deps, session);
    const { mergeBase } = revisionsOf(session);
    const { discarded } = sessions.get(session.id).workspace;
    const unapplied = await projects.trees(session.project).steps({ from: mergeBase, to: discarded ?? mergeBase });
    if (unapplied.length > 0) spared = ref;
  }
  await projects.workspaces.deleteRefs(session, spared);
  return spared;
}

/** Deletes the conversation for good. Work that was not applied stays in a ref, or on disk if no ref can hold it. */
export async function deleteSession(deps: Deps, session: Session): Promise<Deleted> {
  const { id, project, workspace } = session;
  const isKnown = workspace.revisions && existsSync(project) && (await deps.projects.workspaces.isKnown(session));
  const ref = isKnown ? await clearRepository(deps, session) : null;
  deps.runtime.forgetSession(id);
  deps.sessions.remove(id);
  const isLeft = workspace.kind === "worktree" && existsSync(workspace.path);
  return { sessionId: id, project, ref, keptFolder: isLeft ? workspace.path : undefined };
}

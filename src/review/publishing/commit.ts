import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { withWorktree } from "../../execution/api.ts";
import { revisionsOf } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import type { Session } from "../../sessions/api.ts";
import { requireReviewed } from "../landing.ts";
import type { ReviewDeps } from "../models.ts";
import { draftPullRequest, isCommitted, publishable } from "./preview.ts";

export interface PublishOptions {
  expect?: string | undefined;
  /** The user's own, which their hooks, signing and credentials need. */
  env: Environment;
  signal: AbortSignal;
}

export const Committed = z.object({
  sessionId: z.string(),
  branch: z.string(),
  commit: z.string(),
  created: z.boolean().describe("False when the branch already had it all"),
});
export type Committed = z.infer<typeof Committed>;

const CommitIntent = z.object({
  sessionId: z.string(),
  project: z.string(),
  branch: z.string(),
  parent: z.string(),
  tree: z.string(),
  digest: z.string(),
});

export function commitEffect({ projects, sessions }: ReviewDeps): SideEffect<z.infer<typeof CommitIntent>, string> {
  return {
    kind: "commit",
    intent: CommitIntent,
    async verify({ project, branch, parent, tree }) {
      const tip = await projects.branches.lookUp(project, `refs/heads/${branch}`);
      return tip && tip !== parent && (await projects.branches.lookUp(project, `${tip}^{tree}`)) === tree
        ? tip
        : undefined;
    },
    record({ sessionId, branch, digest }, commit) {
      const session = sessions.session(sessionId);
      if (!session) return undefined;
      sessions.update(sessionId, { published: { ...session.published, commit, digest } });
      return { sessionId, event: { type: "change.committed", data: { commit, branch, digest } } };
    },
  };
}

/** Commits the reviewed content on the session's branch with the user's own git: their identity, hooks and signing. */
export async function commitChange(
  deps: ReviewDeps,
  given: Session,
  { expect, env, signal, message }: PublishOptions & { message?: string | undefined },
): Promise<Committed> {
  const { projects, execution, runtime, sessions } = deps;
  const { digest, state } = await publishable(deps, given);
  requireReviewed(given, digest, expect);
  if (isCommitted(state) && state.tip === revisionsOf(given).base) {
    throw new GigaError("conflict", {
      message: "The session has changed nothing, so there is nothing to commit.",
      remedy: "See `giga diff --all`.",
    });
  }
  const session = await withWorktree(deps, given);
  const { id: sessionId, project, workspace } = session;
  const branch = workspace.branch ?? "";
  if (isCommitted(state)) {
    sessions.update(sessionId, { published: { ...session.published, commit: state.tip, digest } });
    return { sessionId, branch, commit: state.tip, created: false };
  }

  const [effect, intent] = [
    commitEffect(deps),
    { sessionId, project, branch, parent: state.tip, tree: state.tree, digest },
  ];
  const commit = await runtime.sideEffects.perform(effect, { key: sessionId, intent }, async () => {
    await projects.branches.stage(session, state);
    const errand = {
      cwd: workspace.path,
      env,
      signal,
      input: message ?? draftPullRequest(deps, session).title,
      shownAs: { sessionId, label: "git commit" },
    };
    const { exitCode, tail } = await execution.processes.runProgram(["git", "commit", "--quiet", "--file=-"], errand);
    if (exitCode !== 0)
      throw new GigaError("git_failed", {
        message: `Nothing was committed, because git or a hook failed:\n${tail}`,
        remedy: "Fix what it reports, then commit again.",
      });
    const made = await effect.verify(intent);
    if (made) return made;
    await projects.branches.moveTo(session, state.tip);
    throw new GigaError("stale_review", {
      message: "A hook changed the files, so the commit was taken back.",
      remedy: `Review its edits with \`giga diff ${sessionId}\`, then commit again.`,
    });
  });
  return { sessionId, branch, commit, created: true };
}

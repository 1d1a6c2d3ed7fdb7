import type { BranchProposal } from "../../contracts/landing.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Push } from "../../projects/api.ts";
import { queueSessionId } from "../landing/worktree.ts";
import type { ReviewDeps } from "../models.ts";
import { pushWithHooks } from "./hooks.ts";
import { createPullRequest, viewPullRequest } from "./pull-request.ts";
import { requireRemote } from "./push.ts";
import { refuseSecrets, secretsToPublish } from "./secrets.ts";

/** The pull request would show them, and nobody asked to publish them. */
async function refuseUnpushedBase({ projects }: ReviewDeps, { project, base }: BranchProposal, push: Push) {
  const { commitCount } = await projects.branches.outgoing(project, { ...push, tip: push.base });
  if (commitCount === 0) return;
  throw new GigaError("conflict", say("publishing.baseIsAhead", { base, count: commitCount, remote: push.remote }));
}

export async function proposeBranch(deps: ReviewDeps, proposal: BranchProposal): Promise<string> {
  const { project, branch, tip, base, baseTip, env, signal } = proposal;
  const remote = await requireRemote(deps, project, base);
  const push = { remote, base: baseTip, tip, pushed: null };
  await refuseUnpushedBase(deps, proposal, push);
  if (!proposal.allowSecrets) refuseSecrets(await secretsToPublish(deps, { project }, { push, tree: tip }, env));
  const ends = await deps.projects.branches.pullRequestEnds({ project, workspace: { branch, baseBranch: base } });
  const existing = await viewPullRequest(deps, { project, branch: ends.head }, env);

  const place = { cwd: project, env: { ...env, GIT_TERMINAL_PROMPT: "0" }, signal };
  const session = deps.sessions.session(queueSessionId({ project, onto: branch }));
  const { exitCode, tail } = await pushWithHooks(deps, { project, remote, commit: tip, branch, session }, place);
  if (exitCode !== 0) {
    throw new GigaError("git_failed", say("publishing.stagingPushRefused", { remote, output: tail, branch }));
  }
  return existing?.state === "OPEN" ? existing.url : createPullRequest(deps, { ...proposal, ...ends }, place);
}

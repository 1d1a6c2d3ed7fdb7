import * as z from "zod";
import { Sensitive } from "../../contracts/attachments.ts";
import { ChangedFile } from "../../contracts/execution.ts";
import { Finding } from "../../contracts/findings.ts";
import { Warning, warnOf } from "../../contracts/warnings.ts";
import type { Environment } from "../../core/environment.ts";
import { filesOf, pathsOf, revisionsOf } from "../../projects/api.ts";
import { requireAllowed, type Session } from "../../sessions/api.ts";
import { type Look, lookAt } from "../look.ts";
import type { ReviewDeps } from "../models.ts";
import { projectPaths } from "../paths.ts";
import { changeWarnings, findingsOn, unreviewedWarning } from "../warnings.ts";
import { Draft, draftOf, draftPullRequest } from "./draft.ts";
import { type CommitPlan, planCommit, planPush, pushOf } from "./plan.ts";
import { secretsToPublish } from "./secrets.ts";

const Outgoing = z.object({
  commits: z.array(
    z.object({
      commit: z.string(),
      subject: z.string(),
      own: z.boolean().describe("False for a commit of the base branch that the remote lacks"),
    }),
  ),
  commitCount: z.int(),
  files: z.array(z.string()).describe("Every file that one of them touches, also if a later one takes that back"),
});

export const PublishPreview = z.object({
  sessionId: z.string(),
  digest: z.string().describe("Pass it as `expect`"),
  branch: z.string(),
  baseBranch: z.string().nullable(),
  remote: z.string().nullable(),
  files: z.array(ChangedFile).describe("All that the branch changes once committed"),
  leftOut: z.array(z.string()).describe("Uncommitted or set-up files that were there before the agent"),
  committed: z.boolean(),
  pushed: z.boolean(),
  pullRequest: z.string().nullable(),
  outgoing: Outgoing.nullable().describe("The commits that a push would send. Null without a remote"),
  secrets: z.array(Sensitive),
  findings: z.array(Finding),
  warnings: z.array(Warning),
  draft: Draft,
});
export type PublishPreview = z.infer<typeof PublishPreview>;

export interface PreviewOptions {
  env: Environment;
  /** A commit takes all that is not committed, or these paths of it. A push takes what is committed. */
  step: "commit" | "push";
  paths?: readonly string[] | undefined;
}

export async function publishWarnings(deps: ReviewDeps, look: Look, plan: CommitPlan): Promise<Warning[]> {
  const leftBehind = new Set(plan.leftBehind);
  const changes = await look.trees.changes({ from: revisionsOf(look.session).start, to: look.tree });
  const landing = changes.filter(({ file }) => !pathsOf(file).some((path) => leftBehind.has(path)));
  return [
    ...unreviewedWarning(look, landing),
    ...warnOf(
      "uncommitted_carried",
      plan.state.carried.filter((path) => !leftBehind.has(path)),
    ),
    ...warnOf("not_committed", plan.leftBehind),
    ...changeWarnings(deps, look),
  ];
}

export async function previewPublishing(
  deps: ReviewDeps,
  known: Session,
  options: PreviewOptions,
): Promise<PublishPreview> {
  requireAllowed(known, "preview");
  const { branches } = deps.projects;
  const look = await lookAt(deps, known);
  const { session, trees, digest } = look;
  const { project, workspace, published } = session;
  const paths = projectPaths(session, options.paths ?? []);
  const plan = options.step === "push" ? await planPush(deps, look) : await planCommit(deps, look, paths);
  const remote = (await branches.remote(project, workspace.baseBranch))?.name;
  const push = pushOf(look, plan, remote);
  return {
    sessionId: session.id,
    digest,
    branch: plan.branch,
    baseBranch: workspace.baseBranch,
    remote: remote ?? null,
    files: filesOf(await trees.changes({ from: revisionsOf(session).base, to: plan.tree })),
    leftOut: plan.state.leftOut,
    committed: plan.isMade,
    pushed: plan.isMade && published.pushed === plan.parent,
    pullRequest: published.pullRequest,
    outgoing: remote ? await branches.outgoing(project, push) : null,
    secrets: await secretsToPublish(deps, session, { push, tree: plan.tree }, options.env),
    findings: findingsOn(deps, session),
    warnings: await publishWarnings(deps, look, plan),
    draft: options.step === "push" ? await draftPullRequest(deps, session) : draftOf(deps, session),
  };
}

import * as z from "zod";
import { Finding } from "../../contracts/attachments.ts";
import { ChangedFile } from "../../contracts/execution.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { scanForSecrets } from "../../core/secret-scan.ts";
import { truncate } from "../../core/text.ts";
import { type BranchState, revisionsOf, secretsInLocalFiles } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { digestOf } from "../diffs.ts";
import { refuseDiscarded } from "../landing.ts";
import type { ReviewDeps } from "../models.ts";

const MAX_SUBJECT_LENGTH = 72;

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
  secrets: z.array(Finding),
  draft: z.object({ title: z.string(), body: z.string() }),
});
export type PublishPreview = z.infer<typeof PublishPreview>;

export interface Publishable {
  digest: string;
  state: BranchState;
  branch: string;
}

export async function publishable({ projects }: ReviewDeps, session: Session): Promise<Publishable> {
  refuseDiscarded(session);
  const { kind, branch } = session.workspace;
  if (kind === "in-place" || !branch) {
    throw new GigaError("conflict", {
      message: "This session worked in your own checkout, and has no branch of its own.",
      remedy: "Commit and push with git.",
    });
  }
  const content = await projects.workspaces.currentTree(session);
  return { digest: digestOf(session, content), state: await projects.branches.state(session, content), branch };
}

export const isCommitted = ({ tree, tipTree, mergesBase }: BranchState): boolean => tree === tipTree && !mergesBase;

/** Every commit is looked at, since a secret that a later one removed would still be pushed. */
export async function secretsToPublish(
  { projects }: ReviewDeps,
  session: Session,
  state: BranchState,
  env: Environment,
): Promise<Finding[]> {
  const redactor = createRedactor([
    ...secretsIn(env),
    ...secretsInLocalFiles(session.workspace.path, session.workspace.localFiles),
  ]);
  const findings: Finding[] = [];
  for (const [path, text] of await projects.branches.addedLines(session, state)) {
    const kinds = path
      ? (await scanForSecrets(text, redactor)).map(({ what }) => what)
      : ["more text than can be scanned"];
    findings.push(
      ...[...new Set(kinds)].map((what): Finding => ({ kind: "secret", where: path || "the change", what })),
    );
  }
  return findings;
}

export function draftPullRequest({ sessions }: ReviewDeps, session: Session): PublishPreview["draft"] {
  const runs = sessions.runsOf(session.id).filter(({ id }) => !session.rewound.includes(id));
  const summaries = runs
    .filter(({ changedFiles, text }) => changedFiles.length > 0 && text)
    .map(({ text }) => truncate(text.trim(), 4000));
  const checks =
    runs.at(-1)?.checks.map(({ command, passed }) => `- \`${command}\` ${passed ? "passed" : "**failed**"}`) ?? [];
  const body = [...summaries.slice(-5), ...(checks.length > 0 ? [`Checks:\n${checks.join("\n")}`] : [])].join("\n\n");
  return { title: truncate(session.title, MAX_SUBJECT_LENGTH), body };
}

export async function previewPublishing(deps: ReviewDeps, session: Session, env: Environment): Promise<PublishPreview> {
  const { projects } = deps;
  const { digest, state, branch } = await publishable(deps, session);
  const changes = await projects.changes(session.project, { from: revisionsOf(session).base, to: state.tree });
  return {
    ...{ sessionId: session.id, digest, branch, baseBranch: session.workspace.baseBranch, leftOut: state.leftOut },
    remote: (await projects.branches.remote(session))?.name ?? null,
    files: changes.map(({ file }) => file),
    committed: isCommitted(state),
    pushed: isCommitted(state) && session.published.pushed === state.tip,
    pullRequest: session.published.pullRequest,
    secrets: await secretsToPublish(deps, session, state, env),
    draft: draftPullRequest(deps, session),
  };
}

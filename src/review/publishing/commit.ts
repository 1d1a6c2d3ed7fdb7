import * as z from "zod";
import { Finding } from "../../contracts/findings.ts";
import { Warning, warnOf } from "../../contracts/warnings.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { withWorktree } from "../../execution/api.ts";
import { filesOf, revisionsOf, sessionRef, withoutRepositoryVariables } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import { requireAllowed, type Session } from "../../sessions/api.ts";
import { type Consent, requireConsent } from "../consent.ts";
import { type Look, lookAt } from "../look.ts";
import { type ReviewDeps, tellSession } from "../models.ts";
import { projectPaths } from "../paths.ts";
import { findingsOn } from "../warnings.ts";
import { wholeTitleOf } from "./draft.ts";
import { commitWithHooks } from "./hooks.ts";
import { type CommitPlan, planCommit } from "./plan.ts";
import { publishWarnings } from "./preview.ts";

export interface PublishOptions extends Consent {
  /** The user's own, which their hooks, signing and credentials need. */
  env: Environment;
  signal: AbortSignal;
}

export interface CommitOptions extends PublishOptions {
  message?: string | undefined;
  paths?: readonly string[] | undefined;
}

export const Committed = z.object({
  sessionId: z.string(),
  branch: z.string(),
  commit: z.string(),
  created: z.boolean().describe("False when the branch already had it all"),
  findings: z.array(Finding),
  warnings: z.array(Warning),
});
export type Committed = z.infer<typeof Committed>;

const CommitIntent = z.object({
  sessionId: z.string(),
  project: z.string(),
  branch: z.string(),
  parent: z.string(),
  tip: z.string().optional().describe("Where the branch was, when that is not the parent"),
  tree: z.string(),
  digest: z.string(),
  partial: z.boolean().default(false),
});
type CommitIntent = z.infer<typeof CommitIntent>;

export function commitEffect({ projects, sessions }: ReviewDeps): SideEffect<CommitIntent, string> {
  return {
    kind: "commit",
    intent: CommitIntent,
    async verify({ project, branch, parent, tip, tree }) {
      const trees = projects.trees(project);
      const made = await trees.lookUp(`refs/heads/${branch}`);
      const isNew = made && made !== parent && made !== tip;
      return isNew && (await trees.lookUp(`${made}^{tree}`)) === tree ? made : undefined;
    },
    record({ sessionId, branch, digest, partial, parent, tip }, commit) {
      if (!sessions.session(sessionId)) return undefined;
      sessions.change(sessionId, { type: "committed", commit, digest, partial, parent: tip ?? parent });
      return { sessionId, event: { type: "change.committed", data: { commit, branch, digest } } };
    },
  };
}

/** Runs the user's own git, so that the commit has their identity, hooks and signing. */
async function runCommit(deps: ReviewDeps, session: Session, plan: CommitPlan, options: CommitOptions): Promise<void> {
  const { branches } = deps.projects;
  if (plan.parent !== plan.state.tip) await branches.moveTo(session, plan.parent);
  await branches.stage(session, plan);
  const place = { env: withoutRepositoryVariables(options.env), signal: options.signal };
  const commit = { tree: plan.tree, message: options.message ?? wholeTitleOf(deps, session) };
  const { exitCode, tail } = await commitWithHooks(deps, session, commit, place);
  if (exitCode === 0) return;
  throw new GigaError("git_failed", say("publishing.commitFailed", { output: tail }));
}

/** A formatter in a hook may edit files without staging them. The commit then stands, and the session has more. */
async function hookEdits(deps: ReviewDeps, { session, trees, tree }: Look): Promise<Warning[]> {
  const after = await lookAt(deps, deps.sessions.get(session.id));
  const edited = filesOf(await trees.changes({ from: tree, to: after.tree }));
  return warnOf(
    "hook_edits",
    edited.map(({ path }) => path),
  );
}

/** Commits the reviewed content, or some files of it, on the session's branch. */
export async function commitChange(deps: ReviewDeps, known: Session, options: CommitOptions): Promise<Committed> {
  const { projects, runtime, sessions } = deps;
  requireAllowed(known, "preview");
  const look = await lookAt(deps, known);
  requireAllowed(look.session, "commit");
  const paths = projectPaths(known, options.paths ?? []);
  const plan = await planCommit(deps, look, paths);
  requireConsent(look, options, paths);
  const { branch, parent, tree, state } = plan;
  if (
    tree === (await look.trees.lookUp(`${revisionsOf(look.session).base}^{tree}`)) &&
    parent === revisionsOf(look.session).base
  ) {
    throw new GigaError("conflict", say("publishing.nothingToCommit"));
  }
  const session = await withWorktree(deps, look.session);
  const { id: sessionId, project } = session;
  const { digest } = look;
  const partial = plan.leftBehind.length > 0;
  const result = {
    sessionId,
    branch,
    findings: findingsOn(deps, look.session),
    warnings: await publishWarnings(deps, look, plan),
  };
  if (plan.isMade) {
    const isNews = session.published.commit !== parent;
    sessions.change(sessionId, { type: "committed", commit: parent, digest, partial, parent: null });
    if (isNews) tellSession(deps, sessionId, { type: "change.committed", data: { commit: parent, branch, digest } });
    return { ...result, commit: parent, created: false };
  }

  if (parent !== state.tip) {
    await look.trees.save(sessionRef(sessionId, `replaced/${state.tip}`), state.tip, [state.tip]);
  }
  const effect = commitEffect(deps);
  const intent = { sessionId, project, branch, parent, tip: state.tip, tree, digest, partial };
  const commit = await runtime.sideEffects.perform(effect, { key: sessionId, intent }, async () => {
    const failure = await runCommit(deps, session, plan, options).catch((error: unknown) => error);
    const made = await effect.verify(intent);
    if (made) return made;
    await projects.branches.moveTo(session, state.tip);
    if (failure) throw failure;
    throw new GigaError("stale_review", say("publishing.hookChangedFiles", { sessionId }));
  });
  return { ...result, warnings: [...result.warnings, ...(await hookEdits(deps, look))], commit, created: true };
}

/** Takes the latest commit off the session's branch. The files stay as they are. */
export async function undoCommit(deps: ReviewDeps, session: Session, meant: string | undefined): Promise<Session> {
  requireAllowed(session, "undoCommit");
  const { id, project, workspace, published } = session;
  const commit = published.commit ?? "";
  const previousTip = published.previous?.tip ?? commit;
  const trees = deps.projects.trees(project);
  const tip = await trees.lookUp(`refs/heads/${workspace.branch}`);
  if ((meant ?? commit) !== commit || ![commit, previousTip].includes(tip)) {
    throw new GigaError(
      "conflict",
      say("publishing.branchMovedOn", { branch: workspace.branch, path: workspace.path }),
    );
  }
  await trees.save(sessionRef(id, `replaced/${commit}`), commit, [commit]);
  await deps.projects.branches.moveTo(session, previousTip);
  deps.sessions.change(id, { type: "commitUndone" });
  tellSession(deps, id, { type: "change.uncommitted", data: { commit } });
  return deps.sessions.get(id);
}

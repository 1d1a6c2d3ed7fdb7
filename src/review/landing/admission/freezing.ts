import { placeOf } from "../../../contracts/finding-words.ts";
import type { Landing } from "../../../contracts/landing.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { listed, say } from "../../../core/messages/say.ts";
import { secretsIn } from "../../../core/redaction.ts";
import { latestJudged, readChange, secretsAmong } from "../../../execution/api.ts";
import { type Range, revisionsOf, secretsInLocalFiles, sessionRef, type Trees } from "../../../projects/api.ts";
import type { Look } from "../../look.ts";
import { findingsOn, latestChecks } from "../../warnings.ts";
import type { Entry } from "../lifecycle.ts";
import { commitOf } from "../lifecycle.ts";
import type { FrozenChange, LandingDeps } from "../models.ts";
import type { Store } from "../store.ts";

/** The session's latest landing that the branch holds. */
export async function landingOnBranch(store: Store, trees: Trees, sessionId: string, tip: string) {
  for (const entry of store.ofSession(sessionId)) {
    const made = commitOf(entry);
    if (made && (await trees.isAncestor(made.commit, tip))) return entry;
  }
  return undefined;
}

/** Where the part of a session's change that has not landed begins. */
async function afterLanding(trees: Trees, earlier: Entry, base: string): Promise<string> {
  const { change } = earlier;
  const commit = commitOf(earlier)?.commit;
  if (change.base === base) return change.whole;
  if (commit && (await trees.isAncestor(commit, base))) return base;
  const { tree } = await trees.mergePreferring("theirs", { base: change.base, ours: change.whole, theirs: base });
  return trees.commit(tree, [base]);
}

export function alreadyLanded({ sessionId, onto, commit }: Landing, branch: string): GigaError {
  const where = onto === branch ? onto : say("landing.heldBy", { onto, branch });
  return new GigaError("conflict", say("landing.nothingNew", { sessionId, where, commit: commit?.slice(0, 8) }));
}

/** Saves what the session has beyond `earlier`, or gives nothing when that is no change. */
export async function freezeChange(
  deps: LandingDeps,
  { session, trees, tree, digest, pending }: Look,
  landingId: string,
  earlier: Entry | undefined,
): Promise<FrozenChange | undefined> {
  const { base, start, mergeBase } = revisionsOf(session);
  const ref = (name: string): string => sessionRef(session.id, `landings/${landingId}/${name}`);
  // As in a commit, the uncommitted work and the set-up's files that the agent started from stay out.
  const wholeTree = start === base ? tree : (await deps.projects.branches.state(session, tree)).tree;
  const from = earlier ? await afterLanding(trees, earlier, base) : base;
  const isKnownToDiffer = from === mergeBase && wholeTree === tree && pending.length > 0;
  if (!isKnownToDiffer && (await trees.lookUp(`${from}^{tree}`)) === wholeTree) return undefined;

  const to = await trees.save(ref("change"), wholeTree, [from]);
  const content = wholeTree === tree ? to : await trees.save(ref("content"), tree, [start]);
  const results = latestChecks(deps, session).filter((check) => check.tree === tree);
  const passed = results.filter((check) => check.passed).map(({ command }) => command);
  return { from, to, base, whole: to, content, digest, passed, findings: findingsOn(deps, session) };
}

/** Those of the caller and of the checkout, which are the same for every change of a request. */
export async function knownSecrets({ projects }: LandingDeps, project: string, env: Environment): Promise<string[]> {
  return [...secretsIn(env), ...(await projects.workspaces.localSecrets(project))];
}

/** A secret is looked for also in a change that nobody has judged, since a branch's history is hard to clean. */
export async function refuseSecrets(deps: LandingDeps, { session, trees }: Look, change: Range, shared: string[]) {
  const known = [...shared, ...secretsInLocalFiles(session.workspace.path, session.workspace.localFiles)];
  const judged = findingsOn(deps, session).filter(({ kind }) => kind === "secret");
  const isCurrent =
    judged.length > 0 &&
    latestJudged(deps.sessions, session)?.judgedTree === (await trees.lookUp(`${change.to}^{tree}`));
  const found = await secretsAmong(trees, change.from, await readChange(trees, change), known);
  const places = new Set([...found, ...(isCurrent ? judged : [])].map(placeOf));
  if (places.size > 0)
    throw new GigaError("sensitive_content", say("findings.landsSecret", { places: listed([...places], 5) }));
}

/** An earlier landing's commit, as a change to land once more. */
export async function freezeCommit(
  trees: Trees,
  source: Entry,
  landingId: string,
  range?: Range,
): Promise<FrozenChange> {
  const { sessionId, change, evidence } = source;
  const made = commitOf(source);
  const own = made && made.parent !== made.commit ? { from: made.parent, to: made.commit } : change;
  const { from, to: content } = range ?? own;
  const to = await trees.save(sessionRef(sessionId, `landings/${landingId}/change`), content, [from]);
  return { ...change, from, to, passed: evidence.checks.map(({ command }) => command) };
}

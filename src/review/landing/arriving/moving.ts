import * as z from "zod";
import { Landing } from "../../../contracts/landing.ts";
import { timestamp } from "../../../core/clock.ts";
import { finishSwap, type PlannedMerge, rollBackSwap } from "../../../projects/api.ts";
import type { SideEffect } from "../../../runtime/api.ts";
import { tellSession } from "../../models.ts";
import { type Entry, type LandingSignal, transition } from "../lifecycle.ts";
import { branchRef, checksOf, keyOf, type LandingDeps, rebuildRef, type Target } from "../models.ts";
import type { Store } from "../store.ts";
import { landingOf } from "../view.ts";

// The ref decides. A checkout's files are put in place first, in a way that can be taken back. Once the ref has moved,
// the rest is finished. So after a crash the branch and its files are both at the old tip, or both at the new.

const Move = z.object({
  project: z.string(),
  onto: z.string(),
  ref: z.string(),
  from: z.string(),
  to: z.string(),
  landings: z.array(z.object({ id: z.string(), parent: z.string(), commit: z.string(), flaky: z.boolean() })),
  proof: Landing.pick({ checkedTree: true, checks: true, checkRunId: true }).nullable(),
  endsRebuild: z.string().nullable(),
});
export type Move = z.infer<typeof Move>;

const MoveIntent = Move.extend({
  since: z.number(),
  checkout: z.object({ path: z.string(), staging: z.string() }).nullable(),
});
type MoveIntent = z.infer<typeof MoveIntent>;

/** Safe to repeat. Only after a crash can the event be there already. */
function tellLanded(deps: LandingDeps, entry: Entry, afterCrash: boolean): void {
  const { id: landingId, sessionId, onto: branch, commit, checkedTree, flaky, reviewed } = landingOf(entry);
  const { change, evidence } = entry;
  if (!commit || !deps.sessions.session(sessionId)) return;
  deps.sessions.change(sessionId, {
    type: "landed",
    landed: { branch, commit, content: change.content, digest: change.digest },
  });
  const told = afterCrash ? [...deps.sessions.eventsOfTypes(sessionId, ["change.landed"])] : [];
  if (told.some(({ type, data }) => type === "change.landed" && data.landingId === landingId)) return;
  const checks = evidence.checks.map(({ command }) => command);
  const data = { landingId, branch, commit, checkedTree, checks, flaky, reviewed };
  tellSession(deps, sessionId, { type: "change.landed", data });
}

function recordLandings(deps: LandingDeps, store: Store, move: Move, afterCrash: boolean): void {
  const { checkedTree = null, checks = [], checkRunId = null } = move.proof ?? {};
  const landed = move.landings.map(({ id, ...made }) => {
    const signal: LandingSignal = { type: "land", made: { ...made, checkedTree }, round: { checks, checkRunId } };
    return { entry: store.get(id), signal };
  });
  // The sessions hear first, so that whoever sees a landing end finds its session landed.
  for (const { entry, signal } of landed) {
    if (!entry.rebuildId) tellLanded(deps, transition(entry, signal, timestamp(deps.clock)) ?? entry, afterCrash);
  }
  // What lands next must keep these changes' own checks passing, as it would have had to in one batch with them.
  const inherited = checksOf(landed.map(({ entry }) => entry).filter(({ terms }) => !terms.givenChecks));
  store.transaction(() => {
    for (const { entry, signal } of landed) store.signal(entry.id, signal);
    for (const { id } of store.unfinished(move)) store.signal(id, { type: "inherit", checks: inherited });
  });
}

/** A session whose commit a rebuild took off the branch is no longer landed. */
async function takeOff(deps: LandingDeps, store: Store, { project, onto, from, to }: Move): Promise<void> {
  for (const { commit } of await deps.projects.targets.commitsBetween(project, to, from)) {
    const sessionId = store.ofCommit(project, commit)?.sessionId ?? "";
    const session = deps.sessions.session(sessionId);
    if (!session) continue;
    tellSession(deps, sessionId, { type: "change.unlanded", data: { branch: onto, commit } });
    if (session.workspace.landed?.commit === commit) deps.sessions.change(sessionId, { type: "landed", landed: null });
  }
}

function recordRebuild(deps: LandingDeps, store: Store, { endsRebuild, to }: Move, afterCrash: boolean): void {
  const rebuild = store.rebuild(endsRebuild ?? "");
  if (!rebuild) return;
  for (const id of rebuild.landingIds) tellLanded(deps, store.get(id), afterCrash);
  store.saveRebuild({ ...rebuild, tip: to });
}

async function finishMove(deps: LandingDeps, store: Store, intent: MoveIntent): Promise<true> {
  const { project, checkout, endsRebuild } = intent;
  const { targets } = deps.projects;
  if (checkout) {
    await finishSwap(checkout.staging);
    await targets.moveIndex({ ...intent, path: checkout.path });
  }
  if (endsRebuild) {
    await takeOff(deps, store, intent);
    await targets.remove(project, rebuildRef(endsRebuild));
  }
  return true;
}

export function moveEffect(deps: LandingDeps, store: Store, afterCrash: boolean): SideEffect<MoveIntent, true> {
  return {
    kind: "landing",
    intent: MoveIntent,
    async verify(intent) {
      const { targets } = deps.projects;
      if (afterCrash) targets.releaseLocks({ ...intent, path: intent.checkout?.path });
      if (await targets.hasMoved(intent)) return finishMove(deps, store, intent);
      if (intent.checkout) await rollBackSwap(intent.checkout.staging);
      return undefined;
    },
    record(intent) {
      recordLandings(deps, store, intent, afterCrash);
      recordRebuild(deps, store, intent, afterCrash);
      return undefined;
    },
  };
}

/** Moves a ref from the commit that it was seen at, and a checkout of it along. False when it is no longer there. */
export async function moveBranch(deps: LandingDeps, store: Store, move: Move): Promise<boolean> {
  const { targets } = deps.projects;
  const hasLeft = async (): Promise<boolean> =>
    (await deps.projects.trees(move.project).lookUp(move.ref)) !== move.from;

  async function perform(path?: string, planned?: PlannedMerge): Promise<void> {
    const checkout = path && planned ? { path, staging: planned.staging } : null;
    const intent = { ...move, checkout, since: deps.clock.now() };
    await deps.runtime.sideEffects.perform(moveEffect(deps, store, false), { key: keyOf(move), intent }, async () => {
      if (planned?.steps.length) await planned.write();
      await targets.swap(move);
      return finishMove(deps, store, intent);
    });
  }

  if (await hasLeft()) return false;
  try {
    await targets.withCheckout(move, perform);
    return true;
  } catch (error) {
    if (await hasLeft()) return false;
    throw error;
  }
}

/** Creating a ref is one step of git's, so a crash leaves nothing to finish. */
const CREATION: SideEffect<null, string> = {
  kind: "landing-branch",
  intent: z.null(),
  verify: async () => undefined,
  record: () => undefined,
};

/** Creates the branch at the commit unless it exists, and gives its tip. */
export function createBranch({ runtime, projects }: LandingDeps, target: Target, commit: string): Promise<string> {
  return runtime.sideEffects.perform(CREATION, { key: keyOf(target), intent: null }, () =>
    projects.targets.create(target.project, branchRef(target.onto), commit),
  );
}

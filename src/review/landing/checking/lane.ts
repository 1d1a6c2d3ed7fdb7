import { type Evidence, isBroken, nextStep } from "./planner.ts";

export interface Tip {
  commit: string;
  tree: string;
}

/** Some waiting changes on top of a branch's tip. */
export interface Stacked<Change> {
  tip: Tip;
  /** Each change, with the tree that it leads to. None, for the tip by itself. */
  steps: { change: Change; tree: string }[];
  tree: string;
  checks: string[];
}

/** The queue of one branch, as the planner's steps need it. The service backs it with git, and a test with a model. */
export interface Lane<Change> {
  tip(): Promise<Tip>;
  /** The changes that wait, in order. */
  waiting(): Change[];
  /** Those that may be checked together with the first of them, and how many at once. */
  batchOf(waiting: Change[]): { members: Change[]; size: number };
  merge(tree: string, change: Change): Promise<{ tree: string; conflicts: string[] }>;
  checksOf(changes: Change[]): string[];
  /** Those of a change's checks that the branch should pass without it. */
  branchChecksOf(change: Change): string[];
  evidence(stacked: Stacked<Change>): Evidence;
  check(stacked: Stacked<Change>): Promise<void>;
  /** Moves the branch, unless it has left the tip or one of the changes no longer waits. */
  land(stacked: Stacked<Change>): Promise<void>;
  rejectConflict(change: Change, tip: Tip, files: string[]): Promise<void>;
  rejectFailure(change: Change, stacked: Stacked<Change>): Promise<void>;
  giveUp(changes: Change[], base: Stacked<Change>): Promise<void>;
}

function withStep<Change>(lane: Lane<Change>, below: Stacked<Change>, change: Change, tree: string): Stacked<Change> {
  const steps = [...below.steps, { change, tree }];
  return { tip: below.tip, steps, tree, checks: lane.checksOf(steps.map((step) => step.change)) };
}

/** A change that conflicts is left out. Whether those before it land decides whether that is its last word. */
export async function stackUp<Change>(lane: Lane<Change>, base: Stacked<Change>, changes: Change[], size: number) {
  const stack: Stacked<Change>[] = [];
  for (const change of changes) {
    if (stack.length === size) break;
    const below = stack.at(-1) ?? base;
    const { tree, conflicts } = await lane.merge(below.tree, change);
    if (conflicts.length === 0) stack.push(withStep(lane, below, change, tree));
  }
  return stack;
}

async function eachAlone<Change>(lane: Lane<Change>, base: Stacked<Change>, changes: Change[]) {
  const alone: Stacked<Change>[] = [];
  for (const change of changes) alone.push(...(await stackUp(lane, base, [change], 1)));
  return alone;
}

/** Takes one step. It starts from what is true now, so a cancel, a restart or a moved branch needs no case of its own. */
export async function advance<Change>(lane: Lane<Change>): Promise<void> {
  const tip = await lane.tip();
  const waiting = lane.waiting();
  const [first] = waiting;
  if (!first) return;
  const { tree, conflicts } = await lane.merge(tip.tree, first);
  if (conflicts.length > 0) return lane.rejectConflict(first, tip, conflicts);

  const judged = (stacked: Stacked<Change>) => ({ ...stacked, ...lane.evidence(stacked) });
  const base = judged({ tip, steps: [], tree: tip.tree, checks: lane.branchChecksOf(first) });
  const bottom = withStep(lane, base, first, tree);
  const { members, size } = lane.batchOf(waiting);
  const above = await stackUp(lane, bottom, members.slice(1), size - 1);
  const alone = isBroken(base) ? await eachAlone(lane, base, waiting) : [];

  const { action, candidate } = nextStep({
    base,
    stack: [judged(bottom), ...above.map(judged)],
    alone: alone.map(judged),
  });
  if (action === "check") return lane.check(candidate);
  if (action === "land") return lane.land(candidate);
  if (action === "blame") return lane.rejectFailure(first, candidate);
  const tried = new Set(alone.flatMap(({ steps }) => steps.map(({ change }) => change)));
  return lane.giveUp(
    members.filter((change) => tried.has(change)),
    base,
  );
}

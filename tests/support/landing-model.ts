// A repository small enough to reason about, behind the queue's real `advance`. A tree is the set of changes in it.
import assert from "node:assert/strict";
import { advance, type Lane, type Stacked } from "../../src/review/landing/checking/lane.ts";

export interface ModelChange {
  id: string;
  /** The checks fail wherever it is. */
  isBad?: boolean;
  /** The checks fail where both are. */
  clashesWith?: string;
  conflictsWith?: string;
  /** Makes a broken branch pass. */
  mends?: boolean;
}

export interface Scenario {
  changes: ModelChange[];
  batch?: number;
  isBaseBroken?: boolean;
  /** Whether this check fails although the tree is sound. It is asked once a tree. */
  flakes?(): boolean;
  /** Is called while a check runs, which is when people do things. */
  meanwhile?(world: { cancel(index: number): void; commitByHand(): void; arrive(): void }): void;
  /** How many changes wait at the start. The others arrive later. */
  waitingAtFirst?: number;
}

export type Ending = "landed" | "conflict" | "failed" | "blocked" | "canceled";

const idsIn = (tree: string): string[] => tree.split(" ").filter(Boolean);
const treeOf = (ids: string[]): string => ids.toSorted().join(" ");

export async function simulate(scenario: Scenario) {
  const { changes, batch = 16, isBaseBroken, flakes, meanwhile, waitingAtFirst = changes.length } = scenario;
  const byId = new Map(changes.map((change) => [change.id, change]));
  const endings = new Map<string, Ending>();
  const failures = new Map<string, number>();
  const passes = new Set<string>();
  const commits: string[] = [];
  let arrived = waitingAtFirst;
  let checkRuns = 0;

  const waiting = () => changes.slice(0, arrived).filter(({ id }) => !endings.has(id));
  const tip = () => ({ commit: commits.join(), tree: treeOf(commits) });
  function isSound(tree: string): boolean {
    const ids = idsIn(tree);
    const held = ids.flatMap((id) => byId.get(id) ?? []);
    if (isBaseBroken && !held.some(({ mends }) => mends)) return false;
    return !held.some(({ isBad, clashesWith }) => isBad || ids.includes(clashesWith ?? ""));
  }
  function end({ id }: ModelChange, ending: Ending): void {
    assert.ok(!endings.has(id), `${id} ends twice`);
    endings.set(id, ending);
  }
  const world = {
    cancel(index: number) {
      const change = waiting()[index];
      if (change) end(change, "canceled");
    },
    commitByHand: () => void commits.push(`hand-${commits.length}`),
    arrive() {
      arrived = Math.min(changes.length, arrived + 1);
    },
  };

  const lane: Lane<ModelChange> = {
    waiting,
    tip: async () => tip(),
    batchOf: (members) => ({ members, size: batch }),
    checksOf: () => ["test"],
    branchChecksOf: () => ["test"],
    evidence: ({ tree }) => ({ passed: passes.has(tree), failures: failures.get(tree) ?? 0 }),
    async merge(tree, { id, conflictsWith }) {
      const conflicts = idsIn(tree).filter((other) => other === conflictsWith || byId.get(other)?.conflictsWith === id);
      return { tree: treeOf([...idsIn(tree), id]), conflicts };
    },
    async check({ tree }) {
      assert.ok(!passes.has(tree), "a tree that passed is checked again");
      checkRuns += 1;
      if (isSound(tree) && (failures.has(tree) || !flakes?.())) passes.add(tree);
      else failures.set(tree, (failures.get(tree) ?? 0) + 1);
      meanwhile?.(world);
    },
    async land({ tip: from, steps, tree }: Stacked<ModelChange>) {
      assert.equal(from.commit, tip().commit, "it builds on an old tip");
      for (const { change } of steps) {
        end(change, "landed");
        commits.push(change.id);
      }
      assert.ok(tip().tree === tree && passes.has(tree), "the branch holds a tree that did not pass");
    },
    async rejectConflict(change, { tree }) {
      assert.ok((await lane.merge(tree, change)).conflicts.length > 0, `${change.id} has no conflict with the branch`);
      end(change, "conflict");
    },
    async rejectFailure(change) {
      assert.ok(isSound(tip().tree), `${change.id} is blamed for a failing branch`);
      assert.ok(!isSound(treeOf([...commits, change.id])), `${change.id} is blamed for a flake or another's fault`);
      end(change, "failed");
    },
    giveUp(blocked) {
      assert.ok(!isSound(tip().tree), "a passing branch is said to fail");
      for (const change of blocked) end(change, "blocked");
    },
  };

  // A search takes a handful of steps a change, so far more than that is a queue that starves someone.
  for (let steps = 0; endings.size < changes.length; steps++) {
    assert.ok(steps < 50 * changes.length, "the queue does not end");
    if (waiting().length === 0) world.arrive();
    await advance(lane);
  }
  return { endings, commits, checkRuns };
}

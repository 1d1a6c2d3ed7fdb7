import { expect, test } from "vitest";
import { seeded } from "../../support/crash-campaign.ts";
import { type ModelChange, simulate } from "../../support/landing-model.ts";

const changesOf = (count: number, special: Record<number, object> = {}): ModelChange[] =>
  Array.from({ length: count }, (_, index) => ({ id: `c${index}`, ...special[index] }));

function randomScenario(seed: number) {
  const random = seeded(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const changes = changesOf(1 + below(40));
  for (const change of changes) {
    const other = changes[below(changes.length)].id;
    const kind = random();
    if (kind < 0.1) change.isBad = true;
    else if (kind < 0.2 && other !== change.id) change.clashesWith = other;
    else if (kind < 0.3 && other !== change.id) change.conflictsWith = other;
    else if (kind < 0.33) change.mends = true;
  }
  let commitsByHand = below(6);
  return {
    changes,
    batch: [1, 3, 16, 16][below(4)],
    isBaseBroken: random() < 0.2,
    waitingAtFirst: random() < 0.5 ? changes.length : 1,
    flakes: () => random() < 0.1,
    meanwhile({ cancel, commitByHand, arrive }) {
      if (random() < 0.05) cancel(below(4));
      if (random() < 0.1 && commitsByHand-- > 0) commitByHand();
      for (let count = below(4); count > 0; count--) arrive();
    },
  };
}

// The model itself fails a history in which the branch holds an unchecked tree, or a change is wrongly blamed or starved.
test("in 1,000 seeded histories, every good change lands exactly once, on a tree that passed", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= 1000; seed++) {
    const scenario = randomScenario(seed);
    const { endings, commits } = await simulate(scenario).catch((cause) => {
      throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
    });
    const rivals = new Set(scenario.changes.flatMap((change) => [change.clashesWith, change.conflictsWith]));
    for (const { id, isBad, clashesWith, conflictsWith } of scenario.changes) {
      const ending = endings.get(id);
      seen.add(ending);
      const isGood = !isBad && !clashesWith && !conflictsWith && !rivals.has(id) && !scenario.isBaseBroken;
      if (isGood && ending !== "canceled") expect([seed, id, ending]).toEqual([seed, id, "landed"]);
      expect(commits.filter((commit) => commit === id)).toHaveLength(Number(ending === "landed"));
    }
  }
  expect([...seen].sort()).toEqual(["blocked", "canceled", "conflict", "failed", "landed"]);
});

test("changes that wait together take one check, 16 at a time, and land in order", async () => {
  const changes = changesOf(40);

  expect(await simulate({ changes })).toMatchObject({ checkRuns: 3, commits: changes.map(({ id }) => id) });
  expect((await simulate({ changes, batch: 1 })).checkRuns).toBe(40);
});

test("one bad change among 16 is found by a binary search, and checked once more", async () => {
  const { endings, checkRuns } = await simulate({ changes: changesOf(16, { 9: { isBad: true } }) });

  expect([...endings].filter(([, ending]) => ending !== "landed")).toEqual([["c9", "failed"]]);
  expect(checkRuns).toBe(1 + 4 + 1 + 1);
});

test("of two that fail only together, the earlier lands", async () => {
  const { commits } = await simulate({ changes: changesOf(3, { 0: { clashesWith: "c2" } }) });

  expect(commits).toEqual(["c0", "c1"]);
});

test("a change is not refused for a conflict with one that does not land", async () => {
  const { commits } = await simulate({ changes: changesOf(2, { 0: { isBad: true }, 1: { conflictsWith: "c0" } }) });

  expect(commits).toEqual(["c1"]);
});

test("on a failing branch nobody is blamed, and what mends it goes first", async () => {
  const hopeless = await simulate({ changes: changesOf(3), isBaseBroken: true });
  const changes = changesOf(4, { 1: { isBad: true }, 3: { mends: true } });
  const mended = await simulate({ changes, isBaseBroken: true });

  expect([...hopeless.endings.values()]).toEqual(["blocked", "blocked", "blocked"]);
  expect(mended.commits).toEqual(["c3", "c0", "c2"]);
});

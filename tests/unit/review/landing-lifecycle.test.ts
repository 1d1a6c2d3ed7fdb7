import { expect, test } from "vitest";
import { commitOf, hasEnded, isHeld, newEntry, transition } from "../../../src/review/landing/lifecycle.ts";
import { landingOf } from "../../../src/review/landing/view.ts";
import { seeded } from "../../support/crash-campaign.ts";

const error = { code: "check_failed", message: "It failed.", remedy: "Mend it." };
const round = { checks: [], checkRunId: "run_1" };
const faultOf = (is, conflicts) => ({ is, error, evidence: { ...round, conflicts, collidesWith: [] } });

const FAILS = { type: "reject", fault: faultOf("failed", []), hasAgent: true };
const CONFLICTS = { type: "reject", fault: faultOf("conflict", ["a.txt"]), hasAgent: true };
const HANGS = { ...FAILS, fault: { ...FAILS.fault, error: { ...error, code: "timed_out" } } };
const ASKS = { type: "ask", host: "example.com:443" };
const LANDS = { type: "land", made: { commit: "c1", parent: "c0", flaky: false, checkedTree: "t" }, round };
const REPAIRED = { type: "repaired", change: {}, message: "Add", isReviewed: false, wasShown: false, place: 9 };
const MARKERS = { type: "markers-left", why: { message: "Markers are left.", remedy: "" } };

const REFUSED = { type: "refuse", error, about: "message", runId: "run_2", hasAgent: true };
const FORMATTED = { type: "reformat", edits: { from: "t1", to: "t2" }, error };

const queued = (order = {}) =>
  newEntry({
    message: "Add",
    change: {},
    repairs: 0,
    fixAttempts: 0,
    branchChecks: [],
    terms: { givenChecks: null },
    rebuildId: null,
    ...order,
  });
const after = (order, ...signals) =>
  landingOf(signals.reduce((entry, signal) => transition(entry, signal, "noon") ?? entry, queued(order)));

test.for([
  ["a failure with no attempt", {}, [FAILS], { status: "failed", repairs: 0, finishedAt: "noon" }],
  ["a failure with no agent", { fixAttempts: 1 }, [{ ...FAILS, hasAgent: false }], { status: "failed" }],
  ["a failure that its agent has had", { fixAttempts: 1, repairsOnlyConflicts: true }, [FAILS], { status: "failed" }],
  ["a conflict after that", { fixAttempts: 1, repairsOnlyConflicts: true }, [CONFLICTS], { status: "repairing" }],
  ["a limit, which no repair tries again", { fixAttempts: 1 }, [HANGS], { status: "failed", repairs: 0 }],
  ["a question", {}, [ASKS, FAILS], { status: "queued", finishedAt: null }],
  ["its answer", {}, [ASKS, { type: "answered" }, FAILS], { status: "failed" }],
  ["a repair", { fixAttempts: 1 }, [CONFLICTS, REPAIRED], { status: "queued", repairs: 1, conflicts: [] }],
  [
    "a repair of what was shown",
    { fixAttempts: 1 },
    [FAILS, { ...REPAIRED, wasShown: true }],
    { status: "needs-review" },
  ],
  ["a repair of what was pinned", { fixAttempts: 1, isPinned: true }, [FAILS, REPAIRED], { status: "needs-review" }],
  ["a hook's refusal", { fixAttempts: 1, repairsOnlyConflicts: true }, [REFUSED], { status: "repairing", repairs: 1 }],
  ["a second refusal", { fixAttempts: 1 }, [REFUSED, REPAIRED, REFUSED], { status: "failed", checkRunId: "run_2" }],
  ["a formatter, with no attempt", {}, [FORMATTED, REPAIRED], { status: "queued", repairs: 0 }],
  ["a formatter on what was shown", {}, [FORMATTED, { ...REPAIRED, wasShown: true }], { status: "needs-review" }],
  ["a formatter on a commit that lands again", { sourceId: "land_0" }, [FORMATTED], { status: "failed" }],
  ["a formatter that never settles", {}, Array(4).fill([FORMATTED, REPAIRED]).flat(), { status: "failed" }],
  ["markers, twice", { fixAttempts: 2 }, [CONFLICTS, MARKERS, MARKERS], { status: "conflict", repairs: 2 }],
  ["a landing that is to be pushed", { push: true }, [LANDS], { status: "landed", finishedAt: null }],
  ["a refused push", { push: true }, [LANDS, { type: "pushed", error }], { commit: "c1", pushed: false, error }],
  [
    "a restart",
    {},
    [{ type: "check" }, { type: "lose-environment" }],
    { status: "queued", error: { code: "interrupted" } },
  ],
])("after %s", ([, order, signals, wanted]) => {
  expect(after(order, ...signals)).toMatchObject(wanted);
});

test("in any history a commit stays, an ending stays, and repairs keep to their attempts", () => {
  const signals = [
    ...[FAILS, HANGS, ASKS, CONFLICTS, REFUSED, FORMATTED, LANDS, REPAIRED, MARKERS, { ...MARKERS, type: "give-up" }],
    ...["check", "wait", "repair-began", "lose-environment", "resume", "answered"].map((type) => ({ type })),
    ...["block", "pushed", "undo", "cancel"].map((type) => ({ type, error })),
    { type: "inherit", checks: ["make"] },
  ];
  const random = seeded(1);
  for (let history = 0; history < 1000; history++) {
    let entry = queued({ fixAttempts: history % 3, push: history % 2 === 0 });
    for (let step = 0; step < 10; step++) {
      const signal = signals[Math.floor(random() * signals.length)];
      const next = transition(entry, signal, "noon") ?? entry;
      const mayChange = !hasEnded(entry) || signal === LANDS || (isHeld(entry) && signal.type === "cancel");

      if (!mayChange) expect(next).toBe(entry);
      if (commitOf(entry)) expect(commitOf(next)?.commit).toBe("c1");
      expect(next.repairs).toBeLessThanOrEqual(next.fixAttempts);
      entry = next;
    }
  }
});

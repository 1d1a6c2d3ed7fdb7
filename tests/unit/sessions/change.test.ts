import fc from "fast-check";
import { expect, test } from "vitest";
import { actionsOf } from "../../../src/sessions/change/actions.ts";
import { decide } from "../../../src/sessions/change/decide.ts";
import { evolve } from "../../../src/sessions/change/evolve.ts";
import { digestOf, stateOf, workspaceToMake } from "../../../src/sessions/change/state.ts";
import { liftManifest } from "../../../src/sessions/format-1.ts";
import { Manifest } from "../../../src/sessions/models.ts";

const NONE = { files: 0, added: 0, removed: 0 };
const ONE = { files: 1, added: 1, removed: 0 };
const MADE = { branch: "giga/x", localFiles: [], port: 4000 };
const AT_START = { base: "base", start: "base", mergeBase: "base", checkpoint: "base" };

/** As version 0.1.0 wrote it, so that every later field takes its default. */
const fresh = (workspace = {}, rest = {}) =>
  liftManifest({
    id: "ses_1",
    title: "",
    project: "/project",
    createdAt: "",
    pinned: false,
    archived: false,
    forkedFrom: null,
    native: { agent: "test", id: "1", costUsd: 0 },
    changes: NONE,
    workspace: {
      kind: "worktree",
      state: "ready",
      path: "/worktree",
      baseBranch: "main",
      revisions: AT_START,
      reviewedDigest: null,
      lastApply: null,
      discarded: null,
      ...MADE,
      ...workspace,
    },
    ...rest,
  });

const digest = (tree) => digestOf("base", tree);
const saved = (tree, conflicts = []) => ({
  type: "saved",
  checkpoint: tree,
  content: { tree, pending: ONE },
  conflicts,
});
const shown = (tree, allReviewed = true) => ({ type: "shown", digest: digest(tree), reviewed: tree, allReviewed });
const applied = {
  type: "applied",
  mergeBase: "a",
  pending: NONE,
  lastApply: { before: "x", after: "y", mergeBase: "base" },
};
const unapplied = { type: "applied", mergeBase: "base", pending: ONE, lastApply: null };
const committed = (tree, partial = false) => ({
  type: "committed",
  commit: `commit of ${tree}`,
  digest: digest(tree),
  partial,
  parent: "base",
});
const landed = (tree) => ({
  type: "landed",
  landed: { branch: "main", commit: "c", content: tree, digest: digest(tree) },
});
const collided = { type: "collided", digest: digest("a") };
const discarded = { type: "discarded", commit: "a", tip: "commit of a" };
const restored = { type: "restored", made: MADE, checkpoint: "a", content: { tree: "a", pending: ONE } };
const after = (...facts) => facts.reduce(evolve, fresh());

test.for([
  ["none", []],
  ["ready", [saved("a")]],
  ["ready", [saved("a"), shown("a", false)]],
  ["reviewed", [saved("a"), shown("a")]],
  ["ready", [saved("a"), shown("a"), saved("b")]],
  ["ready", [saved("a"), saved("b"), shown("a")]],
  ["conflicted", [saved("a", ["notes.md"])]],
  ["conflicted", [saved("a"), collided]],
  ["ready", [saved("a"), collided, saved("b")]],
  ["applied", [saved("a"), collided, applied]],
  ["reviewed", [saved("a"), shown("a"), applied, unapplied]],
  ["ready", [saved("a"), applied, saved("b")]],
  ["committed", [saved("a"), committed("a")]],
  ["ready", [saved("a"), committed("a", true)]],
  ["ready", [saved("a"), committed("a"), saved("b")]],
  ["ready", [saved("a"), committed("a"), { type: "commitUndone" }]],
  ["landed", [saved("a"), committed("a"), landed("a")]],
  ["ready", [saved("a"), landed("a"), saved("b")]],
  ["discarded", [saved("a"), committed("a"), discarded]],
  ["none", [saved("a"), committed("a"), discarded, { type: "created", made: MADE }]],
])("%$: a change is %s", ([state, facts]) => {
  expect(stateOf(after(...facts))).toBe(state);
});

test("undoing a discard gives the session as it was", () => {
  const before = after(saved("a"), shown("a"), committed("a"), { type: "pushed", commit: "commit of a" });

  const again = [discarded, restored, { type: "ready" }].reduce(evolve, before);

  expect(again).toEqual({ ...before, workspace: { ...before.workspace, discarded: "a", discardedTip: "commit of a" } });
});

test("a look that took longer than an apply does not bring the old totals back", () => {
  const at = after(saved("a")).workspace.revisions;
  const noticed = { type: "noticed", at, content: { tree: "a", pending: ONE }, conflicts: [], allReviewed: false };

  expect(stateOf(after(saved("a"), applied, noticed))).toBe("applied");
});

test("a rewind ends the agent's conversation, and undoing it brings the turns and the review back", () => {
  const edit = { kind: "rewind", before: "a", after: "base", rewound: [], reviewed: "a", reviewedDigest: digest("a") };
  const reviewed = { reviewed: null, reviewedDigest: null };
  const rewound = after(saved("a"), shown("a"), {
    type: "edited",
    edit,
    rewound: ["run_1"],
    hasMarkers: false,
    reviewed,
  });

  expect(rewound).toMatchObject({ rewound: ["run_1"], native: null, workspace: { edits: [edit] } });
  expect(evolve(rewound, { type: "editUndone", edit, checkpoint: "a" })).toMatchObject({
    rewound: [],
    workspace: { edits: [], reviewed: "a", revisions: { checkpoint: "a" } },
  });
});

test("a commit that a crash has recorded twice can still be undone", () => {
  const once = after(saved("a"), committed("a"));

  expect(evolve(once, committed("a"))).toEqual(once);
});

test("a session of version 0.1.0 has its state before its files are looked at", () => {
  expect(stateOf(fresh({}, { changes: ONE, published: { commit: "c", digest: "d" } }))).toBe("committed");
  expect(stateOf(fresh({ revisions: { ...AT_START, mergeBase: "a" } }))).toBe("applied");
});

test.for([
  ["apply", [saved("a", ["notes.md"])], "not resolved in notes.md"],
  ["commit", [saved("a", ["notes.md"])], "not resolved in notes.md"],
  ["push", [saved("a"), discarded], "was discarded"],
  ["undoApply", [saved("a")], "no apply to undo"],
  ["undoCommit", [saved("a")], "no commit to undo"],
  ["undoCommit", [saved("a"), committed("a"), { type: "pushed", commit: "commit of a" }], "was pushed"],
  ["restore", [saved("a")], "not discarded"],
])("%s is refused, with the reason: %$", ([request, facts, reason]) => {
  expect(decide(after(...facts), request)?.message).toContain(reason);
});

test("a session in the user's own checkout cannot be committed or discarded, and can be rewound", () => {
  const inPlace = fresh({ kind: "in-place" });

  expect(["commit", "discard", "drop", "rewind"].map((request) => Boolean(decide(inPlace, request)))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("whatever happened before, new content is never taken for reviewed, committed or landed", () => {
  const history = fc.array(
    fc.constantFrom(
      saved("a"),
      saved("b"),
      shown("a"),
      shown("b"),
      committed("a"),
      committed("b", true),
      landed("a"),
      applied,
      unapplied,
      collided,
      { type: "commitUndone" },
      { type: "putAway" },
    ),
  );
  fc.assert(
    fc.property(history, (facts) => {
      const change = after(...facts, saved("new"));

      expect(stateOf(change)).toBe("ready");
      expect(Manifest.parse(change)).toEqual(change);
    }),
    { seed: 1 },
  );
});

test("a follow-up to a discarded pull request is a new change, on a new branch", () => {
  const published = [committed("a"), { type: "pushed", commit: "c" }, { type: "proposed", url: "https://forge/1" }];
  const first = after(saved("a"), ...published, discarded);
  const { branch } = workspaceToMake(first);
  const second = evolve(first, { type: "created", made: { ...MADE, branch } });

  expect(branch).toBe(`${first.workspace.branch}-v2`);
  expect(second.published).toMatchObject({ commit: null, pushed: null, pullRequest: null });
  expect(workspaceToMake([...published, discarded].reduce(evolve, second)).branch).toBe(`${first.workspace.branch}-v3`);
  expect(workspaceToMake(after(saved("a"), discarded)).branch).toBe(first.workspace.branch);
});

const IDLE = { isWorking: false, isInLandingQueue: false };
const pushed = { type: "pushed", commit: "commit of a" };

test.for([
  [[], {}, "update discard"],
  [[saved("a")], {}, "apply land commit update drop discard"],
  [[saved("a")], { isWorking: true }, ""],
  [[saved("a")], { isInLandingQueue: true }, "apply commit update drop discard"],
  [[{ ...saved("a"), conflicts: ["a.txt"] }], {}, "update drop discard"],
  [[saved("a"), committed("a")], {}, "apply land push pr update drop discard undoCommit"],
  [[saved("a"), committed("a"), pushed], {}, "apply land pr update drop discard"],
  [[saved("a"), committed("a"), pushed, saved("b")], {}, "apply land commit update drop discard"],
  [[saved("a"), committed("a"), discarded], {}, "restore"],
])("%$: the steps on offer, and a reason for each other", ([facts, surroundings, offered]) => {
  const actions = Object.entries(actionsOf(after(...facts), { ...IDLE, ...surroundings }));

  expect(actions.flatMap(([name, { available }]) => (available ? name : [])).join(" ")).toBe(offered);
  expect(actions.filter(([, { available, reason }]) => available === Boolean(reason))).toEqual([]);
});

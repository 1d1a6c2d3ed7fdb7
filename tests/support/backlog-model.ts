import assert from "node:assert/strict";
import { withEarlier } from "../../src/automation/tasks/graph.ts";
import { isAtWork, newTask, shownState, transition, turnKeyOf } from "../../src/automation/tasks/lifecycle.ts";
import { commitsToKeep, historiesOf, sightingOf, stagedCommits } from "../../src/automation/tasks/staging/places.ts";
import { tasksToStart } from "../../src/automation/tasks/working/choosing.ts";

// A backlog with the real decisions and a model of everything else. A turn makes one edit, a commit holds some edits, and
// a branch is a list of commits. What happens in the world and the task's hearing of it are separate steps, so that a
// crash or a stop can fall between them.

const ERROR = { code: "check_failed", message: "It failed.", remedy: "" };
const editsOn = (branch) => new Set(branch.flatMap(({ edits }) => edits));

export function createBacklogModel(random: () => number) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const tasks = new Map();
  /** By task: its session's edits, and whether a person still waits for a turn. */
  const truth = new Map();
  const turns = new Map();
  const landings = [];
  let count = 0;
  const commitOf = (edits) => ({ id: `c${count++}`, edits });
  let base = [commitOf([])];
  let staging = [...base];
  let isRunning = false;
  let luck = 0.8;

  for (const id of ["a", "b", "c", "d", "e"]) {
    const after = [...tasks.keys()].filter(() => random() < 0.3);
    tasks.set(id, newTask({ id, key: id, after }));
    truth.set(id, { edits: [], owesTurn: true });
  }
  const all = () => [...tasks.values()];
  const having = (...states) => all().filter(({ state }) => states.includes(state.is));
  const landingOf = ({ state }) => landings.find(({ id }) => id === state.landingId);

  function signal(id, ...signals) {
    for (const one of signals) tasks.set(id, transition(tasks.get(id), one) ?? tasks.get(id));
  }

  /** As the queue does, it makes no commit for what the branch has. */
  function landOn(branch, landing) {
    const present = editsOn(branch);
    const unneeded = landing.edits.every((edit) => present.has(edit)) ? `c${count++}` : null;
    if (!unneeded) branch.push({ ...commitOf(landing.edits), replaced: landing.replaced });
    Object.assign(landing, { status: "landed", commit: branch.at(-1).id, unneeded });
  }

  function refuse(landing) {
    landing.status = "failed";
  }

  function repeat(source, fields) {
    landings.push({
      ...source,
      id: `l${count++}`,
      sourceId: source.id,
      rebuildId: null,
      commit: null,
      unneeded: null,
      ...fields,
    });
    return landings.at(-1);
  }

  function survey() {
    const own = staging.filter((commit) => !base.includes(commit));
    const arrivals = new Map(base.flatMap(({ edits }, index) => edits.map((edit) => [edit, index])).reverse());
    const onBase = new Map(base.map(({ id }) => [id, id]));
    for (const landing of landings.filter(({ commit }) => commit)) {
      const { edits } = landing;
      const commit = landing.unneeded ?? landing.commit;
      const copy = base[Math.max(...edits.map((edit) => arrivals.get(edit) ?? Infinity))];
      const isReplaced = edits.every((edit) => copy?.replaced?.includes(edit));
      if (!onBase.has(commit)) onBase.set(commit, isReplaced ? null : copy?.id);
    }
    const branches = { base: "main", onto: "next", staged: new Map(own.map(({ id }, index) => [id, index])), onBase };
    const histories = historiesOf(landings);
    const partly = new Set();
    for (const task of all().filter(({ versions }) => versions.length > 0)) {
      const sighting = sightingOf(task, histories, branches, { now: "", isRunning });
      if (sighting.place === "partly") partly.add(task.id);
      signal(task.id, { type: "seen", sighting });
    }
    return { partly, own, staged: stagedCommits(all(), histories, branches) };
  }

  function restage() {
    for (let rounds = 0; ; rounds++) {
      assert.ok(rounds < 20, "the rebuilds come to an end");
      const { staged, partly, own } = survey();
      const kept = commitsToKeep(all(), staged, partly);
      for (const { landing } of kept) {
        assert.notEqual(tasks.get(landing.sessionId).state.is, "accepted", "a version that was sent back is kept");
      }
      const isClean = own.every(({ id }) => kept.some(({ landing }) => landing.commit === id));
      if (kept.length === staged.length && isClean && staging.includes(base.at(-1))) return verifyRestaged();
      staging = [...base];
      for (const { landing } of kept) {
        const again = repeat(landing, { onto: "next", rebuildId: "rebuild", status: "conflict", error: ERROR });
        if (random() < luck) landOn(staging, again);
      }
    }
  }

  function putBack(task) {
    const landing = landingOf(task);
    if (landing?.status === "queued") landing.status = "canceled";
    signal(task.id, landing?.status === "landed" ? { type: "landed", commit: landing.commit } : { type: "stop" });
  }

  function takeTurn(task) {
    const known = truth.get(task.id);
    if (random() > luck) return pick(["block", "fail"]);
    assert.ok(known.owesTurn, `${task.id} takes a turn twice`);
    known.owesTurn = false;
    known.edits.push(`${task.id}${count++}`);
    return "changed";
  }

  /** A landing takes what its session has beyond the latest of its landings that the branch holds. */
  function enqueue({ id, state }) {
    const { edits } = truth.get(id);
    const earlier = landings.findLast(
      ({ sessionId, commit }) => sessionId === id && staging.some((one) => one.id === commit),
    );
    const fresh = edits.slice(earlier?.upTo ?? 0);
    const status = fresh.length > 0 ? "queued" : "failed";
    landings.push({
      id: state.landingId,
      sessionId: id,
      onto: "next",
      status,
      commit: null,
      edits: fresh,
      upTo: edits.length,
    });
  }

  function advance(task) {
    if (task.state.is === "working") {
      const key = turnKeyOf(task);
      if (!turns.has(key)) return turns.set(key, takeTurn(task));
      return signal(task.id, { type: "began", sessionId: task.id }, { type: turns.get(key), error: ERROR });
    }
    const landing = landingOf(task);
    if (!landing) return enqueue(task);
    if (landing.status === "queued") return random() < luck ? landOn(staging, landing) : refuse(landing);
    signal(task.id, landing.commit ? { type: "landed", commit: landing.commit } : { type: "fail", error: ERROR });
  }

  function startReady() {
    restage();
    for (const task of tasksToStart(all(), { slots: 2 - having("working").length, isPaused: () => false })) {
      const needed = task.after.map((id) => truth.get(id).edits.at(-1));
      assert.ok(
        needed.every((edit) => editsOn(staging).has(edit)),
        `${task.id} starts without the files it comes after`,
      );
      signal(task.id, { type: "start" });
    }
  }

  function accept(ids) {
    if (survey().partly.size > 0) restage();
    const wanted = withEarlier(all(), ids);
    if ([...wanted].some((id) => !["staged", "accepted"].includes(tasks.get(id).state.is))) return;
    const open = survey().staged.filter(({ taskId, isAccepted }) => wanted.has(taskId) && !isAccepted);
    for (const id of new Set(open.map(({ taskId }) => taskId))) {
      const own = open.filter(({ taskId }) => taskId === id).map(({ landing }) => landing);
      // Git finds no copy of an earlier version in the commit that joins it with a later one.
      const replaced = own.slice(0, -1).flatMap(({ edits }) => edits);
      landOn(base, repeat(own.at(-1), { onto: "main", edits: own.flatMap(({ edits }) => edits), replaced }));
    }
  }

  function redo(task, feedback) {
    if (shownState(task).is === "staged" && !feedback) return;
    if (feedback && transition(task, { type: "redo", feedback })) truth.get(task.id).owesTurn = true;
    signal(task.id, { type: "redo", feedback });
  }

  /** What `giga task list` would say is what the branches hold. */
  function verify() {
    survey();
    for (const task of all()) {
      const { edits } = truth.get(task.id);
      const status = shownState(task).is;
      const isOnBase = editsOn(base).has(edits.at(-1));
      const isStaged = edits.some((edit) => editsOn(staging).has(edit) && !editsOn(base).has(edit));
      if (status === "accepted") assert.ok(isOnBase, `${task.id} is accepted, and not on the base`);
      if (status === "staged") assert.ok(isStaged, `${task.id} is staged, and the branch has nothing of its own of it`);
    }
  }

  function verifyRestaged() {
    for (const { id, state } of having("staged", "dropped", "dropping")) {
      const own = truth.get(id).edits.filter((edit) => !editsOn(base).has(edit));
      const present = own.filter((edit) => editsOn(staging).has(edit));
      assert.deepEqual(
        present,
        state.is === "staged" ? own : [],
        `${id} is ${state.is}, with [${present}] of [${own}]`,
      );
    }
  }

  const steps = {
    start() {
      isRunning = true;
      for (const { id } of all()) signal(id, { type: "unblock" });
    },
    schedule: () => isRunning && startReady(),
    work() {
      for (const task of all().filter(isAtWork)) if (isRunning && random() < 0.8) advance(task);
    },
    stop() {
      isRunning = false;
      for (const task of all().filter(isAtWork)) putBack(task);
    },
    crash() {
      isRunning = false;
    },
    accept: () => accept(having("staged").flatMap(({ id }) => (random() < 0.6 ? id : []))),
    drop() {
      survey();
      const task = pick(all());
      if (truth.get(task.id).edits.some((edit) => editsOn(base).has(edit))) return;
      putBack(task);
      signal(task.id, { type: "drop" });
    },
    redo() {
      survey();
      redo(pick(all()), pick([null, "Again"]));
    },
    restage,
    baseMoves: () => base.push(commitOf([`user${count++}`])),
    baseIsReset() {
      base = base.slice(0, Math.max(1, base.length - pick([1, 1, 2])));
    },
    squashMerge() {
      const fresh = [...editsOn(staging)].filter((edit) => !editsOn(base).has(edit));
      if (fresh.length > 0) base.push(commitOf(fresh));
    },
  };

  /** With agents and checks that no longer fail, a person can always get every task onto the base. */
  function finish() {
    luck = 1;
    for (let round = 0; round < 60 && having("accepted").length < tasks.size; round++) {
      steps.start();
      startReady();
      for (const task of having("failed", "dropped")) redo(task, null);
      for (const task of all().filter(isAtWork)) advance(task);
      accept(having("staged").map(({ id }) => id));
      verify();
    }
    const stuck = all().filter(({ state }) => state.is !== "accepted");
    assert.deepEqual(
      stuck.map(({ id, state }) => `${id} is stuck as ${state.is}`),
      [],
    );
    for (const [id, { edits }] of truth)
      assert.ok(
        edits.every((edit) => editsOn(base).has(edit)),
        `${id} lost an edit`,
      );
  }

  return { steps, verify, finish, states: () => all().map(({ state }) => state.is) };
}

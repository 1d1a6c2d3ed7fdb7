import { expect, test } from "vitest";
import { createStore } from "../../../src/automation/store.ts";
import { newTask } from "../../../src/automation/tasks/lifecycle.ts";
import { forgetPullRequests } from "../../../src/automation/tasks/proposing/settling.ts";
import { openTaskStore } from "../../../src/automation/tasks/store.ts";
import { createChanges } from "../../../src/core/changes.ts";
import { PullRecord } from "../../../src/review/pulls/record.ts";
import { createPulls } from "../../../src/review/pulls/service.ts";
import { openPullStore } from "../../../src/review/pulls/store.ts";
import { openRuntimeDatabase } from "../../../src/runtime/db/connection.ts";
import { createRecords } from "../../../src/runtime/records/store.ts";

const openRecords = () => createRecords(openRuntimeDatabase(":memory:"));
const taskOf = (project, id) =>
  newTask({ project, id, key: id, title: id, prompt: id, after: [], settings: {}, source: null, createdAt: "" });

test("a task keeps its place when it changes, and its deletion leaves another project's of that name", () => {
  const records = openRecords();
  for (const project of ["/one", "/two"])
    openTaskStore(records, project).add(["a", "b"].map((id) => taskOf(project, id)));

  openTaskStore(records, "/one").delete("a");
  openTaskStore(records, "/two").signal("a", { type: "drop" });

  const stored = (project) =>
    openTaskStore(records, project)
      .all()
      .map(({ id, state }) => `${id} ${state.is}`);
  expect([stored("/one"), stored("/two")]).toEqual([["b todo"], ["a dropped", "b todo"]]);
});

test("an automation is deleted with its journal", () => {
  const records = openRecords();
  const store = createStore(records);
  const about = { kind: "arena", name: "", project: "/one", status: "failed", error: null, schedule: null, seen: true };
  for (const id of ["auto_a", "auto_b"]) {
    store.save({ ...about, id, done: 0, total: 0, revision: 0, createdAt: "", finishedAt: "" });
    records.note(id, "spec", id);
  }

  store.delete("auto_a");

  expect(store.list({ limit: 10 })).toMatchObject([{ id: "auto_b" }]);
  expect([records.recall("auto_a", "spec"), records.recall("auto_b", "spec")]).toEqual([undefined, "auto_b"]);
});

test("a pull request's record goes with its session or its last task, unless it is followed", () => {
  const records = openRecords();
  const store = openTaskStore(records, "/one");
  store.add([taskOf("/one", "kept")]);
  const samples = {
    ofDeleted: { sessionIds: ["deleted"] },
    ofPresent: { sessionIds: ["present"] },
    followed: { sessionIds: ["deleted"], isFollowed: true },
    ofOldTask: { tasks: ["old"] },
    ofTwoTasks: { tasks: ["old", "kept"] },
  };
  for (const [id, sample] of Object.entries(samples)) {
    const names = { id, key: id, title: id, branch: id, project: "/one", base: "main" };
    openPullStore(records).add(PullRecord.parse({ ...names, heads: [], tasks: [], sessionIds: [], ...sample }));
  }
  const changes = createChanges();
  const sessions = { watch: changes.watch, session: (id) => (id === "present" ? {} : undefined) };
  const pulls = createPulls({ runtime: { records }, sessions });
  const idsIn = (list) => list.map(({ id }) => id);

  changes.tell("deleted");
  expect(idsIn(pulls.list("/one"))).toEqual(["ofPresent", "followed", "ofOldTask", "ofTwoTasks"]);

  forgetPullRequests({ deps: { pulls }, store });
  expect(idsIn(openPullStore(records).all())).toEqual(["ofPresent", "followed", "ofTwoTasks"]);
});

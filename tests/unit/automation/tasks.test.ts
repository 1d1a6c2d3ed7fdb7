import { describe, expect, test } from "vitest";
import { blockedBy, independentParts, requireSound, withEarlier } from "../../../src/automation/tasks/graph.ts";
import { overlay } from "../../../src/automation/tasks/settings.ts";
import { slotsToLend, tasksToStart } from "../../../src/automation/tasks/working/choosing.ts";
import { htmlTaskReport, markdownReport, plainReport } from "../../../src/contracts/task-report.ts";
import { deadlineOf } from "../../../src/core/clock.ts";

/** `"b:a"` is the task b, after a. */
const linked = (...names) =>
  names.map((name) => {
    const [id, ...after] = name.split(":");
    return { id, after };
  });

describe("the order of tasks", () => {
  test("a task is blocked by the nearest cause, and accepted with all that it comes after", () => {
    const tasks = linked("a", "b:a", "c:b", "d:c", "e");

    expect(Object.fromEntries(blockedBy(tasks, ["a", "c"]))).toEqual({ b: "a", c: "a", d: "c" });
    expect([...withEarlier(tasks, ["c"])].sort()).toEqual(["a", "b", "c"]);
  });

  test.for([
    [["a:a"], "a comes after itself"],
    [["x:b", "a:b", "b:c", "c:a"], "because b, c, a come after each other"],
    [["a:gone"], "a comes after gone, and no task has that name"],
  ])("%j is refused", ([names, message]) => {
    expect(() => requireSound(linked(...names))).toThrow(message);
  });

  test("a chain as long as the limit is sound, and one failure blocks all of it", () => {
    const chain = linked("0", ...Array.from({ length: 9999 }, (_, index) => `${index + 1}:${index}`));

    requireSound(chain);
    expect(blockedBy(chain, ["0"]).size).toBe(9999);
  });

  test("no part that lands at once holds a task and one that it comes after", () => {
    const parts = independentParts(linked("a", "b", "c:a", "d", "e", "f"), 3);

    expect(parts.map((part) => part.map(({ id }) => id).join(""))).toEqual(["ab", "cde", "f"]);
  });

  test("ready tasks start in order while there is room, and a landing needs none", () => {
    const states = {
      done: { is: "staged" },
      broken: { is: "failed" },
      landing: { is: "todo", next: { kind: "land" } },
    };
    const tasks = linked("done", "broken", "held:broken", "paused", "one:done", "two", "landing").map((task) => ({
      ...task,
      state: states[task.id] ?? { is: "todo", next: { kind: "turn" } },
    }));

    const chosen = tasksToStart(tasks, { slots: 1, isPaused: ({ id }) => id === "paused" });

    expect(chosen.map(({ id }) => id)).toEqual(["landing", "one"]);
  });
});

test("tasks in their checks lend their slots as far as the copies of the set-up stay small", () => {
  const megabytes = [0, 60, 100, 300];

  expect(megabytes.map((size) => slotsToLend(4, size * 2 ** 20))).toEqual([4, 4, 2, 0]);
  expect(slotsToLend(1, 0)).toBe(0);
});

test("a task for another agent does not get the backlog's model, and its checks come on top", () => {
  const shared = { agent: "codex", model: "big", fixAttempts: 1, checks: ["npm test"] };

  expect(overlay(shared, { agent: "claude", checks: ["npm run lint"] })).toEqual({
    agent: "claude",
    fixAttempts: 1,
    checks: ["npm test", "npm run lint"],
  });
});

test.for([
  ["07:00", new Date(2030, 0, 2, 7)],
  ["23:30", new Date(2030, 0, 1, 23, 30)],
  ["12am", new Date(2030, 0, 2, 0)],
  ["7:15 PM", new Date(2030, 0, 2, 19, 15)],
  ["1.5h", new Date(2030, 0, 1, 23, 30)],
  ["2030-01-05 08:00", new Date(2030, 0, 5, 8)],
  ["25:00", undefined],
  ["7", undefined],
])("at ten in the evening, --until %s is the right time", ([text, time]) => {
  expect(deadlineOf(text, new Date(2030, 0, 1, 22).getTime())).toBe(time?.getTime());
});

test("an agent's words stay text in every form of the report", () => {
  const message = "<script>x</script> | [a](https://example.com) <!channel> @everyone\n# heading";
  const task = { id: "a", status: "failed", error: { code: "agent_failed", message, remedy: "" }, work: null };
  const counts = {
    todo: 0,
    running: 0,
    waiting: 0,
    staged: 0,
    accepted: 0,
    held: 0,
    blocked: 0,
    failed: 1,
    dropped: 0,
  };
  const empty = { held: [], needsYou: [], paused: [], staged: [], accepted: [], rehearsalProblems: [] };
  const report = { ...empty, counts, failed: [task], onto: "giga/next", base: "main" };

  expect(htmlTaskReport(report)).not.toContain("<script>x");
  expect(markdownReport(report)).toContain("\\<script\\>x\\</script\\> \\| \\[a\\](https:\u200b//example.com)");
  expect(markdownReport(report)).not.toMatch(/^# heading|@everyone/m);
  expect(plainReport(report)).not.toMatch(/<!channel>|@everyone/);
});

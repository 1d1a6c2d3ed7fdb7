import { describe, expect, test } from "vitest";
import { newTask, transition } from "../../../src/automation/tasks/lifecycle.ts";
import { importTasks } from "../../../src/automation/tasks/writing/importing.ts";
import { listFileOf, readTaskFile } from "../../../src/automation/tasks/writing/task-file.ts";

/** A backlog in memory. `earlier` are tasks as format 1 stored them: by source, the prompt. */
function backlog(earlier = {}) {
  const tasks = new Map();
  const store = {
    all: () => [...tasks.values()],
    find: (id) => tasks.get(id),
    add(added) {
      for (const task of added) tasks.set(task.id, task);
    },
    signal: (id, signal) => tasks.set(id, transition(tasks.get(id), signal)),
    transaction: (work) => work(),
    backlog: () => ({ forgotten: [] }),
  };
  const old = ([source, prompt], index) => newTask({ id: `old-${index}`, source, prompt, after: [], settings: {} });
  store.add(Object.entries(earlier).map(old));
  async function read(text, name = "TODO.md") {
    const file = listFileOf("/shop", { name, path: `/shop/${name}` });
    const { found, leftOut } = await readTaskFile(file, text, (id) => tasks.has(id));
    const context = { store, deps: { clock: { now: () => 0 } } };
    const result = importTasks(context, found, { file, settings: {}, env: {}, isDryRun: false });
    return { ...result, leftOut: [...leftOut, ...result.leftOut].map(({ message }) => message).join(" ") };
  }
  return { ...store, read };
}

const read = (text, name) => backlog().read(text, name);
const titlesOf = async (text) => (await read(text)).added.map(({ title }) => title);
const orderOf = async (text) => (await read(text)).added.map(({ id, after }) => [id, ...after].join(":")).join(" ");

describe("which are the tasks", () => {
  test.for([
    "- [ ] One\n- [x] Done\n- [ ] Two\n",
    "\uFEFF* [ ] One\r\n* [X] Done\r\n* [ ] Two",
    "1. [ ] One\n2) [ ] Two\n",
    "# Plans\n\nSome words.\n\n- One\n- ~~Gone~~\n- Two\n",
    "-[ ] One\n- [] Two\n",
    "[ ] One\n[ ] Two\n",
    "    - [ ] One\n    - [ ] Two\n",
    "- Soon\n  - [ ] One\n- [x] Done\n  - [ ] Two\n",
    "- [ ] One\n<!--\n- [ ] Hidden\n-->\n\n---\n\n- [ ] Two  \n",
    "- [ ] One\n\n```\n- [ ] Sample\n```\n- [ ] Two\n",
    "- [ ] One\n  ```sh\n  - [ ] Sample\n  # no heading\n  ```\n- [ ] Two\n",
    "- [ ] One\n  ```inline``` code\n  <div>\n- [ ] Two\n",
    "> - [ ] One\n> - [ ] Two\n",
    "| | Task |\n|-|-|\n| [ ] | One |\n| [x] | Old |\n| [ ] | Two |\n",
    "| Title | Status |\n|-|-|\n| One | open |\n| Old | Done |\n| Two | |\n",
    "---\ntags:\n  - plan\n---\n- One\n- Two\n",
    "---\n- [ ] One\n---\n- [ ] Two\n",
    "## Now\n- One\n- Two\n## Done\n- Old\n## Won't do\n### Ever\n- No\n## Later (v2)\n- Not yet\n",
    "- [ ] One\n- [ ] Two\n\nОтложено:\n- [ ] Потом\n",
    "- [ ] One\n- [ ] Two\n- Later\n  - [ ] Not yet\n",
    "## Future-proof the Done button\n- [ ] One\n## Phase 2: Archive\n- [ ] Two\n## Definition of done\n- [ ] Green\n",
    "### Task 1: One\n- [ ] Write a test\n### Task 2: Two\n- [ ] Run it\n### Task 3: Old\n**Status**: Done\n",
    "- [ ] 1. One\n- [ ]* 1.1 Optional\n- [-] 2. Begun\n- [ ] 3. Two\n",
    "## Parser MOSTLY DONE\n- [ ] One\n## Printer NOT DONE\n- [ ] Two\n## Lexer DONE\n- [ ] Old\n",
    "- [ ] One\n- [ ] Two\n## Success Metrics\n- [ ] Fast\n## Acceptance criteria per task\n### Task 1: when\n- Green\n",
    "## Task 1: One\n### Acceptance criteria\n- [ ] Green\n## Task 2: Two\n## Order\n- Slowly\n",
    "## Phase 1\n- [ ] One\n- [ ] Two\n## Phase 2: Release (P4 - OPTIONAL)\n- [ ] Push a tag\n",
  ])("%j holds two", async (text) => {
    expect(await titlesOf(text)).toEqual(["One", "Two"]);
  });

  test("what is indented under an item is its detail", async () => {
    const text =
      "1. [ ] Parse `a` dates (id: dates)\n  - also UTC\n      - [ ] and leap days\n\n  ```\n  id: 7\n  ```\n";

    expect((await read(text)).added).toMatchObject([
      { id: "dates", prompt: "Parse `a` dates\n\n- also UTC\n    - [ ] and leap days\n\n```\nid: 7\n```" },
    ]);
  });

  test("a heading that asks for something is the task, and its bullets are details", async () => {
    const { added } = await read("# API\n## Remove /v1\n- do NOT remove /v1/health\n## Add /v3\nLike /v2.\n");

    expect(added.map(({ title }) => title)).toEqual(["Remove /v1", "Add /v3"]);
    expect(added[0].prompt).toContain("- do NOT remove /v1/health");
  });

  test("a prompt has its own headings and the opening text, and no others", async () => {
    const { added } = await read("# Shop\nUse tabs.\n## web\n- [ ] Add tests\n## api\nIn Go.\n- [ ] Add tests\n");

    expect(added.map(({ prompt }) => prompt.match(/(?<=^> )\S.*/gm))).toEqual([
      ["# Shop", "Use tabs.", "## web"],
      ["# Shop", "Use tabs.", "## api", "In Go."],
    ]);
  });

  test("all that is left out is named", async () => {
    const text = "- [ ] A\n- B\n- [~] C\n\n| x |\n|-|\n| y |\n\nZ\n## Later\n- [ ] D\n## Notes\nE\n```\n- [ ] F\n```\n";

    expect((await read(text)).leftOut).toMatch(
      /boxless.*line 2.*another mark.*line 3.*line 5.*paragraph.*line 9.*Later.*Notes.*line 15/,
    );
  });
});

describe("the order", () => {
  test.for([
    ["## Phase 1\n- [ ] a\n- [ ] b\n## Phase 2\n- [x] x\n## Phase 3\n- [ ] c\n## Bugs\n- [ ] d", "a b c:a:b d"],
    ["- [ ] T001 a\n- [ ] T002 [P] b\n- [ ] T003 [P] [US1] c\n- [ ] T004 d", "a b:a c:a d:b:c"],
    ["- [ ] T001 [P] a\n- [ ] T002 [P] b\n  depends on T1", "a b:a"],
    ["- [ ] 1. a\n- [ ] 2. Parent\n  - [ ] 2.1 b\n  - [ ] 2.2 c\n- [ ] 3. Other\n- [ ] 3.1 d", "a b:a c:b d:c"],
    ["1. [ ] a\n2. [ ] b", "a b"],
    ["1. Prepare\n   - [ ] a\n   - [ ] b\n2. Finish\n   - [ ] c", "a b c:a:b"],
    ["- [ ] a\n- [ ] b\n- [ ] c\n  Dependencies: all previous tasks", "a b c:a:b"],
    ["## T-1: a\nDependencies: none\n## T-2: b\nBlocks: T-3\n## T-3: c\n**Dependencies**: T-1", "a b c:b:a"],
    ["- [x] Set up (id: setup)\n- [ ] b (after: setup)", "b"],
    ["- [ ] a\n- [ ] Log in after 3 tries\n  Needs: a lot of care", "a log-in-after-3-tries"],
  ])("of %j is %s", async ([text, order]) => {
    expect(await orderOf(text)).toBe(order);
  });

  test.for(["(After: Dates)", "(depends on dates)", "[after: `dates`]", "\n  - **Depends on:** Parse dates"])(
    "can be spelled %j",
    async (words) => {
      expect(await orderOf(`- [ ] Parse dates (id: dates)\n- [ ] Sort (id: b) ${words}`)).toBe("dates b:dates");
    },
  );
});

test.for([
  ["TODO.md", "```\n- [ ] One\n```\n", "no list of tasks outside a code fence"],
  ["TODO.md", "- [ ] One\n  ```\n- [ ] Two\n", "fence at line 2 is never closed"],
  ["TODO.md", "## Old endpoints\n- Remove /v1\n- do NOT remove /v1/health\n", "Line 3 could be a task, or a detail"],
  ["TODO.md", "- [ ] T001 a (depends on T009)", "TODO.md:1: it depends on T009"],
  ["TODO.md", "- [ ] a\n  Depends on: datse", "no task has that name"],
  ["TODO.md", "- [ ] a (after: b)\n## Later\n- [ ] b", "which is postponed"],
  ["TODO.md", "## Task 1: a\n## Stack\n- React", "Line 3 could be a task, or a note"],
  ["TODO.md", "## Phase 1\n- Add a\n- Acceptance: it builds", "Line 3 could be a task, or say when"],
  ["TODO.md", "TODO: add folders for\n- data\n- logs", "Line 1 looks like a task"],
  ["TODO.md", "## Success criteria\n- [ ] Fast\n## Baseline\n- 9 timeouts", "Line 4 could be a task, or a note"],
  ["jira.csv", 'Summary,Description\nA,"- one\n- two"\n', "is CSV"],
  ["stdin", 'Issue key;Summary;Description\nA-1;A;"\n- one"\n', "is CSV"],
  ["prd.json", '{"userStories": []}', "may be another tool's. It has no list named “tasks”."],
  ["tasks.json", '{"tasks": [{"id": 1, "title": "A", "dependencies": []}]}', "may be another tool's"],
  ["tasks.yaml", "tasks:\n  - prompt: One\n    permissions: full\n", /tasks\.yaml:3.*permissions/],
])("%s with %j is refused with the cause", async ([name, text, cause]) => {
  await expect(read(text, name)).rejects.toThrow(cause);
});

test("far too many items are refused", async () => {
  await expect(read("- [ ] a\n".repeat(300_000))).rejects.toThrow("300000 tasks");
});

describe("importing again", () => {
  test("items of the same words stay apart, in one file and in two", async () => {
    const { read, all } = backlog();
    await read("## web\n- [ ] Test\n  one\n## api\n- [ ] Test\n  two\n");
    await read("- [ ] Test\n  three\n", "a/TODO.md");
    await read("- [ ] Test\n  three\n", "b/TODO.md");

    const again = await read("## web\n- [x] Test\n  one\n## The api\n- [ ] Test\n  four\n");

    expect([again.added, again.updated]).toEqual([[], ["test-2"]]);
    expect(all().map(({ prompt }) => prompt.split("\n")[2])).toEqual(["one", "four", "three", "three"]);
  });

  test("a dependency that left the file goes, and one that a person added stays", async () => {
    const { read, find, signal } = backlog();
    await read("- [ ] a\n- [ ] b\n- [ ] c (after: a)");
    signal("c", { type: "edit", definition: { after: ["a", "b"] } });

    await read("- [ ] a\n- [ ] b\n- [ ] c");

    expect(find("c").after).toEqual(["b"]);
  });

  test.for([
    [
      "# Plan\n- [ ] T001 **a**\n- [ ] T002 b",
      { "tasks.md 1 T001 **a**": "T001 **a**", "tasks.md 1 T002 b": "T002 b" },
    ],
    ["## x\n- [ ] a\n## y\n- [ ] a", { "tasks.md 1 a": "a", "tasks.md 2 a": "a" }],
    ["- [ ] 1. a\n  - [ ] 1.1 b\n  - [ ] 1.2 c", { "tasks.md 1 1. a": "1. a\n\n- [ ] 1.1 b\n- [ ] 1.2 c" }],
    ["## Fix it\n- a\n- b", { "tasks.md 1 a": "a", "tasks.md 1 b": "b" }],
  ])("%j adds nothing to what format 1 made of it", async ([text, earlier]) => {
    const { read } = backlog(earlier);

    for (const _ of ["first", "second"]) {
      expect(await read(text, "specs/tasks.md")).toMatchObject({ added: [], leftOut: "" });
    }
  });
});

import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addHook } from "../support/remotes.ts";
import { addTasks, statuses } from "../support/tasks.ts";

const LONG_TITLE = "feat: quote every field that holds a comma, a quotation mark or a line break";

test("hooks in the sandbox format a task's files, and what they refuse goes back to its agent", async ({
  giga,
  repo,
  world,
}) => {
  // One formatter stages its edits, as lint-staged does. The other leaves them and fails, as pre-commit's do.
  const hook = `for file in $(git diff --cached --name-only); do
    if grep -q messy $file; then sed -i s/messy/tidy/ $file; git add $file; fi
    if grep -q untrimmed $file; then sed -i s/untrimmed/trimmed/ $file; exit 1; fi
    if grep -q debugger $file; then echo "no debugger in $file"; exit 1; fi
  done`;
  addHook(world, "pre-commit", hook);
  addHook(world, "commit-msg", `head -1 "$1" | grep -q '^feat: ' || { echo 'begin with feat:'; exit 1; }`);
  const own = "feat: add it\n\nWith a reason.\n\nRefs: 7";
  const commit = `git add -A; git commit -qn -m 'feat: add it' -m 'With a reason.' -m 'Refs: 7'`;
  const mend = `echo untrimmed > b; git add -A; git commit -qnm 'feat: mend it'`;
  await addTasks(world, {
    own: `echo messy > a; ${commit}`,
    mended: `echo debugger > b\n@later ${mend}`,
    mute: "touch c",
  });
  await giga.json(["task", "add", `${LONG_TITLE}\n@sneak touch d\n@say I quoted them.`, "--id", "long"]);

  const night = await giga.failing.json(["task", "start", "--agent", "test", "--fix-attempts", "1", "--check", "true"]);

  expect(statuses(night)).toEqual({ own: "staged", mended: "staged", mute: "failed", long: "staged" });
  expect(night.items[2].error.message).toBe("A commit hook refused its message:\nbegin with feat:");
  expect(night.items.map(({ work }) => work.repairs)).toEqual([0, 1, 1, 0]);
  expect((await giga.exec(["task", "diff", "own"])).stdout).toContain("+tidy");

  await giga.json(["task", "edit", "mute", "--title", "feat: add c"]);
  await giga.json(["task", "edit", "mended", "--title", "feat: add b"]);
  await giga.json(["task", "redo", "mute"]);
  expect(repo.git("log", "--format=%s", "giga/next")).toContain("feat: add b");
  await giga.json(["task", "accept"]);

  const messages = ["a", "b", "c", "d"].map((file) => repo.git("log", "--format=%B", "main", "--", file));
  expect(messages).toEqual([own, "feat: add b", "feat: add c", `${LONG_TITLE}\n\nI quoted them.`]);
  expect([repo.read("a"), repo.read("b")]).toEqual(["tidy\n", "trimmed\n"]);
});

import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

const NOT_BOTH = 'if test -f left.txt && test -f right.txt; then echo "left and right clash"; exit 1; fi';

test("one command lands what passes, in order, and says what each of the others collides with", async ({
  giga,
  repo,
}) => {
  const edits = ["echo a > left.txt", "echo b > right.txt", "echo A > notes.md", "echo B > notes.md", "echo e > e.txt"];
  const runs = await Promise.all(edits.map((edit) => giga.run("test", `@sneak ${edit}`, "--check", NOT_BOTH)));
  const [left, right, first, second, last] = runs.map(({ sessionId }) => sessionId);
  repo.write("mine.txt", "uncommitted");

  const { items, exit } = await giga.failing.json(["land", left, right, first, second, last]);

  expect([exit, ...items.map(({ status }) => status)]).toEqual([1, "landed", "failed", "landed", "conflict", "landed"]);
  expect(items[1]).toMatchObject({
    collidesWith: [{ sessionId: left }],
    checks: [{ output: "left and right clash\n" }],
  });
  expect(items[3]).toMatchObject({ collidesWith: [{ sessionId: first }], conflicts: ["notes.md"] });
  expect(repo.git("log", "--format=%H", "-3").split("\n")).toEqual([4, 2, 0].map((index) => items[index].commit));
  expect(repo.git("rev-parse", "main^{tree}")).toBe(items[4].checkedTree);
  expect([repo.read("notes.md"), repo.git("status", "--short")]).toEqual(["A\n", "?? mine.txt"]);
  expect((await giga.json(["session", "show", left])).changeState).toBe("landed");
  expect((await giga.exec(["landing", "show", right])).stdout).toContain("│ left and right clash");
  expect(runs.map(({ id }) => id)).toContain((await giga.json(["show"])).id);
});

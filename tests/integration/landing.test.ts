import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { sessionsFor } from "../support/landing.ts";

const NOT_BOTH = 'if test -f left.txt && test -f right.txt; then echo "left and right clash"; exit 1; fi';

test("one command lands what passes, in order, and says what each of the others collides with", async ({
  giga,
  repo,
}) => {
  const edits = [
    "echo a > left.txt",
    "echo b > right.txt",
    "sed -i s/one/A/ notes.md",
    "sed -i s/one/B/ notes.md",
    "sed -i s/seven/E/ notes.md",
  ];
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
  expect(repo.read("notes.md")).toMatch(/^A\n.*\nE\n$/s);
  expect(repo.git("status", "--short")).toBe("?? mine.txt");
  expect((await giga.json(["session", "show", left])).changeState).toBe("landed");
  expect((await giga.exec(["landing", "show", right])).stdout).toContain("│ left and right clash");
  expect(runs.map(({ id }) => id)).toContain((await giga.json(["show"])).id);
  expect((await giga.json(["session", "list"])).items).toHaveLength(5);
});

test("a reviewed change that its agent repairs waits for a second look at what differs", async ({
  giga,
  repo,
  world,
}) => {
  const [id] = await sessionsFor(world, ["echo mine > notes.md; echo a > a.txt\n@later echo both > notes.md"]);
  await giga.exec(["diff", id]);
  repo.commit({ "notes.md": "theirs\n" });

  const held = await giga.failing.json(["land", id, "--check", "true", "--fix-attempts", "1"]);

  expect([held.exit, held.items[0].status, repo.read("notes.md")]).toEqual([50, "needs-review", "theirs\n"]);
  expect((await giga.failing.json(["land", id, "--check", "true"])).error.code).toBe("stale_review");
  expect((await giga.json(["diff", id])).files).toMatchObject([
    { path: "notes.md", patch: expect.stringContaining("-theirs\n+both") },
  ]);
  const { items } = await giga.json(["land", id, "--check", "true"]);
  expect(items).toMatchObject([{ id: held.items[0].id, status: "landed", repairs: 1, reviewed: true }]);
  expect([repo.read("notes.md"), repo.read("a.txt")]).toEqual(["both\n", "a\n"]);

  await giga.exec(["discard", id, "--yes"]);
  const file = join(world.root, "receipt.json");
  await giga.exec(["receipt", "export", id, "--output", file]);
  expect((await giga.json(["receipt", "verify", file, "--commit", "main"])).warnings).toEqual([]);
  const entries = JSON.parse(readFileSync(file, "utf8")).entries.map(({ entry }) => entry);
  expect(entries.find(({ kind }) => kind === "change").files).toHaveLength(2);
  expect(entries.find(({ kind }) => kind === "landing")).toMatchObject({
    commit: items[0].commit,
    checked: { tree: repo.git("rev-parse", "main^{tree}"), checks: ["true"] },
  });
});

import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

const replace = (from, to) => `@sneak sed s/${from}/${to}/ notes.md > next && mv next notes.md`;

test("apply merges into a checkout that is dirty and has moved on, and leaves the index alone", async ({
  giga,
  repo,
}) => {
  await giga.run("test", replace("four", "FOUR"));
  repo.commit({ "notes.md": repo.read("notes.md").replace("one", "ONE") });
  repo.write("notes.md", repo.read("notes.md").replace("seven", "SEVEN"));
  repo.write("staged.txt", "x");
  repo.git("add", "staged.txt");

  await giga.json(["apply"]);

  expect(repo.read("notes.md")).toBe("ONE\ntwo\nthree\nFOUR\nfive\nsix\nSEVEN\n");
  expect(repo.git("status", "--porcelain")).toBe(" M notes.md\nA  staged.txt");
});

test("a conflict changes nothing and names the files", async ({ giga, repo }) => {
  await giga.run("test", `${replace("four", "theirs")}\n@sneak echo x > other.txt`);
  const mine = repo.read("notes.md").replace("four", "mine");
  repo.write("notes.md", mine);

  const refused = await giga.failing.json(["apply"]);

  expect([refused.exit, refused.error.code]).toEqual([50, "merge_conflict"]);
  expect(refused.error.message).toContain("notes.md");
  expect([repo.read("notes.md"), repo.has("other.txt")]).toEqual([mine, false]);
  expect((await giga.json(["apply", "--", "other.txt"])).files).toMatchObject([{ path: "other.txt" }]);
  expect((await giga.json(["diff"])).files).toMatchObject([{ path: "notes.md" }]);
});

test("an ignored file of the user's is never overwritten", async ({ giga, repo }) => {
  await giga.run("test", "@sneak echo theirs > local.cfg");
  repo.write(".git/info/exclude", "local.cfg\n");
  repo.write("local.cfg", "mine");
  await giga.run("test", "@sneak git add --force local.cfg", "--continue");

  expect((await giga.failing.json(["apply"])).error.message).toContain("ignored files: local.cfg");
  expect(repo.read("local.cfg")).toBe("mine");
});

test("applying twice does nothing, and a follow-up brings only what is new", async ({ giga, repo }) => {
  await giga.run("test", "@sneak echo a > a.txt");
  await giga.json(["apply"]);
  repo.write("a.txt", "edited since\n");

  expect((await giga.json(["apply"])).applied).toBe(false);
  await giga.run("test", "@sneak echo b > b.txt", "--continue");
  expect((await giga.json(["apply"])).files).toMatchObject([{ path: "b.txt" }]);
  expect(repo.read("a.txt")).toBe("edited since\n");
  expect((await giga.json(["diff", "--all"])).files).toHaveLength(2);
  expect((await giga.json(["diff", "--turn"])).files).toMatchObject([{ path: "b.txt" }]);
});

test("content that changed after it was shown, or that differs from --expect, is refused", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.run("test", "@sneak echo a > a.txt");
  const { digest } = await giga.json(["diff"]);
  world.worktreeOf(run).write("a.txt", "swapped\n");

  for (const flags of [[], ["--yes"], ["--expect", digest], ["--expect", ""]]) {
    const refused = await giga.failing.json(["apply", ...flags]);
    expect([refused.exit, refused.error.code]).toEqual([50, "stale_review"]);
  }
  expect(repo.has("a.txt")).toBe(false);
  await giga.json(["apply", "--expect", (await giga.json(["diff"])).digest.slice(0, 12)]);
  expect(repo.read("a.txt")).toBe("swapped\n");
});

test("undo takes an apply back and keeps later edits", async ({ giga, repo }) => {
  await giga.run("test", `${replace("one", "ONE")}\n@sneak echo a > a.txt`);
  await giga.json(["apply"]);
  repo.write("notes.md", repo.read("notes.md").replace("seven", "SEVEN"));

  await giga.json(["apply", "--undo"]);

  expect([repo.read("notes.md"), repo.has("a.txt")]).toEqual(["one\ntwo\nthree\nfour\nfive\nsix\nSEVEN\n", false]);
  expect((await giga.json(["diff"])).files).toHaveLength(2);
});

test("apply asks which session when several have changes, and waits for one that is at work", async ({ giga }) => {
  await giga.run("test", "@sneak echo a > a.txt");
  await giga.run("test", "@sneak echo b > b.txt");
  const busy = await giga.detach("test", "@hang", "--continue");

  expect((await giga.failing.json(["apply"])).error.code).toBe("ambiguous_id");
  expect((await giga.failing.json(["apply", busy.id])).error.code).toBe("session_busy");
});

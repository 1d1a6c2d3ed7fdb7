import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

test("rewind takes files and conversation back, saves what it drops, and can go forward again", async ({
  giga,
  repo,
  world,
}) => {
  const first = await giga.run("claude", "apple\n@shell echo 1 > a.txt", "--permissions", "full");
  const second = await giga.run("claude", "banana\n@shell echo 2 > a.txt; echo b > b.txt", "--continue");
  const worktree = world.worktreeOf(first);
  worktree.write("by-hand.txt", "mine");

  const { ref, runIds } = await giga.json(["rewind", first.id, "--yes"]);

  expect([runIds, worktree.read("a.txt"), worktree.has("b.txt"), repo.git("show", `${ref}:by-hand.txt`)]).toEqual([
    [second.id],
    "1\n",
    false,
    "mine",
  ]);
  const { text } = await giga
    .run("claude", "go on", "--continue")
    .then(() => giga.run("claude", "@recall", "--continue"));
  expect([text.includes("apple"), text.includes("banana")]).toEqual([true, false]);
  await giga.json(["rewind", second.id, "--yes"]);
  expect(worktree.read("b.txt")).toBe("b\n");
  await giga.json(["rewind", "--yes"]);
  await giga.json(["rewind", "--yes"]);
  expect((await giga.json(["diff"])).files).toEqual([]);
});

test("in the checkout, rewind keeps the user's later edits, and is refused when another session shares it", async ({
  giga,
  repo,
}) => {
  await giga.run("test", "@sneak echo a > a.txt", "--in-place");
  repo.write("mine.txt", "mine");
  await giga.json(["rewind", "--yes"]);
  expect([repo.has("a.txt"), repo.has("mine.txt")]).toEqual([false, true]);

  await giga.run("test", "@sneak echo b > b.txt", "--in-place");

  expect([(await giga.failing.json(["rewind", "--yes"])).exit, repo.has("b.txt")]).toEqual([50, true]);
});

test("a session takes in its base branch, and a branch with commits records the merge", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.run("test", "@sneak sed -i s/one/ONE/ notes.md");
  repo.commit({ "notes.md": repo.read("notes.md").replace("seven", "SEVEN") });

  expect((await giga.json(["session", "update"])).updated).toBe(true);
  expect(world.worktreeOf(run).git("status", "--porcelain")).toBe(" M notes.md");
  expect((await giga.json(["diff"])).files).toMatchObject([{ added: 1, removed: 1 }]);
  await giga.json(["commit", "--yes"]);
  repo.commit({ "more.txt": "x" });
  await giga.json(["session", "update"]);
  await giga.json(["diff"]);
  await giga.json(["commit", "--yes"]);

  expect([repo.git("merge-base", "main", run.branch), repo.git("diff", "--name-only", "main", run.branch)]).toEqual([
    repo.git("rev-parse", "main"),
    "notes.md",
  ]);
  expect((await giga.json(["session", "update"])).updated).toBe(false);
});

test("a conflict with the base changes nothing, unless it is handed to the agent", async ({ giga, repo, world }) => {
  const run = await giga.run("test", "@sneak sed -i s/one/ours/ notes.md");
  repo.commit({ "notes.md": repo.read("notes.md").replace("one", "theirs") });

  expect((await giga.failing.json(["session", "update"])).error.message).toContain("notes.md");
  expect(world.worktreeOf(run).read("notes.md")).not.toContain("theirs");
  const { run: resolving } = await giga.json(["session", "update", "--resolve"]);

  expect((await giga.wait(resolving)).prompt).toContain("- notes.md");
  expect(world.worktreeOf(run).read("notes.md")).toMatch(/<{7}.*\nours\n={7}\ntheirs/);
});

test("a replay starts from the run's own files, and the two are compared", async ({ giga, world }) => {
  await giga.run("test", "@sneak echo 1 > a.txt");
  const original = await giga.run("test", "@sneak echo $GIGALOOM_SESSION >> a.txt", "--continue");
  await giga.run("test", "@sneak echo later > c.txt", "--continue");

  expect((await giga.failing.json(["replay", original.id, "--agent", "nobody"])).exit).toBe(2);
  const again = await giga.json(["replay", original.id]);

  expect([world.worktreeOf(again).read("a.txt"), world.worktreeOf(again).has("c.txt")]).toEqual([
    `1\n${again.sessionId}\n`,
    false,
  ]);
  expect((await giga.json(["replay", original.id, "--compare", again.id])).differences).toMatchObject([
    { path: "a.txt", added: 1, removed: 1 },
  ]);
  expect((await giga.json(["session", "list"])).items).toHaveLength(2);
});

test("a rate limit offers a handoff, which keeps the worktree and the conversation", async ({ giga, world }) => {
  const limited = await giga.failing.run("codex", "the password is plum\n@fail 429");
  expect(limited.error.remedy).toContain("giga handoff");

  const next = await giga.json(["handoff", "--agent", "claude"]);

  expect(next).toMatchObject({ status: "succeeded", agent: "claude", workspace: limited.workspace });
  expect(JSON.stringify(world.model.requests.at(-1))).toContain("the password is plum");
});

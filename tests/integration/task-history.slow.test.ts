import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addHook } from "../support/remotes.ts";
import { addTasks, filesOn, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";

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

test("a night leaves nothing behind, and what it gave up can still be redone", async ({ giga, repo, world }) => {
  const running = join(world.root, "running");
  mkdirSync(running);
  repo.commit({
    ".gitignore": "cache\n",
    ".giga/config.toml": `setup = "touch ${running}/$GIGALOOM_SESSION"
      teardown = "rm ${running}/$GIGALOOM_SESSION; test ! -e stubborn || { echo it hangs on; exit 3; }"
      checks = ["touch junit.xml out.log cache"]`,
  });
  await giga.json(["project", "trust", "--yes"]);
  repo.write(
    ".git/list.md",
    "- [ ] Add a (id: a)\n  @sneak touch a; git add a; git commit -qm 'Own words'; touch junit.xml\n",
  );
  const importList = () => giga.json(["task", "import", ".git/list.md"]);
  await importList();
  await addTasks(world, { b: "touch stubborn" });
  const refs = () => repo.git("for-each-ref", "--format=%(refname)").split("\n");
  const worktrees = () => readdirSync(join(world.data, "worktrees", "repo"));

  const [a, b] = (await giga.json(["task", "start", ...TEST_AGENT_FLAGS])).items;
  expect(filesOn(world, "giga/next")).toEqual([".giga/config.toml", ".gitignore", "a", "notes.md", "stubborn"]);
  expect((await giga.exec(["task", "report"])).stdout.match(/junit\.xml, out\.log/g)).toHaveLength(1);
  expect((await giga.notices(b.sessionId)).filter((code) => /products|ignored/.test(code))).toEqual(
    Array(2).fill("check_products"),
  );

  const dropped = await giga.json(["task", "drop", "b"]);
  expect(dropped.items[0].leftBehind.message).toMatch(/teardown command exited with 3\.\nit hangs on/);
  await giga.json(["task", "accept"]);
  const kept = [a, b].map(({ sessionId }) => `refs/gigaloom/${sessionId}/put-away`).sort();
  expect(refs()).toEqual([...kept, expect.stringMatching(/^refs\/gigaloom\/tasks\//), "refs/heads/main"]);
  expect([worktrees(), readdirSync(running)]).toEqual([[], []]);

  repo.git("reset", "--quiet", "--hard", "HEAD~1");
  repo.git("reflog", "expire", "--expire=now", "--all");
  repo.git("gc", "--quiet", "--prune=now");
  expect((await giga.exec(["task", "diff", "b"])).stdout).toContain("stubborn");
  expect(statuses(await giga.json(["task", "start", ...TEST_AGENT_FLAGS]))).toEqual({ a: "staged", b: "dropped" });
  await giga.json(["task", "accept"]);
  expect(repo.git("log", "-1", "--format=%s", "--name-only")).toBe("Own words\n\na");

  expect((await giga.json(["clean", "--yes"])).leftAlone).toEqual([{ reason: "recent", names: ["a", "b"] }]);
  const cleaned = await giga.json(["clean", "--older-than", "0", "--yes"]);
  expect(cleaned.others).toMatchObject(Array(2).fill({ kind: "task", problem: null }));
  expect([refs(), (await giga.json(["landing", "list"])).items]).toEqual([["refs/heads/main"], []]);
  expect(await importList()).toMatchObject({ items: [], leftOut: [expect.stringContaining("cleaned up: a")] });
});

test("teardown needs trust, stays in the sandbox, and is finished after a crash", async ({ giga, repo, world }) => {
  const [reached, open] = ["reached", "open"].map((name) => join(world.root, name));
  const configure = (teardown) => repo.write(".giga/config.toml", `setup = "true"\nteardown = '${teardown}'`);
  configure(
    `echo inside $GIGALOOM_SANDBOX; test -n "$GIGALOOM_SANDBOX" && exit 1; echo >> ${reached}; until test -e ${open}; do sleep 0.05; done`,
  );
  await giga.json(["project", "trust", "--yes"]);
  const start = (permissions) => giga.run("test", "@sneak touch work", "--permissions", permissions);
  const [confined, free, late] = await Promise.all(["sandbox", "full", "full"].map(start));
  const discard = ({ sessionId }) => ["discard", sessionId, "--yes"];

  const failed = await giga.json(discard(confined));
  expect([failed.teardownFailure.message, repo.git("show", `${failed.ref}:work`)]).toEqual([
    expect.stringMatching(/inside 1$/),
    "",
  ]);

  const cutShort = giga.start(discard(free));
  await expect.poll(() => existsSync(reached), { timeout: 60_000 }).toBe(true);
  await giga.kill();
  writeFileSync(open, "");
  await cutShort.done;
  await giga.api();
  expect([readFileSync(reached, "utf8"), existsSync(free.workspace)]).toEqual(["\n\n", false]);

  configure("echo changed");
  expect((await giga.json(discard(late))).teardownFailure.message).toContain("wait for trust");
});

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { counter, sessionsFor, statusesOf } from "../support/landing.ts";
import { addHook, addRemote } from "../support/remotes.ts";
import { createRepository } from "../support/repository.ts";
import { GIGA } from "../support/world.ts";

const PASS = ["--check", "true"];

/** A check that waits until the test lets it end. */
function gate({ root }) {
  const reached = join(root, "reached");
  const opened = join(root, "opened");
  return {
    command: `touch ${reached}; until test -e ${opened}; do sleep 0.05; done`,
    reached: () => expect.poll(() => existsSync(reached)).toBe(true),
    open: () => writeFileSync(opened, ""),
  };
}

test("Codex gets a conflict and a failed check back on the new base, and both then land", async ({ giga, repo }) => {
  const check = "if grep -q old_name uses.txt && ! grep -q old_name lib.txt; then echo old_name is gone; exit 1; fi";
  repo.commit({ "lib.txt": "old_name\n", "uses.txt": "" });
  const prompts = [
    "@shell echo mine > notes.md\n@later grep -q '^<<<<<<<' notes.md && echo both > notes.md",
    "@shell echo old_name > uses.txt\n@later cp lib.txt uses.txt",
  ];
  const flags = ["--permissions", "full", "--check", check];
  const runs = await Promise.all(prompts.map((prompt) => giga.run("codex", prompt, ...flags)));
  repo.commit({ "notes.md": "theirs\n", "lib.txt": "new_name\n" });

  const { items } = await giga.json(["land", ...runs.map(({ id }) => id), "--fix-attempts", "1"]);

  expect(items).toMatchObject(Array(2).fill({ status: "landed", repairs: 1, reviewed: false }));
  expect([repo.read("notes.md"), repo.read("uses.txt")]).toEqual(["both\n", "new_name\n"]);
  const [conflict, failure] = await Promise.all(items.map(({ repairRunId }) => giga.json(["show", repairRunId])));
  expect([conflict.agent, conflict.prompt]).toEqual(["codex", expect.stringContaining("- notes.md")]);
  expect([failure.agent, failure.prompt]).toEqual(["codex", expect.stringContaining("> old_name is gone")]);
});

test("an agent that cannot repair uses up its attempts, and markers never land", async ({ giga, repo, world }) => {
  const ids = await sessionsFor(world, ["echo mine > notes.md", "touch bad"]);
  repo.commit({ "notes.md": "theirs\n" });

  const { items } = await giga.failing.json(["land", ...ids, "--check", "test ! -e bad", "--fix-attempts", "2"]);

  expect(items).toMatchObject([
    { status: "conflict", repairs: 2, error: { message: expect.stringContaining("left conflict markers") } },
    { status: "failed", repairs: 2 },
  ]);
  expect(repo.git("log", "--oneline").split("\n")).toHaveLength(2);
});

test("bad input is refused whole, with the cause, and nothing is queued", async ({ giga, repo, world }) => {
  const [good, discarded, landed, idle] = await sessionsFor(world, ["touch a", "touch b", "touch c", "true"]);
  await giga.exec(["discard", discarded, "--yes"]);
  await giga.exec(["land", landed, ...PASS]);
  const busy = await giga.detach("test", "@say working\n@hang");
  await giga.nextEvent(busy, ({ type }) => type === "message.delta");
  const elsewhere = createRepository(join(world.root, "other"), world.env, { "x.txt": "x" });
  const foreign = await giga.json(["run", "@sneak touch d", "--agent", "test"], { cwd: elsewhere.path });
  const { branch } = await giga.json(["show", idle]);
  const tips = repo.git("for-each-ref", "refs/heads");

  for (const [args, words] of [
    [["ses_nosuch"], "No run or session"],
    [[discarded], "was discarded"],
    [[busy.sessionId], "has a run that is running"],
    [[landed], "has already landed on main"],
    [[idle], "has changed nothing"],
    [[foreign.id], "belongs to"],
    [[good], "named twice"],
    [["--onto", "a..b"], "cannot be a branch's name"],
    [["--onto", ""], "cannot be a branch's name"],
    [["--onto=-f"], "cannot be a branch's name"],
    [["--onto", "main/sub"], "beside the branch main"],
    [["--onto", branch], "in a session's worktree"],
    [["--onto", "new", "--push"], "has no remote"],
    [["--batch", "17"], "16"],
    [["--expect", "0123456789ab"], "not the one that was expected"],
  ]) {
    const { error } = await giga.failing.json(["land", good, ...args, ...PASS]);
    expect(error.message).toContain(words);
  }
  expect((await giga.failing.json(["land", good])).error.message).toContain("has a check");
  expect(repo.git("for-each-ref", "refs/heads")).toBe(tips);
  repo.git("-c", "sequence.editor=sed -i s/^pick/edit/", "rebase", "--interactive", "HEAD~");
  expect((await giga.failing.json(["land", good, ...PASS])).error.message).toContain("A rebase of main is in progress");
  repo.git("rebase", "--abort");

  const own = await giga.run("test", `@sneak touch e; ${process.execPath} ${GIGA} --json land --yes > answer; :`);
  expect(JSON.parse(world.worktreeOf(own).read("answer")).error.code).toBe("forbidden");
  expect((await giga.json(["landing", "list"])).items).toHaveLength(1);
  expect((await giga.exec(["land", good, "--yes"])).stdout).toContain("not checked");
});

test("uncommitted work that is in the way blocks only that change, which later needs no second check", async ({
  giga,
  repo,
  world,
}) => {
  const checks = counter(world, "checks");
  const ids = await sessionsFor(world, ["sed -i s/one/agent/ notes.md", "echo b > b.txt"]);
  repo.write("notes.md", "mine\n");
  repo.write("staged.txt", "staged\n");
  repo.git("add", "staged.txt");

  const blocked = await giga.failing.json(["land", ids[0], "--check", checks.command]);

  expect([blocked.exit, blocked.items[0].status, repo.read("notes.md")]).toEqual([50, "blocked", "mine\n"]);
  expect(blocked.items[0].error.message).toContain("notes.md");
  repo.git("checkout", "notes.md");
  await giga.exec(["land", ids[0], "--check", checks.command]);
  expect([checks.count(), repo.git("status", "--short")]).toEqual([1, "A  staged.txt"]);

  await giga.run("test", "@sneak echo c > c.txt", "--session", ids[0]);
  repo.write("c.txt", "untracked\n");
  expect(statusesOf(await giga.failing.json(["land", ...ids, ...PASS]))).toEqual(["blocked", "landed"]);
  expect(repo.read("c.txt")).toBe("untracked\n");
});

test("a branch that moves is checked again, and a cancel takes one change out", async ({ giga, repo, world }) => {
  const check = gate(world);
  const ids = await sessionsFor(world, ["touch a", "touch b"]);
  const { items } = await giga.json(["land", ...ids, "--detach", "--check", check.command]);
  await check.reached();

  await giga.exec(["landing", "cancel", ids[0]]);
  repo.commit({ "by-hand": "" });
  check.open();
  const ended = await giga.failing.json(["landing", "wait", ...items.map(({ id }) => id)]);

  expect([ended.exit, ...statusesOf(ended)]).toEqual([50, "canceled", "landed"]);
  expect(repo.git("ls-tree", "--name-only", ended.items[1].checkedTree)).toBe("b\nby-hand\nnotes.md");
  expect(repo.git("rev-parse", "main^{tree}")).toBe(ended.items[1].checkedTree);
  expect((await giga.failing.json(["landing", "cancel", ids[1]])).error.remedy).toContain("git revert");
});

test("a flake lands and is reported, and a failing branch is told once and blames nobody", async ({
  giga,
  repo,
  world,
}) => {
  const { command, file } = counter(world, "checks");
  const [flaky, a, b, fix] = await sessionsFor(world, ["touch f", "touch a", "touch b", "touch mended"]);
  const once = await giga.json(["land", flaky, "--check", `${command}; test $(wc -l < ${file}) -gt 1`]);
  expect(once.items).toMatchObject([{ status: "landed", flaky: true }]);

  const { code, stdout } = await giga.failing.exec(["land", a, b, "--check", "test -e mended"]);

  expect([code, stdout.match(/none of them mends it/g).length, stdout.match(/^blocked/gm).length]).toEqual([1, 1, 2]);
  await giga.exec(["land", a, b, fix, "--check", "test -e mended"]);
  expect(repo.has("a")).toBe(true);
});

test("set-up runs again only when its inputs change, and no file of one batch helps the next", async ({
  giga,
  repo,
  world,
}) => {
  const setups = counter(world, "setups");
  const check = "test -e deps/made && test ! -e deps/stale && test ! -e junk && touch deps/stale junk";
  repo.commit({
    ".gitignore": "deps\n",
    ".giga/config.toml": `setup = "mkdir -p deps; touch deps/made; ${setups.command}"\n`,
  });
  await giga.exec(["project", "trust", "--yes"]);
  const ids = await sessionsFor(world, ["touch a", "touch b", "mkdir app; echo {} > app/package.json", "touch d"]);
  const before = setups.count();

  const { items } = await giga.json(["land", ...ids, "--batch", "1", "--check", check, "--onto", "staging"]);

  expect([setups.count() - before, items.some(({ flaky }) => flaky)]).toEqual([2, false]);
  expect(repo.git("diff", "--name-only", "main", "staging")).toBe("a\napp/package.json\nb\nd");
  const { sessionId } = await giga.json(["show", items[0].checkRunId]);
  expect((await giga.failing.json(["run", "hello", "--session", sessionId])).error.message).toContain("landing queue");
});

test("what a check leaves in a submodule, or where git does not look, is gone by the next batch", async ({
  giga,
  repo,
  world,
}) => {
  const library = createRepository(join(world.root, "library"), world.env, { "lib.txt": "sound\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.path, "lib");
  repo.commit({ "src/first": "" });
  const strays = ["lib/stray", "src/.git", "$(printf 'caf\\351')"];
  const isClean = [...strays.map((path) => `test ! -e ${path}`), "grep -qx sound lib/lib.txt"].join(" && ");
  const check = `${isClean} && touch ${strays.join(" ")} && if test -e b; then echo spoiled > lib/lib.txt; fi`;
  const ids = await sessionsFor(world, ["touch a", "touch b", "touch c"]);

  const { items } = await giga.json(["land", ...ids, "--batch", "1", "--check", check, "--onto", "staging"]);

  expect(items.map(({ status, flaky }) => [status, flaky])).toEqual(Array(3).fill(["landed", false]));
});

test("commits get the user's identity, hooks and signature", async ({ giga, repo, world }) => {
  const signer = join(world.root, "signer");
  const signature = "-----BEGIN PGP SIGNATURE-----\n\nmade up\n-----END PGP SIGNATURE-----";
  const script = `#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\necho "${signature}"\n`;
  writeFileSync(signer, script, { mode: 0o755 });
  repo.git("config", "gpg.program", signer);
  repo.git("config", "commit.gpgSign", "true");
  addHook(world, "pre-commit", "if git diff --cached --name-only | grep banned; then exit 1; fi");
  addHook(world, "commit-msg", 'printf "\\nTicket: 7\\n" >> "$1"');
  const ids = await sessionsFor(world, ["touch a", "touch banned", "touch c"]);

  const landed = await giga.failing.json(["land", ...ids, ...PASS]);

  expect(statusesOf(landed)).toEqual(["landed", "failed", "landed"]);
  expect(landed.items[1].error.message).toMatch(/hook refused it:\nbanned/);
  expect(repo.git("cat-file", "commit", "main")).toMatch(/author Test <test@example.com>.*gpgsig.*Ticket: 7$/s);
  expect(repo.has("banned")).toBe(false);
});

test("with one sandboxed session in a batch, its checks and commit hooks run in the sandbox", async ({
  giga,
  repo,
  world,
}) => {
  const outside = join(world.repo.path, "escaped");
  const attempt = `touch ${outside} 2>/dev/null; test -n "$GIGALOOM_SANDBOX"`;
  addHook(world, "pre-commit", attempt);
  addHook(world, "commit-msg", 'printf "\\nHooked: yes\\n" >> "$1"');
  const free = await sessionsFor(world, ["touch a"], "--permissions", "full");
  const confined = await sessionsFor(world, ["touch b", "touch c"], "--permissions", "sandbox");

  await giga.exec(["land", ...free, confined[0], "--check", attempt]);
  await giga.exec(["land", confined[1], "--check", `${attempt} && test -e b && git diff --quiet HEAD`]);

  expect(existsSync(outside)).toBe(false);
  expect(repo.git("log", "-3", "--format=%b", "--name-only").split(/\n+/)).toEqual(
    ["c", "b", "a"].flatMap((name) => ["Hooked: yes", name]),
  );
});

test("--push sends the branch, and a rejected push leaves both sides as they are", async ({ giga, repo, world }) => {
  const origin = addRemote(world);
  const ids = await sessionsFor(world, ["touch a", "touch b"]);
  expect((await giga.json(["land", ids[0], "--push", ...PASS])).items).toMatchObject([{ pushed: true }]);
  expect(origin.git("rev-parse", "main")).toBe(repo.git("rev-parse", "main"));
  const theirs = origin.git("commit-tree", "-p", "main", "-m", "Theirs", "main^{tree}");
  origin.git("update-ref", "refs/heads/main", theirs);

  const { items, exit } = await giga.failing.json(["land", ids[1], "--push", ...PASS]);

  expect([exit, items[0].status, items[0].pushed]).toEqual([50, "landed", false]);
  expect(items[0].error.message).toContain("did not take the push");
  expect([origin.git("rev-parse", "main"), repo.has("b")]).toEqual([theirs, true]);
});

test("a landing that lost its credentials in a restart waits for a terminal that has them", async ({
  giga,
  repo,
  world,
}) => {
  const check = gate(world);
  const env = { DEPLOY_TOKEN: "made-up-8f3a9c1d2e4b5a67" };
  const [id] = await sessionsFor(world, ["touch a"]);
  await giga.json(["land", id, "--detach", "--check", `${check.command}; test -n "$DEPLOY_TOKEN"`], { env });
  await check.reached();

  await giga.kill();
  check.open();

  await expect.poll(async () => (await giga.json(["landing", "show", id])).error?.code).toBe("interrupted");
  expect((await giga.exec(["landing", "list"])).stdout).toContain("interrupted");
  expect(statusesOf(await giga.json(["landing", "wait"], { env }))).toEqual(["landed"]);
  expect(repo.has("a")).toBe(true);
});

test("a push takes every commit when a mending change lands first, and a later wait tells of all", async ({
  giga,
  repo,
  world,
}) => {
  const origin = addRemote(world);
  const ids = await sessionsFor(world, ["touch a.txt", "touch mended", "echo mine > notes.md"]);
  repo.commit({ "notes.md": "theirs\n" });

  await giga.json(["land", ...ids, "--check", "test -e mended", "--batch", "1", "--push", "--detach"]);
  await giga.failing.json(["landing", "wait"]);

  const { items } = await giga.failing.json(["landing", "wait"]);
  expect(statusesOf({ items })).toEqual(["landed", "landed", "conflict"]);
  expect(origin.git("rev-parse", "main")).toBe(repo.git("rev-parse", "main"));
});

test("a title is only text to the shell that commits a batch, and a change that is there already gets no commit", async ({
  giga,
  repo,
  world,
}) => {
  const ids = await sessionsFor(world, ["touch a", "touch a", "touch b"]);
  const { call } = await giga.api();
  await call("PATCH /api/sessions/{id}", { id: ids[0], body: { title: '-S $(touch ran) "a\0" %s \\n' } });

  const { items } = await giga.json(["land", ...ids, "--check", "true"]);

  expect(items.map(({ commit }) => commit)).toEqual(
    ["main^", "main^", "main"].map((name) => repo.git("rev-parse", name)),
  );
  expect(repo.git("log", "--format=%s", "-2")).toBe('@sneak touch b\n-S $(touch ran) "a" %s \\n');
  expect(repo.git("status", "--short")).toBe("");
});

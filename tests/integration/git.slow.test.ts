import { chmodSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { createRepository } from "../support/repository.ts";

const UNTIDY_CHANGE = [
  "@sneak mkdir отчёт && printf 'строка\\n' > 'отчёт/提出 1.md'",
  "@sneak mv notes.md 'renamed \"x\".md'",
  "@sneak printf '\\000\\001\\377' > logo.bin",
  "@sneak chmod +x run.sh && ln -s run.sh link && rm gone.txt",
  "@sneak printf 'a\\r\\nb' > ./-dash.txt",
].join("\n");

const UNTIDY_SETTINGS = `[user]\n\tname = Test\n\temail = test@example.com\n\tuseConfigOnly = true
[core]\n\tquotePath = true\n\tpager = false\n\tabbrev = 4\n\tsafecrlf = true
[color]\n\tui = always
[diff]\n\tnoprefix = true\n\texternal = false\n\trenames = false\n\tcontext = 0\n\tmnemonicPrefix = true
[commit]\n\tgpgSign = true\n[gpg]\n\tprogram = false
[status]\n\tshowUntrackedFiles = no\n\tshort = true
[branch]\n\tautoSetupMerge = always\n[merge]\n\tconflictStyle = diff3\n\tff = only\n`;

for (const [settings, config] of [
  ["plain", undefined],
  ["untidy", UNTIDY_SETTINGS],
] as const) {
  test(`names, renames, binaries, links and run bits survive diff and apply, with ${settings} git settings`, async ({
    giga,
    repo,
    world,
  }) => {
    repo.commit({
      "run.sh": "echo hi\n",
      "gone.txt": "unlike anything\n",
      ".lfsconfig": "[lfs]\n\tfetchexclude = *\n",
    });
    if (config) writeFile(join(world.home, ".gitconfig"), config);
    repo.write(".git/hooks/post-checkout", "#!/bin/sh\nexit 1\n");
    chmodSync(join(repo.path, ".git/hooks/post-checkout"), 0o755);

    const run = await giga.run("test", UNTIDY_CHANGE);

    expect(run.changedFiles).toEqual([
      { path: "-dash.txt", status: "added", added: 2, removed: 0 },
      { path: "gone.txt", status: "deleted", added: 0, removed: 1 },
      { path: "link", status: "added", added: 1, removed: 0 },
      { path: "logo.bin", status: "added", added: 0, removed: 0, binary: true },
      { path: 'renamed "x".md', oldPath: "notes.md", status: "renamed", added: 0, removed: 0 },
      { path: "run.sh", status: "modified", added: 0, removed: 0 },
      { path: "отчёт/提出 1.md", status: "added", added: 1, removed: 0 },
    ]);
    expect((await giga.json(["diff"])).files.at(-1).patch).toContain("+++ b/отчёт/提出 1.md\t\n@@ -0,0 +1 @@\n+строка");
    expect((await giga.json(["apply"])).applied).toBe(true);
    expect(repo.read("отчёт/提出 1.md")).toBe("строка\n");
    expect(repo.read("-dash.txt")).toBe("a\r\nb");
    expect([repo.has("notes.md"), repo.has("gone.txt"), repo.has('renamed "x".md')]).toEqual([false, false, true]);
    expect([...readFileSync(join(repo.path, "logo.bin"))]).toEqual([0, 1, 255]);
    expect(statSync(join(repo.path, "run.sh")).mode & 0o100).toBe(0o100);
    expect(readlinkSync(join(repo.path, "link"))).toBe("run.sh");
    expect(repo.git("diff-index", "--cached", "--name-only", "HEAD")).toBe("");
  });
}

test("any title gives a valid, unique and readable branch, and stays intact", async ({ giga, repo }) => {
  const titles = ["修复登录", "Исправить вход", "🙂🎉", "🙂🎉", "../a.lock @{x} ~^:?*[", "é".repeat(200)];
  const runs = await Promise.all(titles.map((title) => giga.run("echo", "hi", "--title", title)));

  expect(runs.map(({ branch }) => branch?.replace(/-\w{6}$/, "")).slice(0, 5)).toEqual(
    ["修复登录", "исправить-вход", "session", "session", "a-lock-x"].map((slug) => `giga/${slug}`),
  );
  expect(repo.git("branch", "--list", "giga/*").split("\n")).toHaveLength(titles.length);
  for (const [index, run] of runs.entries())
    expect((await giga.json(["session", "show", run.id])).title).toBe(titles[index]);
});

test("a branch of the user's named giga does not block the session's", async ({ giga, repo }) => {
  repo.git("branch", "giga");

  expect((await giga.run("echo", "hi")).status).toBe("succeeded");
  expect((await giga.json(["session", "show"])).workspace.branch).toMatch(/^giga-hi-/);
});

test("a folder without git, or without a commit, is refused with the remedy and nothing made", async ({
  giga,
  world,
}) => {
  const plain = join(world.root, "plain");
  mkdirSync(plain);
  const empty = createRepository(join(world.root, "empty"), world.env, {});

  for (const [cwd, code] of [
    [plain, "not_a_repository"],
    [empty.path, "repository_has_no_commits"],
  ] as const) {
    const refused = await giga.failing.json(["run", "hi", "--agent", "echo"], { cwd });
    expect([refused.exit, refused.error.code]).toEqual([2, code]);
    expect(refused.error.remedy).toContain("--in-place");
  }
  expect((await giga.json(["session", "list"])).items).toEqual([]);
  expect(readdirSync(plain)).toEqual([]);

  await giga.json(["run", "@sneak echo x > a.txt", "--agent", "test", "--in-place"], { cwd: plain });
  expect(readdirSync(plain)).toEqual(["a.txt"]);
});

test("included files and local instructions reach the worktree, and never a diff", async ({ giga, repo, world }) => {
  repo.commit({ ".gitignore": ".env\nbuild/\n", ".worktreeinclude": "\ufeff.env\r\n# local\r\nlocal.json\r\n" });
  repo.write(".env", "DB_PASSWORD=correct-horse-battery\n");
  repo.write("local.json", "{}");
  repo.write("build/out.js", "");
  repo.write("CLAUDE.local.md", "Be brief.\n");

  const run = await giga.run("test", "@shell cat .env\n@sneak echo more >> local.json", "--permissions", "full");

  const worktree = world.worktreeOf(run);
  expect([".env", "local.json", "CLAUDE.local.md", "build"].map(worktree.has)).toEqual([true, true, true, false]);
  expect((await giga.json(["diff", "--all"])).files).toEqual([]);
  expect(JSON.stringify(await giga.events(run.id))).toContain("DB_PASSWORD=[redacted]");
});

test("discard saves untracked files and commits to a ref, and can be undone", async ({ giga, repo, world }) => {
  const run = await giga.run("test", "@sneak echo a > a.txt && git add a.txt && git commit -qm mine");
  world.worktreeOf(run).write("untracked.txt", "precious\n");

  expect((await giga.failing.json(["discard"])).error.code).toBe("confirmation_required");
  const { ref } = await giga.json(["discard", "--yes"]);

  expect(world.worktreeOf(run).has(".")).toBe(false);
  expect(repo.git("branch", "--list", "giga/*")).toBe("");
  repo.git("gc", "--quiet", "--prune=now");
  expect(repo.git("show", `${ref}:untracked.txt`)).toBe("precious");
  expect(repo.git("log", "--format=%s", ref)).toContain("mine");
  expect((await giga.failing.json(["apply", run.id])).exit).toBe(50);
  await giga.json(["discard", run.id, "--undo"]);
  expect(world.worktreeOf(run).read("untracked.txt")).toBe("precious\n");
});

test("a worktree that holds another repository is not removed", async ({ giga, world }) => {
  const run = await giga.run("test", "@sneak git init -q inner && echo x > inner/work.txt");

  expect((await giga.failing.json(["discard", run.id, "--yes"])).error.message).toContain("inner");
  expect(world.worktreeOf(run).read("inner/work.txt")).toBe("x\n");
});

test("the agent's own commits are part of diff and apply", async ({ giga, repo }) => {
  await giga.run("test", "@sneak echo a > a.txt && git add . && git commit -qm one && echo b > b.txt");

  expect((await giga.json(["diff"])).files).toMatchObject([{ path: "a.txt" }, { path: "b.txt" }]);
  await giga.json(["apply"]);
  expect(repo.git("status", "--porcelain")).toBe("?? a.txt\n?? b.txt");
});

test("a huge diff is capped per file, and still lands whole", async ({ giga, repo }) => {
  await giga.run(
    "test",
    "@sneak seq 50000 > many.txt; head -c 2000000 /dev/zero | tr '\\0' x > one.txt; echo z > z.txt",
  );

  const { files } = await giga.json(["diff"]);

  expect(files).toMatchObject([
    { path: "many.txt", added: 50_000, truncated: true },
    { path: "one.txt", added: 1, truncated: true },
    { path: "z.txt", truncated: false, patch: expect.stringContaining("+z") },
  ]);
  expect(JSON.stringify(files).length).toBeLessThan(400_000);
  expect((await giga.exec(["diff", "--patch"])).stdout.length).toBeGreaterThan(2_300_000);
  await giga.json(["apply"]);
  expect(repo.read("one.txt")).toHaveLength(2_000_000);
});

test("eight sessions start at once, on a service that none of them found running", async ({ giga }) => {
  const runs = await Promise.all(
    Array.from({ length: 8 }, (_, n) => giga.run("test", `@sneak echo $PORT > ${n}.txt`, "--title", "same")),
  );

  expect(runs.map(({ error, changedFiles }) => [error, changedFiles.map(({ path }) => path)])).toEqual(
    runs.map((_, n) => [null, [`${n}.txt`]]),
  );
  const ports = runs.map((run, n) => Number(readFileSync(join(run.workspace, `${n}.txt`), "utf8")));
  expect(new Set(ports.filter(Boolean)).size).toBe(8);
  expect((await giga.exec(["service", "logs"])).stdout.match(/is serving/g)).toHaveLength(1);
});

test("uncommitted changes are named when left out, and come along when asked for", async ({ giga, repo, world }) => {
  repo.write("draft.txt", "mine\n");
  const without = await giga.run("echo", "hi");
  const brought = await giga.run("test", "@sneak echo theirs >> draft.txt", "--include-uncommitted");

  expect(await giga.notices(without.id)).toEqual(["uncommitted_left_out"]);
  expect(world.worktreeOf(without).has("draft.txt")).toBe(false);
  expect(brought.changedFiles).toEqual([{ path: "draft.txt", status: "modified", added: 1, removed: 0 }]);
  await giga.json(["apply", brought.id]);
  expect(repo.read("draft.txt")).toBe("mine\ntheirs\n");
});

test("--base starts from another commit, and an unknown one is refused", async ({ giga, repo, world }) => {
  repo.commit({ "later.txt": "x" });

  expect(world.worktreeOf(await giga.run("echo", "hi", "--base", "HEAD~1")).has("later.txt")).toBe(false);
  expect((await giga.failing.run("echo", "hi", "--base=--all")).exit).toBe(2);
});

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

test("a backup made in mid-run restores sessions, rules and worktree content, also into a fresh clone", async ({
  giga,
  repo,
  world,
}) => {
  const done = await giga.run("test", "the password is plum\n@sneak echo a > a.txt");
  world.worktreeOf(done).write("by-hand.txt", "mine\n");
  await giga.json(["rule", "add", "allow", "command", "make"]);
  const live = await giga.detach("test", "@sneak echo b > b.txt\n@stream 100000 2");
  await giga.nextEvent(live, ({ type }) => type === "message.delta");
  const file = join(world.root, "backup.tgz");

  expect(await giga.json(["backup", "create", file])).toMatchObject({
    sessions: 2,
    projects: [repo.path],
    warnings: [],
  });
  expect((await giga.json(["backup", "verify", file])).sessions).toBe(2);
  expect(execFileSync("tar", ["-tzf", file], { encoding: "utf8" })).not.toMatch(/token|read-model/);
  const events = await giga.events(done.id);
  await giga.exec(["service", "stop", "--wait", "0"]);
  renameSync(repo.path, `${repo.path}-old`);
  execFileSync("git", ["clone", "--quiet", "--no-local", "--single-branch", `${repo.path}-old`, repo.path], {
    env: world.env,
  });
  rmSync(world.data, { recursive: true });

  expect((await giga.json(["backup", "restore", file])).warnings).toEqual([]);

  expect(await giga.events(done.id)).toEqual(events);
  expect((await giga.json(["show", live.id])).status).toBe("interrupted");
  expect((await giga.json(["rule", "list"])).items).toMatchObject([{ pattern: "make" }]);
  expect((await giga.json(["apply", live.id])).files).toMatchObject([{ path: "b.txt" }]);
  expect((await giga.run("test", "@recall", "--session", done.sessionId)).text).toContain("plum");
  expect(world.worktreeOf(done).read("by-hand.txt")).toBe("mine\n");
});

test("restore replaces nothing unless told, and then moves the old folder aside", async ({ giga, world }) => {
  const first = await giga.run("test", "@sneak echo a > a.txt");
  const { file } = await giga.json(["backup", "create"]);
  const later = await giga.run("echo", "later");

  expect((await giga.failing.json(["backup", "restore", file, "--yes"])).exit).toBe(50);
  expect((await giga.failing.json(["backup", "create", file])).exit).toBe(2);
  const { movedTo } = await giga.json(["backup", "restore", file, "--replace"]);

  expect((await giga.json(["session", "list"])).items).toMatchObject([{ id: first.sessionId }]);
  expect(existsSync(world.folderOf(later.sessionId).replace(world.data, movedTo))).toBe(true);
  await giga.run("test", "hi", "--continue");
  expect(world.worktreeOf(first).read("a.txt")).toBe("a\n");
});

test("a backup that is cut short, altered or no backup at all is refused, and nothing is restored", async ({
  giga,
  world,
}) => {
  const run = await giga.run("echo", "hello");
  const { file } = await giga.json(["backup", "create"]);
  const bytes = readFileSync(file);
  const copy = join(world.root, "copy.tgz");
  const altered = gzipSync(Buffer.from(gunzipSync(bytes).toString("latin1").replace("hello", "jello"), "latin1"));

  for (const content of [bytes.subarray(0, bytes.length / 2), altered, "text", ""]) {
    writeFileSync(copy, content);
    expect((await giga.failing.json(["backup", "verify", copy])).error.code).toBe("damaged");
    expect((await giga.failing.json(["backup", "restore", copy, "--replace"])).error.code).toBe("damaged");
  }
  expect((await giga.json(["show"])).id).toBe(run.id);
  expect(readdirSync(world.root).filter((name) => name.startsWith("data"))).toEqual(["data"]);
});

test("clean-up previews, spares pinned and recent sessions, and keeps every change within reach", async ({
  giga,
  world,
}) => {
  const pinned = await giga.run("test", "@sneak echo p > p.txt");
  await giga.json(["session", "pin", pinned.id]);
  const old = await giga.run("test", "@sneak echo a > a.txt; git add .; git commit -qm mine");
  world.worktreeOf(old).write("untracked.txt", "late\n");

  expect((await giga.json(["clean", "--yes"])).items).toEqual([]);
  expect((await giga.failing.json(["clean", "--older-than", "0"])).error.code).toBe("confirmation_required");
  expect(existsSync(old.workspace)).toBe(true);
  expect(await giga.json(["clean", "--older-than", "0", "--yes"])).toMatchObject({
    done: true,
    items: [{ sessionId: old.sessionId, problem: null }],
  });

  expect([existsSync(old.workspace), existsSync(pinned.workspace)]).toEqual([false, true]);
  expect((await giga.json(["diff", old.id])).files).toMatchObject([{ path: "a.txt" }, { path: "untracked.txt" }]);
  await giga.run("test", "hi", "--session", old.sessionId);
  expect(world.worktreeOf(old).git("status", "--porcelain")).toBe("?? untracked.txt");
});

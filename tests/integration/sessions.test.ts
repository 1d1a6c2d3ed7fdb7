import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { filesUnder } from "../support/packages.ts";

const titles = async (giga, ...args) => (await giga.json(["session", ...args])).items.map(({ title }) => title);

test("sessions can be searched, renamed, pinned and archived", async ({ giga }) => {
  const first = await giga.run("test", "Исправить вход\n@say the kumquat is fixed");
  const second = await giga.run("echo", 'quote " AND (star*');

  expect(await titles(giga, "search", "kumquat")).toEqual(["Исправить вход"]);
  expect(await titles(giga, "search", "ВХОД")).toEqual(["Исправить вход"]);
  expect(await titles(giga, "search", '" AND (star*')).toEqual(['quote " AND (star*']);
  await giga.json(["session", "rename", second.sessionId, "Second"]);
  await giga.json(["session", "pin", first.id]);
  expect(await titles(giga, "list")).toEqual(["Исправить вход", "Second"]);
  await giga.json(["session", "archive", first.id]);
  expect([await titles(giga, "list"), await titles(giga, "list", "--archived")]).toEqual([
    ["Second"],
    ["Исправить вход"],
  ]);
});

test("a fork has the history and the files, and goes its own way", async ({ giga, world }) => {
  const source = await giga.run("test", "the password is plum\n@sneak echo a > a.txt");
  const fork = await giga.json(["session", "fork"]);

  const run = await giga.run("test", "@sneak echo b > b.txt", "--session", fork.id);

  expect((await giga.run("test", "@recall", "--session", fork.id)).text).toContain("plum");
  expect((await giga.json(["diff", run.id])).files).toMatchObject([{ path: "a.txt" }, { path: "b.txt" }]);
  expect(world.worktreeOf(source).has("b.txt")).toBe(false);
});

test("a session exports as Markdown or JSON, and deleting it keeps its files in a ref", async ({ giga, repo }) => {
  const run = await giga.run("test", "Greet\n@sneak echo a > a.txt\n@say hello there");

  expect((await giga.exec(["session", "export"])).stdout).toMatch(/^# Greet[\s\S]*\nhello there/);
  expect((await giga.json(["session", "export"])).messages.map(({ role }) => role)).toEqual(["user", "agent"]);
  const { ref } = await giga.json(["session", "delete", run.sessionId, "--yes"]);

  expect(repo.git("show", `${ref}:a.txt`)).toBe("a");
  expect((await giga.failing.json(["show", run.id])).error.code).toBe("not_found");
  expect(await titles(giga, "search", "hello")).toEqual([]);
});

test("what a deleted session cost stays in the totals, once, and none of its words do", async ({ giga, world }) => {
  const run = await giga.run("test", "the password is plum");
  const fork = await giga.json(["session", "fork"]);
  const before = await giga.json(["usage"]);

  for (const id of [run.sessionId, fork.id]) await giga.json(["session", "delete", id, "--yes"]);

  expect(before.total).toMatchObject({ runs: 1, costUsd: 0.25 });
  expect(await giga.json(["usage"])).toEqual(before);
  expect((await giga.json(["usage", "--agent", "echo"])).total.runs).toBe(0);
  expect(JSON.stringify(filesUnder(join(world.data, "spending")))).not.toContain("plum");
});

test("nothing that was said in a deleted session stays in the data folder", async ({ giga, world }) => {
  await giga.run("test", "another session");
  const run = await giga.detach("test", `a quince ${"and more ".repeat(2000)}\n@shell touch a\n@say a quince`);
  await giga.json(["deny", (await giga.request(run)).id, "--reason", "no quince"]);
  await giga.wait(run);
  const holders = () => spawnSync("grep", ["-rl", "quince", world.data], { encoding: "utf8" }).stdout;
  expect(holders()).toContain("runtime.sqlite");

  await giga.json(["session", "delete", run.sessionId, "--yes"]);

  expect(holders()).toBe("");
  expect((await giga.json(["rule", "audit"])).items).toMatchObject([{ action: { target: "touch a" } }]);
});

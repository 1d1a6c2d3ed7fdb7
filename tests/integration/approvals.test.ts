import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { GIGA } from "../support/world.ts";

const wasAllowed = async (giga, command, ...flags) =>
  (await giga.events((await giga.run("test", `@shell ${command}`, "--no-input", ...flags)).id)).find(
    ({ type }) => type === "policy.decided",
  ).data.decision.allowed;

test("a grant holds for its session or its project, until it is revoked", async ({ giga }) => {
  const run = await giga.detach("test", "@shell touch a\n@shell touch b");
  const first = await giga.request(run);
  await giga.json(["approve", first.id, "--for", "session"]);
  await giga.json(["approve", (await giga.request(run, first)).id, "--for", "project"]);
  await giga.wait(run);

  expect(await wasAllowed(giga, "touch a", "--session", run.sessionId)).toBe(true);
  expect(await wasAllowed(giga, "touch a")).toBe(false);
  expect(await wasAllowed(giga, "touch b")).toBe(true);
  expect(await wasAllowed(giga, "touch b && touch c")).toBe(false);

  const grant = (await giga.json(["rule", "list"])).items.find(({ pattern }) => pattern === "touch b");
  expect(Date.parse(grant.expiresAt)).toBeGreaterThan(Date.now());
  await giga.json(["rule", "remove", grant.id]);
  expect(await wasAllowed(giga, "touch b")).toBe(false);
  expect((await giga.json(["rule", "audit", run.id])).items.map(({ decision }) => decision.by)).toEqual([
    "grant",
    "user",
    "user",
  ]);
});

test("of two answers to one request, one counts", async ({ giga }) => {
  const run = await giga.detach("test", "@shell touch a");
  const { id } = await giga.request(run);

  const [approved, denied] = await Promise.all([giga.start(["approve", id]).done, giga.start(["deny", id]).done]);

  expect([approved.code, denied.code].sort()).toEqual([0, 2]);
  expect((await giga.wait(run)).changedFiles).toHaveLength(approved.code === 0 ? 1 : 0);
});

test("an agent can look at its own session, and can approve, trust or land nothing", async ({ giga, world }) => {
  const other = await giga.detach("test", "@shell touch a");
  const { id } = await giga.request(other);
  const attempts = [
    "show",
    "diff",
    `show ${other.id}`,
    `approve ${id}`,
    "project trust",
    `apply ${other.id}`,
    "rule add allow command",
    "run hi --agent echo",
    "service stop",
  ];
  const script = attempts.map((args) => `@sneak node ${GIGA} ${args} </dev/null >/dev/null; echo $? >> codes`);

  const run = await giga.run("test", script.join("\n"));

  expect(world.worktreeOf(run).read("codes").trim().split("\n").map(Number)).toEqual([0, 0, ...Array(7).fill(20)]);
  expect((await giga.json(["session", "show", run.id])).workspace.reviewedDigest).toBeNull();
  expect((await giga.json(["inbox"])).items).toMatchObject([{ id }]);
});

import { expect } from "vitest";
import { agentThat, define } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";

const arena = (giga, prompt, agents, ...flags) =>
  giga.json(["arena", "run", prompt, ...agents.flatMap((agent) => ["--agent", agent]), ...flags]);

test("real agents race from one base, and the winner is applied", async ({ giga, repo }) => {
  const { candidates, winner } = await arena(
    giga,
    "@shell echo new > added.txt",
    ["echo", "codex", "claude"],
    "--check",
    "test -f added.txt",
    "--permissions",
    "full",
  );

  expect(candidates.map(({ passed }) => passed)).toEqual([true, true, false]);
  expect(winner).toBe(candidates[0].id);
  await giga.json(["arena", "apply"]);
  expect(repo.read("added.txt")).toBe("new\n");
});

test("ranking goes by checks, then size; a cheat does not pass; and auto learns from it", async ({
  giga,
  repo,
  world,
}) => {
  repo.commit({ "tests/a.sh": "test -f a.txt\n" });
  await define(world, {
    "agents/big": agentThat("seq 50 > a.txt"),
    "agents/small": agentThat("echo a > a.txt"),
    "agents/cheat": agentThat("seq -f ': %g' 5 > tests/a.sh"),
    "agents/idle": agentThat("true"),
  });
  world.configure('agent = "echo"');
  expect((await giga.run("auto", "hi")).settings.routing).toContain("no arena or evaluation");

  const { id, candidates } = await arena(giga, "go", ["idle", "big", "cheat", "small"], "--check", "sh tests/a.sh");
  await arena(giga, "go", ["idle", "small"], "--check", "sh tests/a.sh");

  expect(candidates.map(({ agent, findings }) => [agent, ...findings.map(({ kind }) => kind)])).toEqual([
    ["small"],
    ["big"],
    ["cheat", "weakened-tests"],
    ["idle"],
  ]);
  expect(await giga.json(["arena", "pick", id, "big"])).toMatchObject({ winner: candidates[1].id, overruled: true });
  expect(await giga.run("auto", "hi")).toMatchObject({
    agent: "small",
    settings: { routing: expect.stringContaining("passed 2 of 2") },
  });
});

test("with no candidate passing there is no winner, until a follow-up passes", async ({ giga }) => {
  const lost = await arena(giga.failing, "hi", ["test", "echo"], "--check", "test -f a.txt");
  expect([lost.exit, lost.winner, (await giga.failing.json(["arena", "apply"])).exit]).toEqual([1, null, 50]);

  const { candidates, winner } = await giga.json(["arena", "follow-up", lost.id, "@sneak touch a.txt"]);

  expect([winner, candidates[0].sessionId]).toEqual([
    candidates[0].id,
    lost.candidates.find(({ agent }) => agent === "test").sessionId,
  ]);
  expect((await arena(giga.failing, "hi", ["test", "nobody"])).error.code).toBe("unknown_agent");
});

test("a judge orders those that pass, and is not told their names", async ({ giga, world }) => {
  await define(world, {
    "agents/first": agentThat("seq 9 > a.txt"),
    "agents/second": agentThat("echo a > a.txt"),
    "agents/judge": 'harness: test\ninstructions: "@say RANKING: B, A"',
  });

  const { candidates, judgement } = await arena(giga, "go", ["first", "second"], "--judge", "judge");

  expect(candidates.map(({ id }) => id)).toEqual(candidates.map(({ id }) => id).sort((a, b) => b.localeCompare(a)));
  expect(judgement.order).toEqual(candidates.map(({ id }) => id));
  expect((await giga.json(["ps", "--all"])).items[0].prompt).not.toMatch(/second|first\b(?!, such)/);
});

test("after a follow-up, what counts is each candidate's final diff and the project's own tests", async ({
  giga,
  repo,
  world,
}) => {
  repo.commit({ "t/a.t": "one\n", ".giga/config.toml": 'test_files = ["t/"]\n' });
  await define(world, {
    "agents/tidy": agentThat("seq 50 > a.txt; seq 9 > t/a.t"),
    "agents/plain": agentThat("seq 3 > b.txt"),
  });
  const sizes = ({ candidates }) =>
    candidates.map(({ agent, changedLines, editedTests }) => [agent, changedLines, ...editedTests]);

  const first = await arena(giga, "go", ["tidy", "plain"]);
  const second = await giga.json(["arena", "follow-up", first.id, "@sneak echo 1 > a.txt; echo one > t/a.t"]);

  expect(sizes(first)).toEqual([
    ["plain", 3],
    ["tidy", 60, "t/a.t"],
  ]);
  expect(sizes(second)).toEqual([
    ["tidy", 1],
    ["plain", 4],
  ]);
});

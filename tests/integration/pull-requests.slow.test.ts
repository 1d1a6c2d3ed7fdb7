import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addRemote, startGitHub } from "../support/remotes.ts";

async function setUp(world) {
  const origin = addRemote(world);
  const github = await startGitHub(world);
  const run = await world.giga.run(
    "test",
    "Fix the total\n@sneak echo a > a.txt\n@say It adds up now.",
    "--check",
    "true",
  );
  await world.giga.json(["commit", "--yes"]);
  const env = { ...github.env, PATH: `${world.env.PATH}:${github.folder}` };
  return { origin, github, run, env, pr: (...flags) => world.giga.json(["pr", ...flags], { env }) };
}

test("gh opens a drafted pull request once, and its checks show", async ({ world }) => {
  const { origin, github, run, env, pr } = await setUp(world);

  expect(await pr("--yes", "--draft")).toMatchObject({ url: "http://github.localhost/acme/shop/pull/1" });

  expect(github.opened).toMatchObject([
    {
      title: "Fix the total",
      body: "It adds up now.\n\nChecks:\n- `true` passed",
      baseRefName: "main",
      headRefName: run.branch,
      draft: true,
    },
  ]);
  expect(origin.git("show", `${run.branch}:a.txt`)).toBe("a");
  expect((await world.giga.failing.json(["pr", "--yes"], { env })).error.message).toContain(
    "already has a pull request: http://github.localhost/acme/shop/pull/1",
  );
  expect((await pr("--status")).checks).toMatchObject([
    { name: "unit", status: "failed" },
    { name: "deploy", status: "pending" },
  ]);
  expect(github.opened).toHaveLength(1);
});

test("a pull request whose answer was lost is found, not opened twice", async ({ world }) => {
  const { github, pr } = await setUp(world);
  github.state.dropsAnswers = true;

  expect((await pr("--yes")).url).toContain("/pull/1");
  expect(github.opened).toHaveLength(1);
});

test("after a discard, a follow-up gets a pull request of its own", async ({ world }) => {
  const { github, run, pr } = await setUp(world);
  await pr("--yes");
  await world.giga.json(["discard", "--yes"]);

  await world.giga.run("test", "@sneak echo b > b.txt", "--session", run.sessionId);
  expect((await world.giga.json(["session", "show"])).published).toMatchObject({ pushed: null, pullRequest: null });
  await world.giga.json(["commit", "--yes"]);
  await pr("--yes");

  expect(github.opened.map(({ headRefName }) => headRefName)).toEqual([run.branch, `${run.branch}-v2`]);
});

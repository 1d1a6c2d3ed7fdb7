import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { soon } from "../support/forges/gitea.ts";
import { hostOnGitHub } from "../support/forges/github.ts";
import { addTasks, TEST_AGENT_FLAGS } from "../support/tasks.ts";

async function setUp(world) {
  const { origin, github, env } = await hostOnGitHub(world);
  const run = await world.giga.run(
    "test",
    "Fix the total\n@sneak echo a > a.txt\n@say It adds up now.",
    "--check",
    "true",
  );
  await world.giga.json(["commit", "--yes"]);
  return { origin, github, run, env, pr: (...flags) => world.giga.json(["pr", ...flags], { env }) };
}

test("gh opens a drafted pull request once, and its checks show", async ({ world }) => {
  const { origin, github, run, env, pr } = await setUp(world);

  expect(await pr("--yes", "--draft")).toMatchObject({ url: "http://github.localhost/acme/shop/pull/1" });

  expect(github.pulls).toMatchObject([
    {
      title: "Fix the total",
      body: "It adds up now.\n\nChecks:\n- `true` passed",
      base: "main",
      branch: run.branch,
      draft: true,
    },
  ]);
  expect(origin.git("show", `${run.branch}:a.txt`)).toBe("a");
  expect((await world.giga.failing.json(["pr", "--yes"], { env })).error.message).toContain(
    "already has a pull request: http://github.localhost/acme/shop/pull/1",
  );
  await github.report(1, "unit", "failed");
  await github.report(1, "deploy", "pending");
  expect((await pr("--status")).checks).toMatchObject([
    { name: "unit", status: "failed" },
    { name: "deploy", status: "pending" },
  ]);
  expect(github.pulls).toHaveLength(1);
});

test("a pull request whose answer was lost is found, not opened twice, and forgotten with its session", async ({
  world,
}) => {
  const { github, run, pr } = await setUp(world);
  github.faults.dropsAnswers = true;

  expect((await pr("--yes")).url).toContain("/pull/1");
  expect(github.pulls).toHaveLength(1);

  github.faults.dropsAnswers = false;
  await pr("--status");
  const api = await world.giga.api();
  const known = async () => (await api.call("GET /api/pull-requests", { query: { cwd: world.repo.path } })).items;
  expect(await known()).toHaveLength(1);
  await api.call("DELETE /api/sessions/{id}", { id: run.sessionId });
  expect(await known()).toEqual([]);
});

test("after a discard, a follow-up gets a pull request of its own", async ({ world }) => {
  const { github, run, pr } = await setUp(world);
  await pr("--yes");
  await world.giga.json(["discard", "--yes"]);

  await world.giga.run("test", "@sneak echo b > b.txt", "--session", run.sessionId);
  expect((await world.giga.json(["session", "show"])).published).toMatchObject({ pushed: null, pullRequest: null });
  await world.giga.json(["commit", "--yes"]);
  await pr("--yes");

  expect(github.pulls.map(({ branch }) => branch)).toEqual([run.branch, `${run.branch}-v2`]);
});

test("after a redo, the one pull request gets a commit and a body that say so, and no force", async ({
  world,
  giga,
}) => {
  const { origin, github, env } = await hostOnGitHub(world);
  await addTasks(world, { a: "@sneak echo 1 > a.txt\n@say First try.", b: "touch b.txt" });
  await giga.json(["task", "start", ...TEST_AGENT_FLAGS, "--parallel", "1"]);
  await giga.json(["task", "pr"], { env });

  await giga.json(["task", "redo", "a", "@sneak echo 2 > a.txt\n@say Second try."]);
  await giga.json(["task", "pr"], { env });

  expect(origin.git("log", "--format=%s", "main..giga/next")).toBe(
    "fix: revise the change after review\nTask b\nTask a",
  );
  expect(origin.git("show", "giga/next:a.txt")).toBe("2");
  expect(github.pulls).toMatchObject([{ body: expect.stringContaining("Second try.") }]);
});

test("following waits out an outage, and ends at an expired token with the remedy", async ({ world, giga }) => {
  const { github, env, pr } = await setUp(world);
  world.configure(`[[forges]]\nurl = "${github.config.url}"\nkind = "github"\npoll_seconds = 0.5`);
  await pr("--yes");
  const following = giga.start(["pr", "--follow"], { env });
  await soon(() => expect(following.output.stderr).toContain("open, no checks"));

  const asked = (words) => github.requests.filter(({ body }) => body.query?.includes(words)).length;
  await soon(() => expect(asked("pull1:")).toBeGreaterThan(3));
  expect(asked("reviewThreads"), "comments are read again only when there are new ones").toBe(1);

  github.faults.answer = { status: 502, body: "" };
  await soon(() => expect(following.output.stderr).toContain("cannot be reached: HTTP 502"));
  github.faults.answer = { status: 401, body: {} };

  expect(await following.done).toMatchObject({ code: 10, stderr: expect.stringContaining("gh auth login") });
});

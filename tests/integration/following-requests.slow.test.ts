import { expect } from "vitest";
import { createFollower } from "../../src/review/pulls/following.ts";
import { PullRecord } from "../../src/review/pulls/record.ts";
import { openPullStore } from "../../src/review/pulls/store.ts";
import { openRuntimeDatabase } from "../../src/runtime/db/connection.ts";
import { createRecords } from "../../src/runtime/records/store.ts";
import { test } from "../support/fixtures.ts";
import { hostOnGitHub } from "../support/forges/github.ts";
import { runProgram } from "../support/forges/stand-in.ts";

const HOURLY_LIMIT = 5000;

/** Each start of `gh api` is one request, and hundreds of starts would take minutes. */
async function withoutStartingGh(command, options) {
  if (command[0] !== "gh") return runProgram(command, options);
  const { env, input } = options;
  const response = await fetch(`${env.HTTP_PROXY}/${command.at(-1)}`, {
    headers: { authorization: `token ${env.GH_TOKEN}` },
    ...(input && { method: "POST", body: input }),
  });
  return { exitCode: 0, stdout: `HTTP/1.1 ${response.status}\n\n${await response.text()}`, tail: "" };
}

/** All that following asks of the service while there is nothing to repair. */
function quietService({ repo }) {
  const origin = { name: "origin", source: "origin", addresses: [repo.git("config", "remote.origin.url")] };
  return {
    userConfig: () => ({ forges: [] }),
    execution: { processes: { runProgram: withoutStartingGh } },
    projects: {
      branches: { remotes: () => ({ push: origin, base: origin }), lookUp: (_, ref) => repo.git("rev-parse", ref) },
      trees: () => ({ sharedAncestor: () => "", merge: () => ({ conflicts: [] }) }),
    },
  };
}

test("an hour of following 100 pull requests takes less than a fifth of GitHub's limit", async ({ world }) => {
  const { github, env } = await hostOnGitHub(world);
  const project = world.repo.path;
  const store = openPullStore(createRecords(openRuntimeDatabase(":memory:")));
  const tip = world.repo.git("rev-parse", "main");
  github.stage.tipOf = () => tip;
  for (let count = 0; count < 100; count++) {
    const { number, head } = github.open({ branch: "main", base: "main" });
    await github.report(number, "unit", "passed");
    const id = `task-${number}`;
    const names = { id, key: id, title: id, branch: id, tasks: [id], sessionIds: [], project, base: "main" };
    store.add(PullRecord.parse({ ...names, heads: [head], opened: { number, url: "" }, isFollowed: true }));
  }
  const caller = { env: { ...world.env, ...env }, signal: new AbortController().signal };
  const follower = createFollower(quietService(world), store, project, caller);
  async function look() {
    const { pauseMs } = await follower.look();
    return { requests: github.requests.splice(0).length, pauseMs };
  }

  const first = await look();
  const quiet = await look();
  await github.comment(7, "stranger", "Hello.");
  const perComment = (await look()).requests - quiet.requests;

  expect(store.all().filter(({ isFollowed, problem }) => isFollowed && !problem)).toHaveLength(100);
  expect([first.requests, quiet.requests, perComment]).toEqual([302, 2, 4]);
  // Each of them also gets a comment in that hour.
  expect(first.requests + (3_600_000 / quiet.pauseMs) * quiet.requests + 100 * perComment).toBeLessThan(
    HOURLY_LIMIT / 5,
  );
});

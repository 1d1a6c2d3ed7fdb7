import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDisconnect } from "../../src/cli/connection.ts";
import { seeded } from "./crash-campaign.ts";
import { type FaultyService, kill, startFaultyService } from "./faulty-service.ts";
import type { World } from "./world.ts";

/** Kills the real service at a seeded write, while it opens a task's pull request, answers a review and sees the merge. */
export async function followingCampaign(world: World, forge, rounds: number, seed: number) {
  const { repo, env } = world;
  const place = { cwd: repo.path, env };
  const random = seeded(seed);
  const tally = { "while opening": 0, "during the repair": 0, "after the merge": 0 };
  const start = async () =>
    (await startFaultyService(world, { wrapper: ["setsid"] })) ?? assert.fail("It did not start.");
  let service: FaultyService = await start();
  let moment = "";

  const task = (id: string) => service.call("GET /api/tasks/{id}", { id, query: { cwd: repo.path } });
  const pullsOf = async (id: string) => (await forge.pulls()).filter(({ title }) => title === id);

  /** It asks the service too, so that it notices the kill. */
  async function until(id: string, isSo: (shown) => unknown): Promise<void> {
    for (let shown = await task(id); !(await isSo(shown)); shown = await task(id)) {
      assert.ok(
        shown.pullRequest?.isFollowed !== false || !shown.pullRequest.problem,
        JSON.stringify(shown.pullRequest),
      );
      await sleep(400);
    }
  }

  async function stage(id: string): Promise<void> {
    const prompt = `@sneak echo draft > ${id}.txt\n@later echo polished > ${id}.txt`;
    await service.call("POST /api/tasks", { body: { ...place, id, title: id, prompt } });
    await service.call("POST /api/backlog/start", {
      body: { ...place, settings: { agent: "test", permissions: "full" } },
    });
    await until(id, ({ status }) => status === "staged");
  }

  /** Once the request has been answered, everything must go on with no further one. */
  async function lap(id: string, done: Set<string>): Promise<void> {
    async function step(name: string, work: () => Promise<unknown>): Promise<void> {
      if (!done.has(name)) await work();
      done.add(name);
    }
    moment = "while opening";
    await step("open", () =>
      service.call("POST /api/backlog/pull-request", { body: { ...place, each: true, follow: true } }),
    );
    const [{ number }] = await pullsOf(id);
    moment = "during the repair";
    await step("review", () => forge.comment(number, "reviewer", "Polish it.", { path: `${id}.txt`, line: 1 }));
    await until(id, async () => (await forge.talk(number)).length > 0);
    moment = "after the merge";
    await step("merge", () => forge.merge(number));
    await until(id, ({ status }) => status === "accepted");
  }

  async function verify(id: string): Promise<void> {
    const [pull, ...others] = await pullsOf(id);
    assert.deepEqual(others, [], "it has one pull request");
    assert.equal((await forge.talk(pull.number)).length, 1, "the comment has one answer");
    const subjects = repo.git("log", "--format=%s", pull.head.sha, `^${pull.merge_base}`).split("\n");
    assert.deepEqual(subjects, ["fix: address review comments", id], "one repair was pushed");
    const { items } = await service.call("GET /api/runs", { query: { sessionId: (await task(id)).sessionId } });
    assert.equal(
      items.filter(({ kind, status }) => kind === "turn" && status !== "interrupted").length,
      2,
      "it took one turn",
    );
    repo.git("pull", "--quiet", "--ff-only", "origin", "main");
    assert.equal(repo.read(`${id}.txt`), "polished\n");
    assert.doesNotMatch(service.log(), / error /);
  }

  // A lap with no fault says how many writes it makes.
  await stage("uncrashed");
  await service.order({});
  await lap("uncrashed", new Set());
  const boundaries = await service.order({});
  await verify("uncrashed");

  for (let round = 0; round < rounds; round++) {
    const id = `round${round}`;
    const done = new Set<string>();
    const fault = { crashAt: 1 + Math.floor(random() * boundaries), wholeTree: random() < 0.5 };
    await stage(id);
    await service.order(fault);
    await lap(id, done).catch((error) => assert.ok(isDisconnect(error), error));
    await kill(service, fault.wholeTree);
    tally[moment] += 1;
    service = await start();
    try {
      await lap(id, done);
      await verify(id);
    } catch (cause) {
      throw new Error(`Round ${round}, ${JSON.stringify(fault)}: ${cause.message}\n${service.log()}`, { cause });
    }
  }
  return tally;
}

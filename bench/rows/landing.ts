import { seeded } from "../../tests/support/crash-campaign.ts";
import { counter } from "../../tests/support/landing.ts";
import { GIGA, type World, withWorld } from "../../tests/support/world.ts";
import { type Rows, timeCommand } from "../measure.ts";
import { ratio } from "../services.ts";

const SEEDS = 10;

/** Sessions that each add one file, named by their number. */
async function addSessions({ giga, repo, env, worktreeOf }: World, count: number) {
  const { call } = await giga.api();
  const runs = [];
  for (let index = 0; index < count; index++) {
    const run = await call("POST /api/runs", { body: { prompt: `Add ${index}`, agent: "echo", cwd: repo.path, env } });
    await giga.nextEvent(run, ({ type }) => type === "run.finished");
    worktreeOf(run).write(`file-${index}`, `${index}\n`);
    runs.push(run);
  }
  return runs;
}

function fiveOf(count: number, random: () => number): number[] {
  const chosen = new Set<number>();
  while (chosen.size < 5) chosen.add(Math.floor(random() * count));
  return [...chosen];
}

const checkRuns = () =>
  withWorld(async (world) => {
    const ids = (await addSessions(world, 100)).map(({ sessionId }) => sessionId);
    const checks = counter(world, "checks");
    for (let seed = 1; seed <= SEEDS; seed++) {
      const bad = fiveOf(ids.length, seeded(seed));
      const check = [checks.command, ...bad.map((index) => `test ! -e file-${index}`)].join(" && ");
      const { items } = await world.giga.failing.json(["land", ...ids, "--onto", `seed-${seed}`, "--check", check]);
      const wrong = items.filter(({ status }, index) => status !== (bad.includes(index) ? "failed" : "landed"));
      if (wrong.length > 0) throw new Error(`Seed ${seed}: ${JSON.stringify(wrong)}`);
    }
    const label = "check runs to land 100 changes, 5 of them bad";
    return [ratio(label, "runs", checks.count() / SEEDS, ["checking each", ids.length], 0.38)];
  });

const SHELL_LOOP = `set -e; for worktree; do
  git -C "$worktree" rebase --quiet main; (cd "$worktree"; sleep 2)
  git merge --quiet --ff-only "$(git -C "$worktree" rev-parse HEAD)"
done`;

const timeLanding = (command: (world: World, runs: Awaited<ReturnType<typeof addSessions>>) => string[]) =>
  withWorld(async (world) => {
    const { repo, env } = world;
    const time = await timeCommand(command(world, await addSessions(world, 50)), { cwd: repo.path, env });
    if (repo.git("rev-list", "--count", "main") !== "51") throw new Error("Not all of them landed.");
    return time;
  });

export const rows: Rows = {
  "landing-checks": checkRuns,
  async landing() {
    const queue = await timeLanding((_, runs) => {
      return [process.execPath, GIGA, "land", ...runs.map(({ id }) => id), "--check", "sleep 2", "--json"];
    });
    const loop = await timeLanding(({ worktreeOf }, runs) => {
      for (const [index, run] of runs.entries()) worktreeOf(run).commit({ [`file-${index}`]: `${index}\n` });
      return ["sh", "-c", SHELL_LOOP, "loop", ...runs.map(({ workspace }) => workspace)];
    });
    return [ratio("50 passing changes, with a 2 s check", "ms", queue, ["rebase, check and merge each", loop], 1 / 8)];
  },
};

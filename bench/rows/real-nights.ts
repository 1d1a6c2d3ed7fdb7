import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { addTasks } from "../../tests/support/tasks.ts";
import { GIGA, type World, withWorld } from "../../tests/support/world.ts";
import { type Measurement, type Rows, timeCommand } from "../measure.ts";
import { peakMegabytes } from "../nights/disk.ts";
import { startMirror } from "../nights/mirror.ts";

const COMMITS = 10;

/** Public projects. `last` is the newest of the replayed commits. */
const PROJECTS = [
  {
    name: "dotenv",
    last: "2fc7eac8ad77cbd5f7814355c7fa352dbcf3c358",
    setup: (mirror: string) => `npm ci --no-audit --no-fund --registry http://${mirror}`,
    check: "npm run build && for file in tests/test-*.js; do node $file || exit 1; done",
  },
  {
    name: "humanize",
    last: "c3a124cdeb272d7f63bc0aa66f79c6fbafd2fc6d",
    setup: (mirror: string) =>
      `python3 -m venv .venv && .venv/bin/pip install --no-index -f http://${mirror}/wheels/ -e . pytest freezegun`,
    check: ".venv/bin/pytest -q -o addopts= --ignore tests/test_benchmarks.py",
  },
];

interface Replay {
  project: (typeof PROJECTS)[number];
  clones: string;
  mirror: Awaited<ReturnType<typeof startMirror>>;
}

/** Puts the project before its commits, and gives a task for each. It comes after those that changed the same files. */
function rewind({ repo }: World, { project: { name, last }, clones }: Replay): Record<string, string> {
  repo.git("fetch", "--quiet", "--tags", join(clones, name), last);
  const commits = repo.git("rev-list", "--first-parent", "--reverse", `--max-count=${COMMITS}`, last).split("\n");
  repo.git("reset", "--quiet", "--hard", `${commits[0]}^`);
  const changedBy = new Map<string, string>();
  const tasks: Record<string, string> = {};
  for (const id of commits.map((commit) => commit.slice(0, 8))) {
    const files = repo.git("diff", "--name-only", "--no-renames", `${id}^`, id).split("\n");
    const after = new Set(files.flatMap((file) => changedBy.get(file) ?? []));
    for (const file of files) changedBy.set(file, id);
    tasks[[id, ...after].join(":")] = `git diff --binary ${id}^ ${id} | git apply`;
  }
  return tasks;
}

/** With default settings, from the start of the backlog to the end of its accept. */
async function spendNight(world: World, replay: Replay, command: string) {
  const { repo, env } = world;
  const { project, mirror } = replay;
  const giga = (...args: string[]) => timeCommand([process.execPath, command, ...args], { cwd: repo.path, env });
  const counted = (what: string, line: string) =>
    JSON.stringify(`curl --silent --fail http://${mirror.address}/${what} && ${line}`);
  const tasks = rewind(world, replay);
  const setup = counted("setup", project.setup(mirror.address));
  repo.commit({ ".giga/config.toml": `setup = ${setup}\nchecks = [${counted("check", project.check)}]\n` });
  await giga("project", "trust", "--yes");
  await giga("rule", "add", "allow", "network", mirror.address);
  await addTasks(world, tasks);

  Object.assign(mirror.counts, { setup: 0, check: 0 });
  let ms = 0;
  const megabytes = await peakMegabytes(world.data, async () => {
    ms += await giga("task", "start", "--agent", "test");
    ms += await giga("task", "accept", ...Object.keys(tasks).map((name) => name.slice(0, 8)), "--yes");
  });
  repo.git("diff", "--exit-code", project.last, "HEAD", "--", ".", ":!.giga");
  return { s: ms / 1000, "set-ups": mirror.counts.setup, "check runs": mirror.counts.check, MB: megabytes };
}

/** So that the first night does not pay for the mirror's downloads. */
function fillMirror(world: World, replay: Replay): Promise<number> {
  rewind(world, replay);
  const setup = replay.project.setup(replay.mirror.address);
  return timeCommand(["sh", "-c", setup], { cwd: world.repo.path, env: world.env });
}

async function compare(replay: Replay, earlier: string): Promise<Measurement[]> {
  await withWorld((world) => fillMirror(world, replay));
  const ours = await withWorld((world) => spendNight(world, replay, GIGA));
  const theirs: Record<string, number> = await withWorld((world) => spendNight(world, replay, earlier));
  return Object.entries(ours).map(([unit, value]) => ({
    label: `${COMMITS} commits of ${replay.project.name}`,
    value,
    unit,
    baseline: { label: "the earlier version", value: theirs[unit] ?? Number.NaN },
  }));
}

export const rows: Rows = {
  async "night-real"() {
    const { CLONES: clones, EARLIER: earlier } = process.env;
    if (!clones || !earlier) {
      console.error("night-real is left out. docs/benchmarks.md says how to set CLONES and EARLIER.");
      return [];
    }
    const registry = execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim();
    const mirror = await startMirror(join(clones, "wheels"), registry);
    const measured: Measurement[] = [];
    for (const project of PROJECTS) measured.push(...(await compare({ project, clones, mirror }, earlier)));
    return measured;
  },
};

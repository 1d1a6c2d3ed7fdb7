import { diskUsage } from "../../src/core/disk-usage.ts";
import { addHonestTasks, countedProject } from "../../tests/support/counted-night.ts";
import { addTasks, TEST_AGENT_FLAGS } from "../../tests/support/tasks.ts";
import { GIGA, type World, withWorld } from "../../tests/support/world.ts";
import { type Measurement, median, type Rows, timeCommand } from "../measure.ts";
import { peakMegabytes } from "../nights/disk.ts";
import { processorMs } from "../processes.ts";
import { ratio } from "../services.ts";

const PACKAGES = "mkdir deps/many && head -c 300m /dev/urandom | split -a 4 -b 15729 - deps/many/";

const timeGiga = ({ repo, env }: World, ...args: string[]) =>
  timeCommand([process.execPath, GIGA, ...args], { cwd: repo.path, env });

/** With default settings, so in the sandbox and with findings. */
async function work(world: World, tasks: number, parallel: number): Promise<number> {
  const time = await timeGiga(world, "task", "start", "--agent", "test", "--parallel", String(parallel));
  if (world.repo.git("rev-list", "--count", "main..giga/next") !== `${tasks}`) throw new Error("Not all are staged.");
  return time;
}

const countRuns = (tasks: number) =>
  withWorld(async (world) => {
    const counts = await countedProject(world, { check: "sleep 0.5" });
    await addHonestTasks(world, tasks, { agent: "sleep 1" });
    await work(world, tasks, 2);
    await timeGiga(world, "task", "accept", "--yes");
    return counts;
  });

async function peakDisk(world: World): Promise<Measurement[]> {
  await countedProject(world, { setup: PACKAGES, check: "sleep 2" });
  const { workspace } = await world.giga.run("echo", "one", "--permissions", "sandbox");
  const one = (await diskUsage(workspace)) / 2 ** 20;
  await addHonestTasks(world, 20, { agent: "sleep 5" });
  const peak = await peakMegabytes(world.data, () => work(world, 20, 4));
  return [ratio("peak disk for 20 tasks, 4 at a time", "MB", peak, ["one set-up worktree", one], 7)];
}

const cpuMs = async ({ giga }: World): Promise<number> => processorMs((await giga.api()).pid);

async function cpuOf(world: World, ...args: string[]): Promise<number> {
  const before = await cpuMs(world);
  await timeGiga(world, ...args);
  return (await cpuMs(world)) - before;
}

/** Gives the processor time of each 20 tasks, and of accepting one: the first, and one from the middle. */
const growBacklog = (count: number) =>
  withWorld(async (world) => {
    const twenties: number[] = [];
    for (let done = 0; done < count; done += 20) {
      const names = Array.from({ length: 20 }, (_, index) => `t${done + index}`);
      await addTasks(world, Object.fromEntries(names.map((name) => [name, `echo ${name} > file-${name}`])));
      twenties.push(await cpuOf(world, "task", "start", ...TEST_AGENT_FLAGS, "--check", "true"));
    }
    async function acceptEach(first: number): Promise<number> {
      const samples: number[] = [];
      for (let index = first; index < first + 3; index++) {
        samples.push(await cpuOf(world, "task", "accept", `t${index}`, "--yes"));
      }
      return median(samples);
    }
    return { twenties, accept: await acceptEach(count / 2) };
  });

export const rows: Rows = {
  night: () =>
    withWorld(async (world) => {
      await countedProject(world, { setup: "sleep 10", check: "sleep 2" });
      await addHonestTasks(world, 20, { agent: "sleep 5" });
      const bound: [string, number] = ["one set-up and five rounds", 45_000];
      return [ratio("20 tasks that each add a test, 4 at a time", "ms", await work(world, 20, 4), bound, 1.4)];
    }),
  async "night-runs"() {
    const [few, many] = [await countRuns(12), await countRuns(120)];
    return [
      { label: "12 tasks and their accept", value: few.setup, unit: "set-ups", target: { atMost: 4 } },
      { label: "120 tasks and their accept", value: many.setup, unit: "set-ups", target: { atMost: 4 } },
      { label: "12 tasks and their accept", value: few.check, unit: "check runs", target: { atMost: 33 } },
    ];
  },
  "night-disk": () => withWorld(peakDisk),
  async "night-growth"() {
    const [few, many] = [await growBacklog(20), await growBacklog(200)];
    const [first = 0, last = 0] = [many.twenties[0], many.twenties.at(-1)];
    return [
      ratio("processor time to accept one task of 200", "ms", many.accept, ["one of 20", few.accept], 1.5),
      ratio("processor time for the last 20 of 200 tasks", "ms", last, ["the first 20", first], 1.2),
    ];
  },
};

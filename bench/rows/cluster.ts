import { REAL_AGENTS } from "../../tests/support/agents.ts";
import { makeHub, startTemporal } from "../../tests/support/cluster.ts";
import { processFigure } from "../../tests/support/history.ts";
import { type World, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Measurement, type Rows } from "../measure.ts";
import { descendantsOf, processorMs, residentMegabytes } from "../processes.ts";

const WAITING_AGENT = `read -r _; echo '{"id":1,"result":{"protocolVersion":1}}'
read -r _; echo '{"id":2,"result":{"sessionId":"s"}}'
read -r _; sleep 5; echo done > result.txt; echo '{"id":3,"result":{"stopReason":"end_turn"}}'; cat`;
const SLOTS = 5;

async function withCluster<T>(
  work: (world: World, addWorker: (name: string) => Promise<World>) => Promise<T>,
): Promise<T> {
  const temporal = await startTemporal();
  return withWorld(async (world) => {
    const hub = makeHub(world, temporal, { heartbeat: 30 });
    const addAgent = ({ giga }: World) => giga.json(["harness", "add", "waits", "--", "/bin/sh", "-c", WAITING_AGENT]);
    await addAgent(world);
    const addWorker = async (name: string) => {
      const worker = await hub.addWorker(name, { slots: SLOTS });
      await addAgent(worker.world);
      return worker.world;
    };
    return work(world, addWorker).finally(hub.close);
  }).finally(temporal.close);
}

async function timeRuns({ giga, repo }: World, count: number, body: object): Promise<number> {
  const api = await giga.api();
  const began = performance.now();
  const runs = [];
  while (runs.length < count) {
    runs.push(await api.call("POST /api/runs", { body: { prompt: "go", cwd: repo.path, ...body } }));
  }
  for (const { sessionId } of runs) {
    for await (const { type, data } of api.events(sessionId)) {
      if (type !== "run.finished") continue;
      if (data.error) throw new Error(data.error.message);
      break;
    }
  }
  return performance.now() - began;
}

const cluster = () =>
  withCluster(async (world, addWorker) => {
    const worker = await addWorker("one");
    const api = { hub: await world.giga.api(), worker: await worker.giga.api() };
    const { remote, local } = await interleaved(15, {
      remote: () => timeRuns(world, 1, { agent: "echo", on: "pool" }),
      local: () => timeRuns(world, 1, { agent: "echo" }),
    });
    const before = await processorMs(api.hub.pid);
    const one = await timeRuns(world, 100, { agent: "waits", on: "pool" });
    const hubMs = ((await processorMs(api.hub.pid)) - before) / 100;
    await addWorker("two");
    const two = await timeRuns(world, 100, { agent: "waits", on: "pool" });
    const memory = (pid: number): number => processFigure(pid, "status", "VmHWM") / 1024;
    return [
      {
        label: "100 runs on one worker",
        value: one,
        unit: "ms",
        baseline: { label: "on two", value: two },
        target: { atLeast: 1.8 },
      },
      { label: "time that remote dispatch adds to a run", value: remote - local, unit: "ms" },
      { label: "the hub's processor time for a run, git included", value: hubMs, unit: "ms" },
      { label: "the hub's peak memory", value: memory(api.hub.pid), unit: "MB" },
      { label: "a worker's peak memory, without its agents", value: memory(api.worker.pid), unit: "MB" },
    ];
  });

/** What each agent's processes hold after one turn. They stay for the next. */
async function agentMemory(): Promise<Measurement[]> {
  const measurements = [];
  for (const agent of REAL_AGENTS) {
    const megabytes = await withWorld(async ({ giga }) => {
      await giga.run(agent, "@say hello");
      return residentMegabytes(await descendantsOf((await giga.api()).pid));
    });
    measurements.push({ label: `a run of ${agent}`, value: megabytes, unit: "MB" });
  }
  return measurements;
}

export const rows: Rows = { cluster, "agent-memory": agentMemory };

import type { ChildProcess } from "node:child_process";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deferred, settlesWithin } from "../../src/core/concurrency.ts";
import { createLineSplitter } from "../../src/core/lines.ts";
import { TEST_AGENT } from "../../tests/support/agents.ts";
import { processFigure } from "../../tests/support/history.ts";
import { type World, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Measurement, type Rows } from "../measure.ts";
import { ratio } from "../services.ts";

const EVENTS = 300_000;
const AGENTS = 100;
const SECONDS = 10;

/** The least that any program must do with the same agent: parse each line, and append it to a file. */
async function parseAndAppend(world: World): Promise<number> {
  const agent: ChildProcess = spawn(process.execPath, [TEST_AGENT], {
    env: world.env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const log = createWriteStream(join(world.root, "baseline.jsonl"));
  let first = 0;
  const done = deferred();
  const lines = createLineSplitter({
    maxBytes: 1e6,
    onOverflow() {},
    onLine(line) {
      first ||= performance.now();
      if (JSON.parse(line).id === 1) done.resolve();
      log.write(`${line}\n`);
    },
  });
  agent.stdout?.on("data", lines.push);
  agent.stdin?.write(
    `${JSON.stringify({ id: 1, method: "session/prompt", params: { prompt: [{ text: `@burst ${EVENTS}` }] } })}\n`,
  );
  await done.promise;
  await once(log.end(), "finish");
  agent.kill();
  return (1000 * EVENTS) / (performance.now() - first);
}

const rate = () =>
  withWorld(async (world) => {
    const api = await world.giga.api();
    async function ours(): Promise<number> {
      const run = await api.call("POST /api/runs", {
        body: { prompt: `@burst ${EVENTS}`, agent: "test", cwd: world.repo.path, env: world.env },
      });
      let first = 0;
      let seen = 0;
      for await (const { type } of api.events(run.sessionId)) {
        if (type === "run.finished") break;
        if (type === "message.delta") first ||= performance.now();
        if (type === "message.delta" && ++seen === EVENTS) return (1000 * EVENTS) / (performance.now() - first);
      }
      throw new Error(`Only ${seen} events arrived.`);
    }
    const rates = await interleaved(3, { ours, script: () => parseAndAppend(world) });
    const baseline = { label: "a script that parses and appends", value: rates.script };
    return [
      {
        label: "events from agent to SSE client, stored",
        value: rates.ours,
        unit: "a second",
        baseline,
        target: { atLeast: 1 / 5 },
      },
    ];
  });

const manyRuns = () =>
  withWorld(async (world): Promise<Measurement[]> => {
    world.configure("", `parallel_runs = ${AGENTS}`);
    const api = await world.giga.api();
    // Optimizing and compacting memory in each of a hundred processes would alone fill two cores.
    const agent = [process.execPath, "--no-opt", "--no-memory-reducer", TEST_AGENT];
    await world.giga.json(["harness", "add", "plain", "--", ...agent]);
    const delays = [] as number[];
    const gate = join(world.root, "go");
    const allReady = deferred();
    const allSent = deferred();
    let ready = 0;
    async function follow(): Promise<void> {
      // Each agent stays until all have finished, so that what is timed is a hundred streaming at once.
      const prompt = `@say ready.\n@await ${gate}\n@clock ${SECONDS * 50} 20\n@hang`;
      const run = await api.call("POST /api/runs", {
        body: { prompt, agent: "plain", cwd: world.repo.path, env: world.env },
      });
      for await (const { type, data } of api.events(run.sessionId)) {
        if (type === "run.finished") return;
        if (type !== "message.delta") continue;
        if (data.text === "ready." && ++ready === AGENTS) allReady.resolve();
        if (/^\d/.test(data.text) && delays.push(Date.now() - Number(data.text)) === AGENTS * SECONDS * 50) {
          allSent.resolve();
        }
      }
    }
    for (let started = 0; started < AGENTS; started++) follow().catch(allReady.reject);
    await allReady.promise;
    writeFileSync(gate, "");
    await settlesWithin(allSent.promise, 6 * SECONDS * 1000);
    return [
      {
        label: "100 agents, deltas lost",
        value: AGENTS * SECONDS * 50 - delays.length,
        unit: "deltas",
        target: { atMost: 0 },
      },
      {
        label: "100 agents, p99 from emission to receipt",
        value: delays.sort((a, b) => a - b)[Math.floor(delays.length * 0.99)] ?? Number.NaN,
        unit: "ms",
        target: { atMost: 50 },
      },
      {
        label: "100 agents, the service's peak memory",
        value: processFigure(api.pid, "status", "VmHWM") / 1024,
        unit: "MB",
        target: { atMost: 250 },
      },
    ];
  });

const peakDuring = (megabytes: number, readers = 1) =>
  withWorld(async ({ giga, root }) => {
    const gate = join(root, "go");
    const run = await giga.detach("test", `@await ${gate}\n@flood ${megabytes}`);
    const api = await giga.api();
    const request = { id: run.sessionId, query: {}, headers: { accept: "text/event-stream" } };
    const stalled = [];
    while (stalled.length < readers) stalled.push(await api.open("GET /api/sessions/{id}/events", request));
    writeFileSync(gate, "");
    while (!(await api.call("GET /api/runs/{id}", { id: run.id })).finishedAt) await sleep(100);
    for (const reader of stalled) reader.destroy();
    return processFigure(api.pid, "status", "VmHWM") / 1024;
  });

export const rows: Rows = {
  "event-rate": rate,
  "many-runs": manyRuns,
  "stalled-readers": async () => [
    ratio(
      "peak memory, 200 stalled readers of 20 MB",
      "MB",
      await peakDuring(20, 200),
      ["one", await peakDuring(20)],
      1.5,
    ),
  ],
  flood: async () => [
    ratio(
      "peak memory for 200 MB of output, reader stalled",
      "MB",
      await peakDuring(200),
      ["20 MB", await peakDuring(20)],
      1.3,
    ),
  ],
};

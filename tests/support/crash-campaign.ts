import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { isDisconnect } from "../../src/cli/connection.ts";
import type { SessionEvent } from "../../src/contracts/events.ts";
import { isFinal, type Run } from "../../src/contracts/execution.ts";
import { readTextIfPresent } from "../../src/core/files.ts";
import { TEST_AGENT, writeFile } from "./agents.ts";
import { type FaultyService, startFaultyService } from "./faulty-service.ts";
import { pidsWith } from "./processes.ts";
import { type World, withWorld } from "./world.ts";

const ROUNDS_PER_WORLD = 20;
const LONGEST_DELAY_MS = 900;

/** What the service acknowledged or delivered before it died. */
interface Witness {
  runs: Run[];
  events: SessionEvent[];
  approved: string[];
  canceled: string[];
  applied: boolean;
}

export function seeded(seed: number): () => number {
  let draws = 0;
  return () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

/** Three clients at once: one applies a change, one approves a command, one cancels a run. */
async function work(service: FaultyService, world: World, name: string, witness: Witness): Promise<void> {
  async function client(prompt: string, react: (event: SessionEvent, run: Run) => unknown): Promise<void> {
    const run = await service.call("POST /api/runs", {
      body: { prompt: `${name}\n${prompt}`, agent: "marked", cwd: world.repo.path, env: world.env },
    });
    witness.runs.push(run);
    for await (const event of service.events(run.sessionId)) {
      witness.events.push(event);
      await react(event, run);
      if (event.type === "run.finished") return;
    }
  }
  const results = await Promise.allSettled([
    client(`@sneak echo ${name} >> ${name}.txt\n@say written\n@stream 5 1`, async ({ type }, { id }) => {
      if (type === "run.finished")
        witness.applied = (await service.call("POST /api/sessions/{id}/apply", { id, body: {} })).applied;
    }),
    client(`@shell echo ${name} >> "$HOME/${name}"`, async ({ type, data }) => {
      if (type === "approval.requested")
        witness.approved.push((await service.call("POST /api/inbox/{id}/approve", { id: data.id, body: {} })).item.id);
    }),
    client(
      `@sneak echo ${name} > kept.txt; sh -c 'sleep 600; :' ${world.root}/orphan >/dev/null &\n@say written\n@hang`,
      async ({ type }, { id }) => {
        if (type === "message.delta")
          witness.canceled.push((await service.call("POST /api/runs/{id}/cancel", { id })).id);
      },
    ),
  ]);
  for (const result of results) if (result.status === "rejected" && !isDisconnect(result.reason)) throw result.reason;
}

async function verifyRun(
  service: FaultyService,
  world: World,
  name: string,
  run: Run,
  witness: Witness,
): Promise<void> {
  const id = run.sessionId;
  const { items: events } = await service.call("GET /api/sessions/{id}/events", { id, query: {} });
  const ofType = (wanted: string) => events.filter(({ type }) => type === wanted);
  assert.deepEqual(
    events.map(({ seq }) => seq),
    events.map((_, index) => index + 1),
    "seq has no gaps",
  );
  assert.deepEqual(
    [ofType("run.queued").length, ofType("run.finished").length],
    [1, 1],
    "one first and one final event",
  );
  const lines = events.map(({ type, data }) =>
    /^(run\.started|approval\.)/.test(type) ? JSON.stringify([type, data]) : Symbol(),
  );
  assert.equal(new Set(lines).size, lines.length, "no event is delivered twice");
  const delivered = witness.events.filter(({ sessionId }) => sessionId === id);
  assert.deepEqual(events.slice(0, delivered.length), delivered, "what was delivered is stored");
  assert.equal(run.status, events.find((event) => event.type === "run.finished")?.data.status);
  assert.ok(["succeeded", "canceled", "interrupted"].includes(run.status), JSON.stringify(run.error));
  if (witness.canceled.includes(run.id)) assert.equal(run.status, "canceled");
  if (run.prompt.includes("@shell")) {
    const allowed = events.flatMap(({ type, data }) =>
      type === "approval.resolved" && data.decision.allowed ? data.id : [],
    );
    if (witness.approved.length > 0) assert.deepEqual(allowed, witness.approved, "the decision is kept");
    const ran = (readTextIfPresent(join(world.home, name)) ?? "").split(name).length - 1;
    assert.ok(ran <= allowed.length, "a command runs at most once, and only if allowed");
  }
  if (!delivered.some(({ type }) => type === "message.delta") || run.prompt.includes("@shell")) return;
  const { files } = await service.call("GET /api/sessions/{id}/diff", { id, query: { scope: "session" } });
  assert.match(files[0]?.patch ?? "", new RegExp(`\\+${name}\n$`), "the worktree's content is kept");
  if (run.prompt.includes("@hang")) return;
  const landed = world.repo.has(`${name}.txt`);
  assert.ok(landed || !witness.applied, "an acknowledged apply is there");
  assert.equal(ofType("change.applied").length, Number(landed), "an apply is recorded once, if it happened");
  assert.equal((await service.call("POST /api/sessions/{id}/apply", { id, body: {} })).applied, !landed);
  assert.equal(world.repo.read(`${name}.txt`), `${name}\n`, "an apply is not repeated");
}

async function verify(service: FaultyService, world: World, name: string, witness: Witness): Promise<void> {
  assert.deepEqual([...pidsWith(`${world.root}/agent`), ...pidsWith(`${world.root}/orphan`)], [], "no orphan is left");
  assert.deepEqual(
    (await service.call("GET /api/runs", { query: { active: "true" } })).items,
    [],
    "nothing shows as running",
  );
  assert.deepEqual((await service.call("GET /api/inbox")).items, []);
  const runs = (await service.call("GET /api/runs", { query: {} })).items.filter(({ prompt }) =>
    prompt.startsWith(`${name}\n`),
  );
  assert.equal(new Set(runs.map(({ prompt }) => prompt)).size, runs.length, "no prompt is there twice");
  for (const { id, prompt } of witness.runs)
    assert.equal(runs.find((run) => run.id === id)?.prompt, prompt, "an acknowledged prompt is kept");
  for (const { status } of (await service.call("GET /api/sessions", { query: {} })).items)
    assert.ok(status && isFinal(status), `a session is ${status}`);
  for (const run of runs) await verifyRun(service, world, name, run, witness);
  assert.doesNotMatch(service.log(), / error /);
}

/**
 * Kills the real service again and again, and checks everything after each restart. Odd rounds kill at a seeded
 * moment. Even ones step through the write boundaries. Every fifth kills the recovery as well.
 */
export async function crashCampaign({
  rounds,
  seed,
  onRound,
}: {
  rounds: number;
  seed: number;
  onRound?(done: number): void;
}) {
  const random = seeded(seed);
  const tally = { kills: 0, boundaries: 0, acknowledgedRuns: 0, deliveredEvents: 0 };
  for (let first = 0; first < rounds; first += ROUNDS_PER_WORLD) {
    await withWorld(async (world) => {
      writeFile(
        join(world.data, "harnesses.json"),
        JSON.stringify([{ id: "marked", command: [process.execPath, TEST_AGENT, `${world.root}/agent`] }]),
      );
      const start = async () => (await startFaultyService(world)) ?? assert.fail("The service did not start.");
      const witnessOf = (): Witness => ({ runs: [], events: [], approved: [], canceled: [], applied: false });
      let service = await start();
      await service.order({});
      await work(service, world, "uncrashed", witnessOf());
      tally.boundaries = await service.order({});

      for (let round = first; round < Math.min(rounds, first + ROUNDS_PER_WORLD); round++) {
        const name = `round-${round}`;
        const witness = witnessOf();
        const { child } = service;
        const crashAt = round % 2 === 0 ? 1 + Math.floor(((round + 2 * random()) / rounds) * tally.boundaries) : 0;
        await service.order({ crashAt });
        const timer = crashAt ? undefined : setTimeout(() => child.kill("SIGKILL"), random() * LONGEST_DELAY_MS);
        await work(service, world, name, witness);
        clearTimeout(timer);
        child.kill("SIGKILL");
        await service.exited;
        tally.kills += 1;
        if (round % 5 === 4) {
          const survivor = await startFaultyService(world, { fault: { crashAt: 1 + Math.floor(random() * 25) } });
          survivor?.child.kill("SIGKILL");
          await survivor?.exited;
          tally.kills += 1;
        }
        service = await start();
        await verify(service, world, name, witness).catch((cause) => {
          throw new Error(
            `Round ${round} of seed ${seed}, crashed at ${crashAt || "a moment"}: ${cause.message}\n${service.log()}`,
            { cause },
          );
        });
        tally.acknowledgedRuns += witness.runs.length;
        tally.deliveredEvents += witness.events.length;
        onRound?.(round + 1);
      }
    });
  }
  return tally;
}

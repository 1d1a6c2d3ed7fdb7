import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { FinalStatus, isFinal } from "../../src/contracts/execution.ts";
import { systemClock } from "../../src/core/clock.ts";
import { GigaError } from "../../src/core/errors.ts";
import { createLineSplitter } from "../../src/core/lines.ts";
import { createRedactor } from "../../src/core/redaction.ts";
import { QUEUED, transition } from "../../src/runtime/jobs/lifecycle.ts";
import { openRuntime } from "../../src/runtime/service.ts";
import { readEventPage } from "../../src/sessions/events/history.ts";
import { openEventWriter } from "../../src/sessions/storage/filesystem/event-writer.ts";
import { recordingLogger, temporaryFolder } from "../support/storage.ts";

fc.configureGlobal({ seed: 20_261_225, numRuns: 200 });

const cuts = fc.array(fc.nat(400), { maxLength: 30 });
const chunk = (whole, at: number[]) =>
  [0, ...at.toSorted((a, b) => a - b)].map((start, index, all) => whole.slice(start, all[index + 1]));

test("a run ends at most once, stays ended, and only its current attempt can end it", () => {
  const signal = fc.oneof(
    fc.constantFrom({ type: "claim" }, { type: "wait" }, { type: "resume" }, { type: "edit", prompt: "p" }),
    fc.record({
      type: fc.constant("finish"),
      attempt: fc.nat(2),
      outcome: fc.record({ status: fc.constantFrom(...FinalStatus.options), error: fc.constant(null) }),
    }),
  );
  fc.assert(
    fc.property(fc.array(signal, { maxLength: 20 }), (signals) => {
      let state = QUEUED;
      for (const next of signals) {
        const step = transition(state, next);
        if (!step) continue;
        expect(isFinal(state.status)).toBe(false);
        expect(step.state.revision).toBe(state.revision + 1);
        expect(step.event.type === "run.finished").toBe(isFinal(step.state.status));
        if (next.type === "finish") expect(next.attempt).toBe(state.attempt);
        if (step.state.status === "succeeded") expect(state.attempt).toBe(1);
        state = step.state;
      }
    }),
  );
});

const SETTINGS = {
  agent: "echo",
  mode: "edit",
  permissions: "ask",
  model: null,
  effort: null,
  checks: [],
  fixAttempts: 0,
  timeoutSeconds: null,
  noInput: false,
};

function openQueue(limit: number, clock = systemClock) {
  const events = [];
  const running = new Map();
  const runtime = openRuntime({
    path: ":memory:",
    deliver: (event) => events.push(event),
    clock,
    logger: recordingLogger(),
  });
  const execute = (job, signal) =>
    new Promise((resolve) => {
      running.set(job.runId, { job, end: () => resolve({ status: "succeeded", error: null }) });
      signal.addEventListener("abort", () => resolve({ status: "canceled", error: null }));
    }).finally(() => running.delete(job.runId));
  runtime.start({ limit, execute });
  const enqueue = (runId, sessionId) =>
    runtime.enqueue({
      runId,
      sessionId,
      payload: { prompt: "p", work: { kind: "turn" }, settings: SETTINGS, credentials: null },
      queued: {},
    });
  return { runtime, events, running, enqueue };
}

test("the queue keeps a session's order and its limit, wastes no slot, and ends each job once", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("add", "add", "end", "cancel"), fc.nat(3)), { maxLength: 25 });
  await fc.assert(
    fc.asyncProperty(steps, fc.integer({ min: 1, max: 3 }), async (script, limit) => {
      const { runtime, events, running, enqueue } = openQueue(limit);
      const added: string[] = [];
      for (const [verb, pick] of script) {
        if (verb === "add") enqueue(`run_${added.push(`run_${added.length + 1}`)}`, `ses_${pick}`);
        if (verb === "end") [...running.values()][pick % running.size]?.end();
        if (verb === "cancel")
          await runtime.cancel(added.at(-1 - pick) ?? "", new GigaError("canceled", { message: "", remedy: "" }));
        await setImmediate();
        const sessions = new Set(runtime.jobs().map(({ sessionId }) => sessionId));
        expect(running.size).toBe(Math.min(limit, sessions.size));
        for (const { job } of running.values()) expect(runtime.jobs(job.sessionId)[0].runId).toBe(job.runId);
      }
      await runtime.drain();
      runtime.close();
      expect(events.flatMap(({ type, runId }) => (type === "run.finished" ? runId : [])).sort()).toEqual(added.sort());
    }),
    { numRuns: 60 },
  );
});

test("a lease that ran out during a sleep is renewed, not lost", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  let elapsed = 0;
  const { runtime, enqueue } = openQueue(1, { now: Date.now, elapsed: () => elapsed });
  enqueue("run_a", "ses_a");
  await setImmediate();

  elapsed += 86_400_000;
  vi.advanceTimersByTime(60_000);

  expect(runtime.job("run_a")?.status).toBe("running");
  await runtime.drain();
});

test("from any cursor, pages of any size give each later event once, in order", () => {
  const folder = temporaryFolder();
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.nat(200), fc.nat(60_000)), { maxLength: 40 }),
      fc.nat(45),
      fc.integer({ min: 1, max: 9 }),
      (sizes, start, limit) => {
        const path = join(folder, randomUUID());
        const writer = openEventWriter(path);
        for (const size of sizes)
          writer.write(
            [
              {
                sessionId: "ses_a",
                runId: null,
                time: "",
                type: "message.delta",
                data: { id: "m", text: "я\n".repeat(size / 2) },
              },
            ],
            { durable: false },
          );
        writer.close();
        const seen = [];
        for (let cursor = String(start); cursor !== null; ) {
          const page = readEventPage(path, "ses_a", { after: Number(cursor), limit });
          seen.push(...page.items.map(({ seq }) => seq));
          cursor = page.nextCursor;
        }
        expect(seen).toEqual(sizes.map((_, index) => index + 1).slice(start));
      },
    ),
    { numRuns: 60 },
  );
});

test("lines are the same however their bytes are cut", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "grapheme", maxLength: 20 })), cuts, (lines, at) => {
      const seen = [];
      const splitter = createLineSplitter({
        maxBytes: 40,
        onLine: (line) => seen.push(line),
        onOverflow: () => seen.push(null),
      });
      for (const piece of chunk(Buffer.from(lines.map((line) => `${line}\n`).join("")), at)) splitter.push(piece);
      splitter.end();
      expect(seen).toEqual(lines.map((line) => (Buffer.byteLength(line) > 40 ? null : line)));
    }),
  );
});

test("a stream is redacted as its whole text is, however it is cut", () => {
  const secret = "hunter2-hunter2";
  const part = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 6 }),
    fc.constantFrom(secret, secret.slice(0, 9), " ", "sk-", ` ghp_${"a1".repeat(12)}`),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 20 }), cuts, (parts, at) => {
      const redactor = createRedactor([secret]);
      const whole = parts.join("");
      const stream = redactor.stream();
      const streamed = chunk(whole, at).map(stream.push).join("") + stream.end();
      expect(streamed).toBe(redactor.text(whole));
      expect(streamed).not.toContain(secret);
    }),
  );
});

import type { ClusterConfig } from "../../contracts/settings.ts";
import { createLimiter } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { say } from "../../core/messages/say.ts";
import { VERSION } from "../../core/version.ts";
import type { Welcome } from "./cluster.ts";
import { HELLO_SECONDS, type WorkerReport } from "./repository.ts";
import { serverAt } from "./temporal/loading.ts";
import { serveQueues } from "./temporal/serving.ts";

// A follow-up is taken at once and then waits for a slot, so that a late start means "gone" and never "busy".
const FOLLOW_UPS = 1000;

export interface WorkerOptions {
  temporal: string;
  labels: string[];
  slots: number;
  onReady(): void;
}

interface Deps {
  logger: Logger;
  config: ClusterConfig;
  env: Environment;
  /** How many runs this machine does at once. */
  limit: number;
  hello(report: WorkerReport): Promise<Welcome>;
  perform(job: { runId: string; sessionId: string }, stop: AbortSignal): Promise<void>;
}

/** The hub's own refusal is final. Anything else is the link, which may come back. */
export function isRefusal(error: unknown): error is GigaError {
  return error instanceof GigaError && error.code !== "service_unavailable";
}

function explainSilence(error: unknown): never {
  if (isRefusal(error)) throw error;
  throw new GigaError("service_unavailable", say("workers.hubSilent", { detail: messageOf(error) }));
}

/** Takes the hub's jobs until the signal aborts. Rejects when the hub refuses this worker, also later on. */
export async function serveAsWorker(
  { logger, config, env, limit, hello, perform }: Deps,
  { temporal, labels, slots, onReady }: WorkerOptions,
  signal: AbortSignal,
): Promise<void> {
  if (slots > limit) {
    throw new GigaError("invalid_input", say("workers.tooManySlots", { limit, slots }));
  }
  const report = { labels, slots, version: VERSION };
  const { namespace, tls, labelQueues, ownQueue } = await hello(report).catch(explainSilence);
  const server = await serverAt(temporal, { ...config, namespace, tls: tls || config.tls }, env);
  if (signal.aborted) return;

  const ended = new AbortController();
  signal.addEventListener("abort", () => ended.abort());
  const endIfRefused = (error: unknown): void => {
    if (isRefusal(error)) ended.abort(error);
  };
  const presence = setInterval(() => hello(report).catch(endIfRefused), HELLO_SECONDS * 1000);
  const withSlot = createLimiter(slots);
  await serveQueues(
    {
      server,
      queues: [...labelQueues.map((name) => ({ name, slots })), { name: ownQueue, slots: FOLLOW_UPS }],
      logger,
      onReady,
      perform: (job, stop) => withSlot(() => perform(job, stop)),
    },
    ended.signal,
  ).finally(() => clearInterval(presence));
  if (isRefusal(ended.signal.reason)) throw ended.signal.reason;
}

import { createLimiter } from "../../core/concurrency.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { VERSION } from "../../core/version.ts";
import { HELLO_SECONDS, serveQueues } from "../../runtime/api.ts";
import { isRefusal, performRun, type WorkerDeps } from "./performing.ts";
import type { HubLink } from "./protocol.ts";

export interface WorkOptions {
  hub: HubLink;
  temporal: string;
  labels: string[];
  slots: number;
  onReady(): void;
}

// A follow-up is taken at once and then waits for a slot, so that a late start means "gone" and never "busy".
const FOLLOW_UPS = 1000;

/** Rejects when the hub refuses this worker, also later on. */
export async function work(
  deps: WorkerDeps,
  { hub, temporal, labels, slots, onReady }: WorkOptions,
  signal: AbortSignal,
): Promise<void> {
  const { parallel_runs: limit } = deps.userConfig().service;
  if (slots > limit)
    throw new GigaError("invalid_input", {
      message: `This machine does ${limit} runs at once, which is fewer than ${slots}.`,
      remedy: `Raise that with \`giga settings set service.parallel_runs ${slots}\`.`,
    });
  const hello = () => hub.hello({ labels, slots, version: VERSION });
  const { namespace, tls, labelQueues, ownQueue } = await hello().catch((error) => {
    throw isRefusal(error)
      ? error
      : new GigaError("service_unavailable", {
          message: `The hub does not answer: ${messageOf(error)}`,
          remedy: "Check --hub, and that the hub is running.",
        });
  });
  const [ended, withSlot] = [new AbortController(), createLimiter(slots)];
  if (signal.aborted) return;
  signal.addEventListener("abort", () => ended.abort());
  const presence = setInterval(
    () => hello().catch((error) => isRefusal(error) && ended.abort(error)),
    HELLO_SECONDS * 1000,
  );
  const queues = [...labelQueues.map((name) => ({ name, slots })), { name: ownQueue, slots: FOLLOW_UPS }];
  await serveQueues(
    {
      server: { address: temporal, namespace, tls },
      queues,
      logger: deps.logger,
      onReady,
      perform: (task, stop) => withSlot(() => performRun(deps, hub, task, stop)),
    },
    ended.signal,
  ).finally(() => clearInterval(presence));
  if (isRefusal(ended.signal.reason)) throw ended.signal.reason;
}

import { once } from "node:events";
import { createRequire } from "node:module";
import { constantError, type GigaError, messageOf } from "../../../core/errors.ts";
import type { Logger } from "../../../core/instrumentation.ts";
import { say } from "../../../core/messages/say.ts";
import { CANCELED, LEASE_LOST } from "../dispatch.ts";
import { connectNative, loadTemporal, type Server } from "./loading.ts";
import type { Task } from "./workflow.ts";

// Each heartbeat is a write to Temporal's database.
const BEATS_PER_TIMEOUT = 10;

interface Serving {
  server: Server;
  /** With the number of tasks that may be taken from each at once. */
  queues: { name: string; slots: number }[];
  logger: Logger;
  /** The signal's reason is a `GigaError`. A throw has Temporal offer the task again. */
  perform(task: Task, signal: AbortSignal): Promise<void>;
  onReady(): void;
}

const WORKER_STOPPED = constantError("interrupted", () => say("workers.stopped"));
/** By the reason that Temporal gives for canceling an activity. */
const CAUSES: Record<string, GigaError> = { CANCELLED: CANCELED, WORKER_SHUTDOWN: WORKER_STOPPED };

/** Takes tasks from Temporal until the signal aborts, and then stops those in progress. */
export async function serveQueues(
  { server, queues, logger, perform, onReady }: Serving,
  signal: AbortSignal,
): Promise<void> {
  const sdk = await loadTemporal(logger);
  const connection = await connectNative(sdk, server);
  // The worker package's own copy, which is the one that holds the context.
  const { Context }: typeof import("@temporalio/activity") = createRequire(
    createRequire(import.meta.filename).resolve("@temporalio/worker"),
  )("@temporalio/activity");

  async function activity(task: Task): Promise<void> {
    const context = Context.current();
    const stop = new AbortController();
    context.cancelled.catch(({ message }) => stop.abort(CAUSES[message] ?? LEASE_LOST));
    const { heartbeatTimeoutMs = 0 } = context.info;
    const beat = setInterval(() => context.heartbeat(), heartbeatTimeoutMs / BEATS_PER_TIMEOUT);
    try {
      await perform(task, stop.signal);
    } catch (error) {
      if (context.cancellationSignal.aborted && stop.signal.reason === CANCELED) await context.cancelled;
      logger.info(`${task.runId} goes back to the queue: ${messageOf(error)}`);
      // Temporal would keep the error's own text.
      throw new Error("The worker could not take the run.");
    } finally {
      clearInterval(beat);
    }
  }

  const workers = await Promise.all(
    queues.map(({ name, slots }) =>
      sdk.Worker.create({
        connection,
        namespace: server.namespace,
        taskQueue: name,
        activities: { perform: activity },
        maxConcurrentActivityTaskExecutions: slots,
        // Temporal would hold a heartbeat back for most of the timeout, and a cancel can come with its answer.
        maxHeartbeatThrottleInterval: "500 ms",
        shutdownForceTime: "30 s",
      }),
    ),
  );
  onReady();
  await Promise.all(
    workers.map((worker) =>
      worker.runUntil(async () => signal.aborted || once(signal, "abort"), { promiseCompletionTimeout: 0 }),
    ),
  );
}

import { setTimeout as sleep } from "node:timers/promises";
import type { ClusterConfig } from "../../../contracts/settings.ts";
import { settlesWithin } from "../../../core/concurrency.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError, messageOf } from "../../../core/errors.ts";
import type { Logger } from "../../../core/instrumentation.ts";
import { say } from "../../../core/messages/say.ts";
import { type Job, outcomeOf } from "../../models.ts";
import { type Dispatcher, LEASE_LOST, type RemoteQueue } from "../dispatch.ts";
import type { WorkerRegistry } from "../repository.ts";
import { bundleWorkflow, connectNative, loadTemporal, serverAt } from "./loading.ts";
import type { Route, Task } from "./workflow.ts";

const RECONNECT_MS = 1000;
// After this, a cancel is final without the worker's word.
const CANCEL_MS = 10_000;

interface Deps {
  queue: RemoteQueue;
  registry: WorkerRegistry;
  config(): ClusterConfig;
  environment(): Promise<Environment>;
  logger: Logger;
  /** The worker that has this session's conversation. */
  lastWorker(sessionId: string): string | null;
  /** Tells a run's worker at once. Temporal tells it only at its next heartbeat. */
  cancel(runId: string): void;
  /** Shuts a run's worker out, and waits for a result that is being taken in. */
  release(runId: string): Promise<void>;
}

export interface TemporalDispatcher extends Dispatcher {
  /** Connects, or says what stands in the way. */
  ready(): Promise<unknown>;
}

/** The hub runs the workflow code itself, so that a workflow goes on when every worker is gone. */
async function connect({ config, environment, registry, logger }: Deps) {
  const { temporal: address, namespace } = config();
  if (!address) {
    throw new GigaError("temporal_unavailable", say("workers.noTemporal"));
  }
  const sdk = await loadTemporal(logger);
  const server = await serverAt(address, config(), await environment());
  const native = await connectNative(sdk, server);
  const worker = await sdk.Worker.create({
    connection: native,
    namespace,
    taskQueue: registry.queueOf("hub"),
    workflowBundle: await bundleWorkflow(),
    stickyQueueScheduleToStartTimeout: "2 s",
  });
  worker.run().catch((error) => logger.error("Temporal's workflow worker stopped", error));
  return { sdk, worker, client: new sdk.Client({ connection: sdk.Connection.lazy(server), namespace }) };
}

export function createTemporalDispatcher(deps: Deps): TemporalDispatcher {
  const { queue, registry, logger } = deps;
  const sent = new Map<string, Promise<void>>();
  let connection: ReturnType<typeof connect> | undefined;
  let draining = false;
  let closed = false;

  function ready(): ReturnType<typeof connect> {
    connection ??= connect(deps).catch((error) => {
      connection = undefined;
      throw error;
    });
    return connection;
  }

  function routeOf({ sessionId, payload }: Job): Route {
    const label = payload.settings.on ?? "";
    const last = registry
      .list()
      .find(({ name, labels }) => name === deps.lastWorker(sessionId) && labels.includes(label));
    return {
      queue: registry.queueOf("label", label),
      preferred: last && registry.queueOf("worker", last.name),
      heartbeatMs: deps.config().heartbeat_seconds * 1000,
    };
  }

  /** Starting the same workflow again only finds it, so this can be repeated until Temporal answers. */
  async function untilEnded(job: Job): Promise<void> {
    const { runId, sessionId } = job;
    const { client, sdk } = await ready();
    const args: [Task, Route] = [{ runId, sessionId }, routeOf(job)];
    if (queue.get(runId)?.status === "queued") {
      await client.workflow.start("dispatch", {
        workflowId: runId,
        taskQueue: registry.queueOf("hub"),
        workflowIdConflictPolicy: "USE_EXISTING",
        args,
      });
    }
    await client.workflow
      .getHandle(runId)
      .result()
      .catch((error) => {
        if (!(error instanceof sdk.WorkflowFailedError || error instanceof sdk.WorkflowNotFoundError)) throw error;
      });
  }

  /** A workflow that ends with the run still queued is started again. With the run begun, its worker is gone. */
  async function follow(job: Job): Promise<void> {
    for (let told = false; !closed && queue.get(job.runId); await sleep(RECONNECT_MS)) {
      const failure = await untilEnded(job).then(() => undefined, messageOf);
      if (failure && !told && !closed) logger.info(`${job.runId} waits for Temporal: ${failure}`);
      told ||= failure !== undefined;
      if (closed || failure || queue.get(job.runId)?.status === "queued") continue;
      await deps.release(job.runId);
      const unfinished = queue.get(job.runId);
      return unfinished && queue.finish(unfinished, outcomeOf(LEASE_LOST));
    }
  }

  return {
    ready,
    wake() {
      for (const runId of draining ? [] : queue.ready()) {
        const job = sent.has(runId) ? undefined : queue.get(runId);
        if (job) {
          sent.set(
            job.runId,
            follow(job)
              .catch((error) => logger.error(`Could not follow ${job.runId}`, error))
              .finally(() => sent.delete(job.runId)),
          );
        }
      }
    },
    stop(runId) {
      const ended = sent.get(runId);
      if (!ended) return undefined;
      deps.cancel(runId);
      connection?.then(({ client }) => client.workflow.getHandle(runId).cancel()).catch(() => {});
      return queue.get(runId)?.status === "queued"
        ? undefined
        : settlesWithin(ended, CANCEL_MS).then(() => deps.release(runId));
    },
    // A worker's run goes on without the hub, so a stop does not wait for it.
    async finishUp() {
      draining = true;
    },
    async drain() {
      closed = true;
      await Promise.all([...sent.keys()].map(deps.release));
      (await connection?.catch(() => undefined))?.worker.shutdown();
    },
  };
}

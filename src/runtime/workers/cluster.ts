import * as z from "zod";
import type { ClusterConfig } from "../../contracts/settings.ts";
import type { Clock } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { constantError, GigaError } from "../../core/errors.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { say } from "../../core/messages/say.ts";
import { VERSION } from "../../core/version.ts";
import { type Job, outcomeOf } from "../models.ts";
import type { Dispatcher, RemoteQueue } from "./dispatch.ts";
import { createWorkerRegistry, type Worker, type WorkerRegistry, type WorkerReport } from "./repository.ts";
import { createTemporalDispatcher } from "./temporal/dispatcher.ts";

const REVOKED = constantError("interrupted", () => say("workers.tokenRevoked"));

export const Welcome = z.object({
  name: z.string(),
  namespace: z.string(),
  tls: z.boolean(),
  labelQueues: z.array(z.string()),
  ownQueue: z.string(),
});
export type Welcome = z.infer<typeof Welcome>;

/** The workers that the hub knows, and the way that jobs reach them. */
export interface Cluster {
  workers: Pick<WorkerRegistry, "add" | "withToken">;
  dispatcher: Dispatcher;
  list(): Worker[];
  revoke(name: string): Promise<void>;
  /** Refuses a label that no job could be sent to. */
  checkLabel(label: string): Promise<void>;
  mayTake(name: string, job: Job): boolean;
  /** Notes that a worker is there, and tells it which queues to take from. */
  welcome(name: string, report: WorkerReport): Welcome;
}

interface Deps {
  queue: RemoteQueue;
  registryPath: string;
  config(): ClusterConfig;
  environment(): Promise<Environment>;
  clock: Clock;
  logger: Logger;
  /** The runs that workers have now. */
  held: { runsOf(worker: string): string[]; cancel(runId: string): void; release(runId: string): Promise<void> };
  lastWorker(sessionId: string): string | null;
}

export function createCluster({
  queue,
  registryPath,
  config,
  environment,
  clock,
  logger,
  held,
  lastWorker,
}: Deps): Cluster {
  const registry = createWorkerRegistry(registryPath, clock);
  const dispatcher = createTemporalDispatcher({
    queue,
    registry,
    config,
    environment,
    logger,
    cancel: held.cancel,
    release: held.release,
    lastWorker,
  });
  const workersWith = (label: string) => registry.list().filter(({ labels }) => labels.includes(label));

  return {
    dispatcher,
    workers: registry,
    list: () => registry.list().map((worker) => ({ ...worker, runIds: held.runsOf(worker.name) })),
    async revoke(name) {
      registry.remove(name);
      for (const runId of held.runsOf(name)) {
        await held.release(runId);
        const job = queue.get(runId);
        if (job) queue.finish(job, outcomeOf(REVOKED));
      }
    },
    async checkLabel(label) {
      await dispatcher.ready();
      if (workersWith(label).length > 0) return;
      throw new GigaError("not_found", say("workers.unknownLabel", { label }));
    },
    mayTake: (name, { payload }) => workersWith(payload.settings.on ?? "").some((worker) => worker.name === name),
    welcome(name, report) {
      if (report.version !== VERSION) {
        throw new GigaError("invalid_input", say("workers.versionsDiffer", { hub: VERSION, worker: report.version }));
      }
      registry.heardFrom(name, report);
      const { namespace, tls } = config();
      const labelQueues = report.labels.map((label) => registry.queueOf("label", label));
      return { name, namespace, tls, labelQueues, ownQueue: registry.queueOf("worker", name) };
    },
  };
}

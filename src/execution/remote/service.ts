import { type Cluster, createCluster, serveAsWorker, type WorkerOptions } from "../../runtime/api.ts";
import type { ExecutionDeps } from "../context.ts";
import type { Controls } from "../runs/controls.ts";
import { createHub, type HubDeps } from "./hub.ts";
import type { HubLink } from "./protocol.ts";
import type { WorkerDeps } from "./worker-run.ts";

type Deps = HubDeps & Omit<WorkerDeps, "steer"> & Pick<ExecutionDeps, "folder">;

export interface WorkOptions extends WorkerOptions {
  hub: HubLink;
}

/** Runs on other machines, from both ends. */
export interface Remote {
  cluster: Cluster;
  /** Takes up the runs that workers had when the last service ended. */
  restore(): void;
  /** What the hub answers to this worker. */
  linkFor(worker: string): HubLink;
  /** Makes this service a worker for another, until the signal aborts. */
  work(options: WorkOptions, signal: AbortSignal): Promise<void>;
}

export function createRemote(deps: Deps, steer: Controls["steer"]): Remote {
  const { runtime, sessions, folder, clock, logger } = deps;
  const hub = createHub(deps);
  const cluster = createCluster({
    queue: runtime.remote,
    registryPath: folder.workers,
    config: () => deps.userConfig().cluster,
    environment: deps.serviceEnvironment,
    clock,
    logger,
    held: hub,
    lastWorker: (sessionId) => sessions.session(sessionId)?.worker ?? null,
  });

  return {
    cluster,
    restore: hub.restore,
    linkFor: (worker) => ({
      ...hub.linkFor(worker, (job) => cluster.mayTake(worker, job)),
      hello: async (report) => cluster.welcome(worker, report),
    }),
    async work(options, signal) {
      const { performRun } = await import("./worker-run.ts");
      await serveAsWorker(
        {
          logger,
          config: deps.userConfig().cluster,
          env: await deps.serviceEnvironment(),
          limit: deps.userConfig().service.parallel_runs,
          hello: (report) => options.hub.hello(report),
          perform: (job, stop) => performRun({ ...deps, steer }, options.hub, job, stop),
        },
        options,
        signal,
      );
    },
  };
}

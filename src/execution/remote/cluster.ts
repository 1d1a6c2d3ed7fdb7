import type { ClusterConfig } from "../../contracts/settings.ts";
import { GigaError } from "../../core/errors.ts";
import { VERSION } from "../../core/version.ts";
import {
  createTemporalDispatcher,
  createWorkerRegistry,
  outcomeOf,
  type TemporalDispatcher,
  type Worker,
  type WorkerRegistry,
} from "../../runtime/api.ts";
import type { RunnerDeps } from "../runner.ts";
import { createDesk } from "./desk.ts";
import type { HubLink } from "./protocol.ts";

const REVOKED = new GigaError("interrupted", {
  message: "The worker's token was revoked while this run was in progress.",
  remedy: "`giga retry` gives it to another worker.",
});

export interface Cluster {
  workers: Pick<WorkerRegistry, "add" | "withToken">;
  dispatcher: TemporalDispatcher;
  list(): Worker[];
  revoke(name: string): Promise<void>;
  checkLabel(label: string): Promise<void>;
  linkFor(worker: string): HubLink;
}

export function createCluster(deps: RunnerDeps): Cluster {
  const { runtime, sessions, logger } = deps;
  const config = (): ClusterConfig => deps.userConfig().cluster;
  const [registry, desk] = [createWorkerRegistry(deps.folder.workers, deps.clock), createDesk(deps)];
  const dispatcher = createTemporalDispatcher({
    queue: runtime.remote,
    registry,
    config,
    logger,
    release: desk.release,
    lastWorker: (id) => sessions.session(id)?.worker ?? null,
  });
  return {
    dispatcher,
    workers: registry,
    list: () => registry.list().map((worker) => ({ ...worker, runIds: desk.runsOf(worker.name) })),
    async revoke(name) {
      registry.remove(name);
      for (const runId of desk.runsOf(name)) {
        await desk.release(runId);
        const job = runtime.remote.get(runId);
        if (job) runtime.remote.finish(job, outcomeOf(REVOKED));
      }
    },
    async checkLabel(label) {
      await dispatcher.ready();
      if (registry.list().some(({ labels }) => labels.includes(label))) return;
      throw new GigaError("not_found", {
        message: `No worker has the label ${label}.`,
        remedy: `See \`giga worker list\`, or start one with \`giga worker --label ${label}\`.`,
      });
    },
    linkFor: (name) => ({
      ...desk.linkFor(name, ({ payload }) =>
        registry.list().some((worker) => worker.name === name && worker.labels.includes(payload.settings.on ?? "")),
      ),
      async hello(report) {
        if (report.version !== VERSION)
          throw new GigaError("invalid_input", {
            message: `The hub is version ${VERSION}, and this worker ${report.version}.`,
            remedy: "Install the same version on both.",
          });
        registry.heardFrom(name, report);
        const { namespace, tls } = config();
        return {
          name,
          namespace,
          tls,
          labelQueues: report.labels.map((label) => registry.queueOf("label", label)),
          ownQueue: registry.queueOf("worker", name),
        };
      },
    }),
  };
}

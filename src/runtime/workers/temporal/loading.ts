import type { ClusterConfig } from "../../../contracts/settings.ts";
import { GigaError, systemCodeOf } from "../../../core/errors.ts";
import type { Logger } from "../../../core/instrumentation.ts";

const PACKAGES = "@temporalio/client @temporalio/worker @temporalio/workflow";

export type Sdk = typeof import("@temporalio/client") &
  Pick<typeof import("@temporalio/worker"), "Worker" | "NativeConnection">;

export type Server = Pick<ClusterConfig, "namespace" | "tls"> & { address: string };

let loaded: Sdk | undefined;

/** Temporal is 200 MB, so a plain install leaves it out. */
export async function loadTemporal(logger: Logger): Promise<Sdk> {
  const [client, worker] = await Promise.all([import("@temporalio/client"), import("@temporalio/worker")]).catch(
    (error) => {
      if (systemCodeOf(error) !== "MODULE_NOT_FOUND") throw error;
      throw new GigaError("temporal_unavailable", {
        message: "Workers need Temporal's packages, which are not installed.",
        remedy: `Install them beside GigaLoom: \`npm install -g ${PACKAGES}\`.`,
      });
    },
  );
  if (!loaded) {
    const log = new worker.DefaultLogger("ERROR", ({ message }) => logger.info(`Temporal: ${message}`));
    worker.Runtime.install({ logger: log, shutdownSignals: [], telemetryOptions: { logging: { filter: "off" } } });
  }
  loaded = { ...client, Worker: worker.Worker, NativeConnection: worker.NativeConnection };
  return loaded;
}

export function connectNative({ NativeConnection }: Sdk, { address, tls }: Server) {
  return NativeConnection.connect({ address, tls }).catch((error) => {
    throw new GigaError("temporal_unavailable", {
      message: `Temporal does not answer at ${address}.`,
      remedy: "Start it, or correct the address.",
      cause: error,
    });
  });
}

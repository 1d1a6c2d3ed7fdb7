import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { ClusterConfig } from "../../../contracts/settings.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError, messageOf, systemCodeOf } from "../../../core/errors.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import type { Logger } from "../../../core/instrumentation.ts";
import { type Advice, say } from "../../../core/messages/say.ts";
import { networkSettingsOf } from "../../../core/network-settings.ts";
import { resolveSecret } from "../../../core/secrets.ts";

const PACKAGES = "@temporalio/client @temporalio/worker @temporalio/workflow";

export type Sdk = typeof import("@temporalio/client") &
  Pick<typeof import("@temporalio/worker"), "Worker" | "NativeConnection">;

export interface Server {
  address: string;
  namespace: string;
  tls: boolean | { serverRootCACertificate: Buffer };
  apiKey?: string;
}

/** Each machine has its own key and authorities. Neither passes from the hub to a worker. */
export async function serverAt(
  address: string,
  { namespace, tls, api_key }: ClusterConfig,
  env: Environment,
): Promise<Server> {
  const reference = api_key ?? (env.TEMPORAL_API_KEY ? { env: "TEMPORAL_API_KEY" } : undefined);
  if (!reference && !tls) return { address, namespace, tls };
  const key = reference && { apiKey: await resolveSecret(reference, env) };
  const own = networkSettingsOf(env).authorities.flatMap((path) => readTextIfPresent(path) ?? []);
  if (own.length === 0) return { address, namespace, tls: true, ...key };
  const { rootCertificates } = await import("node:tls");
  return {
    address,
    namespace,
    tls: { serverRootCACertificate: Buffer.from([...rootCertificates, ...own].join("\n")) },
    ...key,
  };
}

let loaded: Sdk | undefined;

/** Temporal is 200 MB, so a plain install leaves it out. */
export async function loadTemporal(logger: Logger): Promise<Sdk> {
  const [client, worker] = await Promise.all([import("@temporalio/client"), import("@temporalio/worker")]).catch(
    (error) => {
      if (systemCodeOf(error) !== "MODULE_NOT_FOUND") throw error;
      throw new GigaError("temporal_unavailable", say("workers.temporalNotInstalled", { packages: PACKAGES }));
    },
  );
  if (!loaded) {
    const log = new worker.DefaultLogger("ERROR", ({ message }) => logger.info(`Temporal: ${message}`));
    worker.Runtime.install({ logger: log, shutdownSignals: [], telemetryOptions: { logging: { filter: "off" } } });
  }
  loaded = { ...client, Worker: worker.Worker, NativeConnection: worker.NativeConnection };
  return loaded;
}

/** In this process, the bundler would stall every request for seconds, and its memory would slow each later start of git. */
export async function bundleWorkflow(): Promise<{ code: string }> {
  const bundler = join(import.meta.dirname, "..", "workflow-bundler.mjs");
  const { stdout } = await promisify(execFile)(process.execPath, [bundler], { env: {}, maxBuffer: Infinity });
  return { code: stdout };
}

function explain(address: string, reason: string): Advice {
  if (/unauthenticated|unauthorized|permission.?denied|authentication credentials/i.test(reason)) {
    return say("workers.temporalWantsKey", { address });
  }
  if (/certificate/i.test(reason)) {
    return say("workers.temporalNotTrusted", { address });
  }
  return say("workers.temporalSilent", { address });
}

export function connectNative({ NativeConnection }: Sdk, { namespace: _, ...server }: Server) {
  return NativeConnection.connect(server).catch((error) => {
    throw new GigaError("temporal_unavailable", { ...explain(server.address, messageOf(error)), cause: error });
  });
}

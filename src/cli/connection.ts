import type { DataFolder } from "../core/data-folder.ts";
import { GigaError, systemCodeOf } from "../core/errors.ts";
import { readTextIfPresent } from "../core/files.ts";
import { say } from "../core/messages/say.ts";
import { readServiceAddress } from "../core/service-address.ts";
import { VERSION } from "../core/version.ts";
import { type Client, createClient } from "./client.ts";
import type { StartMode } from "./launcher.ts";

export interface RunningService {
  url: string;
  pid: number;
  version: string;
  token: string;
  client: Client;
}

/** Inside a run, the command acts as that run, whatever files it could read. */
export function isInsideRun(env: NodeJS.ProcessEnv): boolean {
  return env.GIGALOOM_RUN_TOKEN !== undefined || env.GIGALOOM_PROCESS !== undefined;
}

export function refuseInsideRun(env: NodeJS.ProcessEnv): void {
  if (!isInsideRun(env)) return;
  throw new GigaError("forbidden", say("cli.insideRun"));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether the connection failed, as opposed to the service refusing. */
export function isDisconnect(error: unknown): boolean {
  return !(error instanceof GigaError) && /^(ECONN|EPIPE)/.test(systemCodeOf(error) ?? "");
}

/** The service that the data folder names, if it answers as that process. */
export async function findService(folder: DataFolder, env: NodeJS.ProcessEnv): Promise<RunningService | undefined> {
  const { url, pid, version } = readServiceAddress(folder) ?? {};
  // Checked first, so that the token is never sent to whatever took the port after a crash.
  // From inside the sandbox no process outside can be seen.
  if (!url || !version || !pid || !(env.GIGALOOM_SANDBOX || isAlive(pid))) return undefined;
  const token = (isInsideRun(env) ? env.GIGALOOM_RUN_TOKEN : readTextIfPresent(folder.token)?.trim()) ?? "";
  const client = createClient({ url, token });
  const answer = await client.call("GET /api/service").catch(() => undefined);
  return answer?.pid === pid ? { url, pid, version, token, client } : undefined;
}

/** Finds the service or starts one. An idle service of another version is replaced. */
export async function connect(
  folder: DataFolder,
  env: NodeJS.ProcessEnv,
  mode: StartMode = "on-demand",
): Promise<RunningService> {
  const found = await findService(folder, env);
  if (found && (found.version === VERSION || isInsideRun(env))) return found;
  refuseInsideRun(env);
  const { startService, stopService } = await import("./launcher.ts");
  if (found) await stopService(found, { onlyIfIdle: true });
  return startService(folder, env, mode, () => findService(folder, env));
}

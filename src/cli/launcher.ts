import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, renameSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { claimDataFolder, type DataFolder } from "../core/data-folder.ts";
import { minimalEnvironment, portableEnvironment } from "../core/environment.ts";
import { type ErrorBody, errorFromBody, GigaError } from "../core/errors.ts";
import { isRecord, parseJson } from "../core/json-codec.ts";
import { joined, type Message, say } from "../core/messages/say.ts";
import type { Client } from "./client.ts";

const POLL_MS = 20;
const RACE_PATIENCE_MS = 1000;
const WAIT_LIMIT_MS = 60_000;
const MAX_LOG_BYTES = 4 * 1024 * 1024;

/**
 * - `on-demand`: exits when idle, and is given no credentials.
 * - `shared`: exits when idle, and uses this environment for runs that bring none.
 * - `resident`: the same, and stays up.
 * - `installed`: stays up, and uses the login shell's environment.
 */
export type StartMode = "on-demand" | "shared" | "resident" | "installed";

function unavailable(why: Message, folder?: DataFolder): GigaError {
  const advice = say("cli.seeServiceLog", { hasPath: Boolean(folder), path: folder?.serviceLog });
  return new GigaError("service_unavailable", joined([why, advice]));
}

/** Resolves once the new service is ready, or has found that another holds the data folder. */
function launch(folder: DataFolder, env: NodeJS.ProcessEnv, mode: StartMode): Promise<void> {
  if ((statSync(folder.serviceLog, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) {
    renameSync(folder.serviceLog, `${folder.serviceLog}.1`);
  }
  const log = openSync(folder.serviceLog, "a", 0o600);
  const child = spawn(process.execPath, [process.argv[1] ?? "", "service", "run", "--json", "--started", mode], {
    cwd: folder.root,
    env: {
      ...(mode === "on-demand" ? minimalEnvironment(env) : portableEnvironment(env)),
      GIGALOOM_DATA_DIR: folder.root,
    },
    stdio: ["ignore", "pipe", log],
    detached: true,
  });
  closeSync(log);
  return new Promise((resolve, reject) => {
    let printed = "";
    child.on("error", reject).on("close", () => reject(unavailable(say("cli.serviceEndedAtStart"), folder)));
    child.stdout?.setEncoding("utf8").on("data", (chunk: string) => {
      printed += chunk;
      const report = parseJson(printed);
      if (!isRecord(report)) return;
      child.stdout?.destroy();
      child.unref();
      if (report.error) reject(errorFromBody(report.error as ErrorBody));
      else resolve();
    });
  });
}

/** Many commands may race to start a service. The lock lets one win, and all of them wait for it here. */
export async function startService<Found>(
  given: DataFolder,
  env: NodeJS.ProcessEnv,
  mode: StartMode,
  find: () => Promise<Found | undefined>,
): Promise<Found> {
  const folder = claimDataFolder(given);
  for (const began = performance.now(); performance.now() - began < WAIT_LIMIT_MS; ) {
    await launch(folder, env, mode);
    // The lock's holder may be on its way out, in which case the next round takes its place.
    for (let waited = 0; waited < RACE_PATIENCE_MS; waited += POLL_MS) {
      const found = await find();
      if (found) return found;
      await sleep(POLL_MS);
    }
  }
  throw unavailable(say("cli.serviceSilent"), folder);
}

/** A process that nobody has reaped yet still takes signals, so Linux is asked for its state. */
function hasExited(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform === "linux" && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return true;
  }
}

export async function stopService(
  { client, pid }: { client: Client; pid: number },
  body: { onlyIfIdle?: boolean; graceSeconds?: number },
): Promise<void> {
  await client.call("POST /api/service/stop", { body });
  for (let waited = 0; !hasExited(pid); waited += POLL_MS) {
    if (waited > WAIT_LIMIT_MS + (body.graceSeconds ?? 0) * 1000) {
      throw unavailable(say("cli.serviceNotStopped", { pid }));
    }
    await sleep(POLL_MS);
  }
}

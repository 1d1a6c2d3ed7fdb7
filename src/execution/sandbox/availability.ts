import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import type { SandboxStatus } from "../../contracts/sandbox.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { type Advice, joined, say } from "../../core/messages/say.ts";
import { findExecutable } from "../../core/paths.ts";
import { ISOLATION } from "./bubblewrap.ts";
import { SANDBOX_EXEC } from "./seatbelt.ts";

const PROBE_TIMEOUT_MS = 20_000;

/** Kernel settings that keep an ordinary user from making the namespaces. */
const RESTRICTIONS = [
  {
    setting: "kernel/apparmor_restrict_unprivileged_userns",
    blocksAt: "1",
    remedy: "sandbox.apparmorRestricts",
  },
  {
    setting: "kernel/unprivileged_userns_clone",
    blocksAt: "0",
    remedy: "sandbox.namespacesOff",
  },
  {
    setting: "user/max_user_namespaces",
    blocksAt: "0",
    remedy: "sandbox.noNamespacesAllowed",
  },
] as const;

const unavailable = (cause: Advice): GigaError =>
  new GigaError("sandbox_unavailable", say("sandbox.cannotStart", { cause }));

export function refuseInPlace(): GigaError {
  return new GigaError("unsupported_setting", say("sandbox.notInPlace"));
}

const kernelSetting = (name: string): Promise<string> => readFile(`/proc/sys/${name}`, "utf8").catch(() => "");

export async function remedyForFailure(readSetting = kernelSetting): Promise<Advice> {
  for (const { setting, blocksAt, remedy } of RESTRICTIONS) {
    const value = await readSetting(setting);
    if (value.trim() === blocksAt) return say(remedy);
  }
  return say("sandbox.containerForbids");
}

async function probe(program: string, args: readonly string[]): Promise<string> {
  try {
    await promisify(execFile)(program, [...args, "/bin/sh", "-c", ":"], { env: {}, timeout: PROBE_TIMEOUT_MS });
    return program;
  } catch (error) {
    const said = messageOf(error).trim().split("\n").at(-1) ?? "";
    throw unavailable(joined([said, await remedyForFailure()]));
  }
}

export interface Availability {
  /** Resolves with the program that confines, or refuses with the remedy. */
  programFor(env: Environment): Promise<string>;
  status(env: Environment): Promise<SandboxStatus>;
}

export function createAvailability(): Availability {
  // A failure is not remembered, so that mending it shows at once.
  const working = new Set<string>();

  async function remembered(program: string, args: readonly string[]): Promise<string> {
    if (!working.has(program)) working.add(await probe(program, args));
    return program;
  }

  async function programFor(env: Environment): Promise<string> {
    if (process.platform === "darwin") return remembered(SANDBOX_EXEC, ["-p", "(version 1)(allow default)"]);
    if (process.platform !== "linux") throw unavailable(say("sandbox.unsupportedSystem"));
    const bwrap = findExecutable("bwrap", env.PATH);
    if (bwrap) return remembered(bwrap, [...ISOLATION, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]);
    throw unavailable(say("sandbox.noBubblewrap"));
  }

  async function status(env: Environment): Promise<SandboxStatus> {
    try {
      const program = await programFor(env);
      return { available: true, mechanism: program === SANDBOX_EXEC ? "seatbelt" : "bubblewrap", problem: null };
    } catch (error) {
      if (!(error instanceof GigaError)) throw error;
      return { available: false, mechanism: null, problem: error.toJSON() };
    }
  }

  return { programFor, status };
}

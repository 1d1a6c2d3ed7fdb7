import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import type { Logger } from "../../core/instrumentation.ts";

const LOGIN_TIMEOUT_MS = 10_000;
const MARK = "GIGALOOM-ENVIRONMENT";
// Marked, because a shell's start-up files may print things of their own.
const PRINT_ENVIRONMENT = `console.log("\\n${MARK}" + JSON.stringify(process.env))`;

/** The environment of runs that no terminal started. It is held in memory only. */
export interface ServiceEnvironment {
  get(): Promise<Environment>;
  set(env: Environment): void;
}

async function loginEnvironment(base: Environment): Promise<Environment> {
  const env = { ...base, GIGA_NODE: process.execPath, GIGA_SCRIPT: PRINT_ENVIRONMENT };
  const options = { env, timeout: LOGIN_TIMEOUT_MS, killSignal: "SIGKILL" } as const;
  const login = promisify(execFile)(
    base.SHELL ?? "/bin/sh",
    ["-i", "-l", "-c", '"$GIGA_NODE" -e "$GIGA_SCRIPT"'],
    options,
  );
  login.child.stdin?.end();
  const printed = (await login).stdout.split("\n").find((line) => line.startsWith(MARK)) ?? "";
  const {
    GIGA_NODE: _,
    GIGA_SCRIPT: __,
    ...found
  } = z.record(z.string(), z.string()).parse(JSON.parse(printed.slice(MARK.length)));
  // A system profile may reset PATH, which would hide agents that the user's terminal finds.
  return { ...found, PATH: [...new Set([base.PATH, found.PATH].flatMap((path) => path?.split(":") ?? []))].join(":") };
}

export function createServiceEnvironment(
  base: Environment,
  given: Environment | undefined,
  logger: Logger,
): ServiceEnvironment {
  let current = given && Promise.resolve(given);
  return {
    get() {
      current ??= loginEnvironment(base).catch(() => {
        // The error is left out: it would quote the shell's output, and with it the user's keys.
        logger.info("The login shell gave no environment. Runs without one of their own get a minimal one.");
        return base;
      });
      return current;
    },
    set(env) {
      current = Promise.resolve(env);
    },
  };
}

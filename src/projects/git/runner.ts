import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Environment } from "../../core/environment.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { withBackoff } from "../../core/retry.ts";
import { keepEnd } from "../../core/text.ts";

/** Settings that would change our results, run a project's code, or start work in the background. */
const OVERRIDES = {
  "core.hooksPath": "/dev/null",
  "core.fsmonitor": "false",
  "core.quotePath": "false",
  "core.safecrlf": "false",
  "core.ignoreStat": "false",
  "core.splitIndex": "false",
  "core.untrackedCache": "false",
  "diff.suppressBlankEmpty": "false",
  "diff.orderFile": "/dev/null",
  "merge.renames": "true",
  "merge.directoryRenames": "false",
  "submodule.recurse": "false",
  "gc.auto": "0",
  "maintenance.auto": "false",
};
const SETTINGS = Object.entries(OVERRIDES).flatMap(([name, value]) => ["-c", `${name}=${value}`]);

const OWN_ENVIRONMENT = {
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_AUTHOR_NAME: "GigaLoom",
  GIT_AUTHOR_EMAIL: "gigaloom@localhost",
  GIT_COMMITTER_NAME: "GigaLoom",
  GIT_COMMITTER_EMAIL: "gigaloom@localhost",
};

// Git takes a lock before it changes anything, so a command that found one taken has done nothing.
const WHILE_LOCKED = {
  delays: [50, 200, 800],
  when: (error: unknown) => /\.lock': File exists/.test(messageOf(error)),
};

interface GitOptions {
  input?: string;
  env?: Environment;
  /** Exit codes other than 0 that are an answer rather than a failure. */
  allow?: readonly number[];
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** The real `git`, for GigaLoom's own bookkeeping: no hooks, no signing, and its own identity. */
export interface Git {
  run(args: readonly string[], options?: GitOptions): Promise<GitResult>;
  /** The output without its last newline. */
  read(args: readonly string[], options?: GitOptions): Promise<string>;
  /** For output that may be huge. `done` rejects when git fails. */
  stream(args: readonly string[]): { output: Readable; done: Promise<unknown> };
  with(env: Environment): Git;
}

export type GitAt = (folder: string) => Git;

function startFailure(cwd: string): GigaError {
  return existsSync(cwd)
    ? new GigaError("git_missing", { message: "git was not found on PATH.", remedy: "Install git 2.38 or newer." })
    : new GigaError("not_found", {
        message: `The folder ${cwd} no longer exists.`,
        remedy: "Move it back, or start a new session where the project is now.",
      });
}

export function createGit(cwd: string, env: Environment): Git {
  function start(args: readonly string[], { input, allow = [], ...options }: GitOptions = {}) {
    const child = spawn("git", [...SETTINGS, ...args], { cwd, env: { ...env, ...OWN_ENVIRONMENT, ...options.env } });
    child.stdin.on("error", () => {}).end(input);
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      stderr = keepEnd(stderr + chunk, 64 * 1024);
    });
    const done = new Promise<Omit<GitResult, "stdout">>((resolve, reject) => {
      child.once("error", () => reject(startFailure(cwd)));
      child.once("close", (code) => {
        if (code === 0 || (code !== null && allow.includes(code))) return resolve({ code, stderr });
        const message = `git ${args[0]} failed in ${cwd}: ${keepEnd(stderr.trim(), 2000)}`;
        reject(new GigaError("git_failed", { message, remedy: "Fix what git reports, then try again." }));
      });
    });
    return { output: child.stdout, done };
  }

  async function runOnce(args: readonly string[], options?: GitOptions): Promise<GitResult> {
    const { output, done } = start(args, options);
    const [result, stdout] = await Promise.all([done, text(output)]);
    return { ...result, stdout };
  }

  const run: Git["run"] = (args, options) => withBackoff(() => runOnce(args, options), WHILE_LOCKED);

  return {
    run,
    read: async (args, options) => (await run(args, options)).stdout.replace(/\n$/, ""),
    stream: (args) => start(args),
    with: (extra) => createGit(cwd, { ...env, ...extra }),
  };
}

/** The fields of git's `-z` output. */
export function nulFields(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** A stream's output, which fails when git does. */
export function outputOf({ output, done }: ReturnType<Git["stream"]>): Readable {
  done.catch((error) => output.destroy(error));
  return output;
}

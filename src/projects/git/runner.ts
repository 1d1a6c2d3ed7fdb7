import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { type Environment, pickEnvironment } from "../../core/environment.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { absoluteSearchPath } from "../../core/paths.ts";
import { withBackoff } from "../../core/retry.ts";
import { type Ending, fitsStarter, NOT_STARTED, type Order, type Starters } from "../../core/starters.ts";
import { keepEnd } from "../../core/text.ts";
import { splitFields } from "./paths.ts";

/** Settings that would change our results, run a project's code, or start work in the background. */
const OVERRIDES = {
  "core.hooksPath": "/dev/null",
  "core.fsmonitor": "false",
  "core.quotePath": "false",
  "core.safecrlf": "false",
  "core.ignoreStat": "false",
  "core.trustctime": "true",
  "core.checkStat": "default",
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

/** In a worktree's git folder, settings that hold for our git alone. */
export const OWN_SETTINGS_FILE = "gigaloom-config";

const OWN_ENVIRONMENT = {
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_AUTHOR_NAME: "GigaLoom",
  GIT_AUTHOR_EMAIL: "gigaloom@localhost",
  GIT_COMMITTER_NAME: "GigaLoom",
  GIT_COMMITTER_EMAIL: "gigaloom@localhost",
};

/** Variables of the caller's that would send git to another repository, or change what it prints. */
const MISLEADING =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|DIFF_OPTS|TRACE\w*|\w+_PATHSPECS|\w+_DATE)$/;

// Git takes a lock before it changes anything, so a command that found one taken has done nothing.
export const isLocked = (error: unknown): boolean => /\.lock': File exists/.test(messageOf(error));
// Git makes a worktree in steps, with no lock. A command that looks at all worktrees just then fails before it moves a ref.
const HALF_MADE_WORKTREE = /bad object worktrees\/|failed to read .*\/worktrees\/.*\/commondir/;
const WHILE_BUSY = {
  delays: [50, 200, 800],
  when: (error: unknown): boolean => isLocked(error) || HALF_MADE_WORKTREE.test(messageOf(error)),
};

// Where a write fails halfway, git names the file and leaves out the reason.
const DISK_FULL =
  /No space left on device|Disk quota exceeded|File too large|Out of diskspace|unable to write (file|new index file)|couldn't write '/i;
const OBJECT_MISSING = /bad object|not a valid object|not a tree object|unable to read tree|invalid reference/i;

interface GitOptions {
  /** A stream is opened anew for each try. */
  input?: string | Buffer | (() => Readable);
  env?: Environment;
  settings?: Record<string, string>;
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
  folder: string;
  run(args: readonly string[], options?: GitOptions): Promise<GitResult>;
  /** The output without its last newline. */
  read(args: readonly string[], options?: GitOptions): Promise<string>;
  bytes(args: readonly string[], options?: GitOptions): Promise<Buffer>;
  /** The fields of `-z` output, with every path whole. */
  fields(args: readonly string[], options?: GitOptions): Promise<string[]>;
  /** For output that may be huge. `done` rejects when git fails. */
  stream(args: readonly string[]): { output: Readable; done: Promise<unknown> };
  with(env: Environment): Git;
  /** The same environment, in another folder. */
  in(folder: string): Git;
}

export type GitAt = (folder: string) => Git;

export function withoutRepositoryVariables(env: Environment): Environment {
  return pickEnvironment(env, (name) => !MISLEADING.test(name));
}

function startFailure(cwd: string): GigaError {
  return existsSync(cwd)
    ? new GigaError("git_missing", say("git.missing"))
    : new GigaError("not_found", say("git.folderGone", { cwd }));
}

export function gitFailure(command: string | undefined, cwd: string, stderr: string): GigaError {
  const said = keepEnd(stderr.trim(), 2000);
  if (DISK_FULL.test(stderr)) {
    return new GigaError("storage_failed", say("git.diskFull", { command, cwd, output: said.split("\n")[0] }));
  }
  if (OBJECT_MISSING.test(stderr) && !HALF_MADE_WORKTREE.test(stderr)) {
    return new GigaError("git_failed", say("git.objectsLost", { cwd, output: said }));
  }
  return new GigaError("git_failed", say("git.failed", { command, cwd, output: said }));
}

function startItself({ command: [program = "", ...args], cwd, env }: Order, input: GitOptions["input"]) {
  const child = spawn(program, args, { cwd, env });
  // Git's own exit says whether it had all that it needed.
  if (typeof input === "function") pipeline(input(), child.stdin, () => {});
  else child.stdin.on("error", () => {}).end(input);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    stderr = keepEnd(stderr + chunk, 64 * 1024);
  });
  const ended = new Promise<Omit<Ending, "stdout">>((resolve) => {
    child.once("error", () => resolve({ code: NOT_STARTED, stderr }));
    child.once("close", (code) => resolve({ code, stderr }));
  });
  return { output: child.stdout, ended };
}

export function createGit(cwd: string, env: Environment, starters?: Starters): Git {
  function orderOf(args: readonly string[], options: GitOptions = {}): Order {
    const own = env.GIT_DIR && { "include.path": join(env.GIT_DIR, OWN_SETTINGS_FILE) };
    const settings = Object.entries({ ...OVERRIDES, ...own, ...options.settings });
    const flags = settings.flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const PATH = absoluteSearchPath(env.PATH);
    return { command: ["git", ...flags, ...args], cwd, env: { ...env, PATH, ...OWN_ENVIRONMENT, ...options.env } };
  }

  function judge([name]: readonly string[], { code, stderr }: Omit<Ending, "stdout">, allow: readonly number[] = []) {
    if (code === NOT_STARTED) throw startFailure(cwd);
    if (code === 0 || (code !== null && allow.includes(code) && !DISK_FULL.test(stderr))) return { code, stderr };
    throw gitFailure(name, cwd, stderr);
  }

  async function runOnce(order: Order, input: GitOptions["input"]): Promise<Ending> {
    if (starters && typeof input !== "function" && fitsStarter({ ...order, input })) {
      return starters.run({ ...order, input });
    }
    const { output, ended } = startItself(order, input);
    const [ending, stdout] = await Promise.all([ended, buffer(output)]);
    return { ...ending, stdout };
  }

  function collect(args: readonly string[], options: GitOptions = {}) {
    return withBackoff(async () => {
      const ending = await runOnce(orderOf(args, options), options.input);
      return { ...judge(args, ending, options.allow), stdout: ending.stdout };
    }, WHILE_BUSY);
  }

  function stream(args: readonly string[]) {
    const { output, ended } = startItself(orderOf(args), undefined);
    return { output, done: ended.then((ending) => judge(args, ending)) };
  }

  const bytes: Git["bytes"] = async (args, options) => (await collect(args, options)).stdout;

  return {
    folder: cwd,
    bytes,
    async run(args, options) {
      const result = await collect(args, options);
      return { ...result, stdout: result.stdout.toString() };
    },
    read: async (args, options) => (await bytes(args, options)).toString().replace(/\n$/, ""),
    fields: async (args, options) => splitFields(await bytes(args, options)),
    stream,
    with: (extra) => createGit(cwd, { ...env, ...extra }, starters),
    in: (folder) => createGit(folder, env, starters),
  };
}

/** A stream's output, which fails when git does. */
export function outputOf({ output, done }: ReturnType<Git["stream"]>): Readable {
  done.catch((error) => output.destroy(error));
  return output;
}

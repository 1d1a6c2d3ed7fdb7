import type { Caller } from "../../contracts/pull-requests.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type Remotes, withoutRepositoryVariables } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { type Located, locateForge } from "../forges/locating.ts";
import type { ReviewDeps } from "../models.ts";
import { pushWithHooks } from "../publishing/hooks.ts";

const GIT_MS = 10 * 60_000;
const IS_DOWN =
  /could not resolve host|failed to connect|couldn't connect|connection (refused|reset|timed out)|error: 5\d\d/i;

/** A project's remote, and its forge if it is one, as one caller reaches them. */
export interface Remote {
  deps: ReviewDeps;
  project: string;
  caller: Caller;
  remotes: Remotes;
  located: Located | undefined;
}

export async function remoteOf(
  deps: ReviewDeps,
  project: string,
  base: string | null,
  caller: Caller,
): Promise<Remote> {
  const remotes = await deps.projects.branches.remotes(project, base);
  if (!remotes) throw new GigaError("not_found", say("publishing.noRemote", { project }));
  const { env, signal } = caller;
  return {
    deps,
    project,
    remotes,
    caller: { env, signal },
    located: await locateForge(deps, project, remotes, { env, signal }),
  };
}

export function requireForge({ located, remotes }: Remote): Located {
  if (located) return located;
  throw new GigaError("not_found", say("forges.unknown", { remote: remotes.push.name }));
}

/** The user's own git, with their credentials and their signing key, and no hook. */
export async function runGit({ deps, project, caller }: Remote, args: string[], input = ""): Promise<string> {
  const { exitCode, stdout, tail } = await deps.execution.processes
    .runProgram(["git", "-c", "core.hooksPath=/dev/null", ...args], {
      cwd: project,
      env: { ...withoutRepositoryVariables(caller.env), GIT_TERMINAL_PROMPT: "0" },
      signal: AbortSignal.any([caller.signal, AbortSignal.timeout(GIT_MS)]),
      input,
    })
    .catch((error) => {
      caller.signal.throwIfAborted();
      return { exitCode: 1, stdout: "", tail: `Connection timed out: ${error}` };
    });
  if (exitCode === 0) return stdout.trim();
  const code = IS_DOWN.test(tail) ? "forge_unavailable" : "git_failed";
  throw new GigaError(code, say("forges.gitFailed", { command: args[0], output: tail }));
}

/** Gives the branch's tip there. No branch of the user's moves. */
export async function fetchBranch(remote: Remote, end: keyof Remotes, branch: string): Promise<string> {
  const { name, source } = remote.remotes[end];
  const ref = `refs/remotes/${name}/${branch}`;
  const quietly = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
  await runGit(remote, ["fetch", ...quietly, "--", source, `+refs/heads/${branch}:${ref}`]);
  return remote.deps.projects.branches.lookUp(remote.project, ref);
}

/** The tips of the pushed branches whose names begin like this. */
export async function pushedBranches(remote: Remote, prefix: string): Promise<Map<string, string>> {
  const listing = await runGit(remote, ["ls-remote", "--", remote.remotes.push.source, `refs/heads/${prefix}*`]);
  return new Map(
    Array.from(listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm), ([, commit = "", name = ""]) => [name, commit]),
  );
}

/** Never with force. A commit that is there already is not pushed again. */
export async function pushCommit(remote: Remote, branch: string, commit: string, session: Session | undefined) {
  const { deps, project, caller } = remote;
  const { name } = remote.remotes.push;
  if ((await pushedBranches(remote, branch)).get(branch) === commit) return;
  const { exitCode, tail } = await pushWithHooks(deps, { project, remote: name, commit, branch, session }, caller);
  if (exitCode === 0) return;
  const code = IS_DOWN.test(tail) ? "forge_unavailable" : "git_failed";
  throw new GigaError(code, say("forges.pushRefused", { remote: name, branch, output: tail }));
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "../../core/files.ts";
import { absoluteSearchPath } from "../../core/paths.ts";
import type { ProgramOptions, ProgramResult } from "../../execution/api.ts";
import { commonDirOf, folderOf, gitDirOf, OWN_SETTINGS_FILE } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";

// A hook that calls the tests runs the session's files. So for a sandboxed session the hooks run inside, one by one.
// The commit or the push is then made outside with no hooks, since it needs the user's signing key and credentials.

type Place = Pick<ProgramOptions, "env" | "signal" | "shownAs">;

const WITHOUT_HOOKS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];
const COMMIT = ["commit", "--quiet", "--file=-"];
const BEFORE_COMMIT = ["pre-commit", "prepare-commit-msg", "commit-msg"];
const LARGE_FILES = /git[- ]lfs/;

/** Takes the message as its input, and prints the tree and the message that the hooks leave. */
const RUN_COMMIT_HOOKS = `tree=$1 message=$(git rev-parse --absolute-git-dir)/COMMIT_EDITMSG
export GIT_EDITOR=:
cat > "$message" && git read-tree "$tree" || exit
git update-index -q --refresh >/dev/null
hook() { [ -z "$1" ] || "$@" >&2 </dev/null; }
hook "$2" && hook "$3" "$message" message && hook "$4" "$message" && git write-tree && cat "$message"`;

/** Commits what is staged in the session's worktree. If a hook stages something else, nothing is committed. */
export async function commitWithHooks(
  { projects, execution: { processes } }: ReviewDeps,
  session: Session,
  { tree, message }: { tree: string; message: string },
  place: Place,
): Promise<ProgramResult> {
  const label = "git commit";
  if (!processes.isSandboxed(session)) {
    const command = ["git", ...(await projects.branches.hookSettings(session.project)), ...COMMIT];
    return processes.runHook(session, command, { ...place, label, input: message });
  }

  const hooks = await projects.branches.hooks(session.project);
  const before = BEFORE_COMMIT.map((name) => hooks.get(name) ?? "");
  let input = `${message}\n`;
  if (before.some(Boolean)) {
    const command = ["sh", "-c", RUN_COMMIT_HOOKS, "giga", tree, ...before];
    const names = BEFORE_COMMIT.filter((name) => hooks.has(name)).join(", ");
    const ran = await processes.runHook(session, command, { ...place, label: names, input });
    const [staged, ...lines] = ran.stdout.split("\n");
    if (ran.exitCode !== 0 || staged !== tree) return ran;
    input = lines.join("\n");
  }
  const ownFilters = ["-c", `include.path=${join(gitDirOf(folderOf(session)), OWN_SETTINGS_FILE)}`];
  const committed = await processes.runProgram(["git", ...WITHOUT_HOOKS, ...ownFilters, ...COMMIT], {
    ...place,
    // Git looks there for the program that signs.
    env: { ...place.env, PATH: absoluteSearchPath(place.env.PATH) },
    input,
    cwd: session.workspace.path,
    shownAs: { sessionId: session.id, label },
  });
  const after = hooks.get("post-commit");
  if (committed.exitCode === 0 && after) {
    await processes.runHook(session, ["sh", "-c", '"$0"', after], { ...place, label: "post-commit" });
  }
  return committed;
}

interface Push {
  project: string;
  remote: string;
  commit: string;
  branch: string;
  /** One whose files the commit holds. */
  session: Session | undefined;
}

async function runPushHook(deps: ReviewDeps, push: Push, session: Session, hook: string, place: Place) {
  const { project, remote, commit, branch } = push;
  const { branches, workspaces } = deps.projects;
  const known = (await branches.lookUp(project, `refs/remotes/${remote}/${branch}`)) || "0".repeat(commit.length);
  const url = (await branches.remote(project, branch))?.url.replace(/(?<=:\/\/)[^/]*@/, "") ?? remote;
  const isAtHand =
    session.workspace.branch === branch && session.workspace.state === "ready" && workspaces.exists(session.workspace);
  // The content of large files is sent from outside.
  const command = ["sh", "-c", 'GIT_LFS_SKIP_PUSH=1 "$0" "$@"', hook, remote, url];
  return deps.execution.processes.runHook(session, command, {
    ...place,
    label: "pre-push",
    input: `${commit} ${commit} refs/heads/${branch} ${known}\n`,
    commit: isAtHand ? undefined : commit,
  });
}

/** Never with force. */
export async function pushWithHooks(deps: ReviewDeps, push: Push, given: Place): Promise<ProgramResult> {
  const { project, remote, commit, branch, session } = push;
  const { runProgram, isSandboxed } = deps.execution.processes;
  // From the project, a remote's relative path means what the user meant by it.
  const place = { ...given, cwd: project, env: { ...given.env, GIT_TERMINAL_PROMPT: "0" } };
  const command = ["push", "--no-follow-tags", "--", remote, `${commit}:refs/heads/${branch}`];
  if (!session || !isSandboxed(session)) return runProgram(["git", ...command], place);

  const hook = (await deps.projects.branches.hooks(project)).get("pre-push");
  const steps = ((hook && readTextIfPresent(hook)) || "").split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  if (hook && steps.some((line) => !LARGE_FILES.test(line))) {
    const ran = await runPushHook(deps, push, session, hook, given);
    if (ran.exitCode !== 0) return ran;
  }
  if (hook && existsSync(join(commonDirOf(project), "lfs", "objects"))) {
    const sent = await runProgram(["git", "lfs", "push", remote, commit], place);
    if (sent.exitCode !== 0) return sent;
  }
  return runProgram(["git", ...WITHOUT_HOOKS, ...command], place);
}

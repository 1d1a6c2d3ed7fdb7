import { accessSync, constants, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { joined, type Message, say } from "../../core/messages/say.ts";
import { isInside } from "../../core/paths.ts";
import type { Range } from "../git/diffs.ts";
import { checkoutAt, commonDirOf, gitDirOf, operationIn } from "../git/layout.ts";
import { isPlainPath } from "../git/paths.ts";
import { isAncestor, lookUp, updateRefs } from "../git/refs.ts";
import type { Git, GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import type { FileMerges, PlannedMerge } from "../workspace/file-merges.ts";
import { configuredHooksPath } from "../workspace/local-files.ts";
import { Obstacle } from "../workspace/obstacles.ts";
import { type History, openHistory } from "./history.ts";

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];
const MAX_LISTED_COMMITS = 1000;
const MAX_PATHS = 200;
/** A lock is taken to be a killed git's of ours only if it was made this soon after that git's step began. */
const LOCK_WINDOW_MS = 60_000;

export interface RefMove extends Range {
  project: string;
  ref: string;
}

/** The branches that the landing queue moves. Unlike a session's they are the user's, and may be checked out. */
export interface Targets {
  /** Refuses a name that cannot be a branch, a session's own branch, and a branch that git is in the middle of changing. */
  requireUsable(project: string, name: string): Promise<void>;
  tip(project: string, ref: string): Promise<{ commit: string; tree: string } | undefined>;
  /** Creates the ref unless it exists, and gives its commit. */
  create(project: string, ref: string, commit: string): Promise<string>;
  remove(project: string, ref: string): Promise<void>;
  /** Deletes a branch that is at `tip`. False when it is checked out. */
  removeBranch(project: string, name: string, tip: string): Promise<boolean>;
  /** Of commits in one line, the one that holds the others. */
  newest(project: string, commits: string[]): Promise<string>;
  /** Those that `to` has and `from` lacks, oldest first. With `paths`, only those that touch one. */
  commitsBetween(project: string, from: string, to: string, paths?: string[]): Promise<Subject[]>;
  history(project: string): History;
  commitHabits(project: string): Promise<{ hasHooks: boolean; signs: boolean }>;
  /** Makes git run the checkout's hooks, also from a worktree or a sandbox. */
  hookSettings(project: string): Promise<string[]>;
  /**
   * Calls `perform` with the checkout that has the branch, if one does, and the merge that its files need.
   * It refuses with `merge_conflict` where uncommitted work is in the way.
   */
  withCheckout(move: RefMove, perform: (path?: string, planned?: PlannedMerge) => Promise<void>): Promise<void>;
  /** Fails if the ref is not at `from`. */
  swap(move: RefMove): Promise<void>;
  hasMoved(move: RefMove): Promise<boolean>;
  /** Brings a checkout's index along after its branch has moved. Safe to repeat. */
  moveIndex(move: RefMove & { path: string }): Promise<void>;
  /** Removes the locks of a git that was killed in a move. */
  releaseLocks(move: RefMove & { path: string | undefined; since: number }): void;
}

interface Subject {
  commit: string;
  subject: string;
}

interface Tools {
  gitAt: GitAt;
  snapshots: Snapshots;
  files: FileMerges;
  worktreesFolder: string;
}

const shortName = (ref: string): string => ref.replace(/^refs\/heads\//, "");

function inTheMiddle(operation: string, ref: string): GigaError {
  return new GigaError("conflict", say("git.branchInOperation", { operation, ref: shortName(ref) }));
}

/** A rebase or a bisect detaches HEAD, and returns to the branch when it ends. */
function refuseDetachedWork(project: string, ref: string): void {
  const common = commonDirOf(project);
  const registry = join(common, "worktrees");
  const linked = existsSync(registry) ? readdirSync(registry).map((name) => join(registry, name)) : [];
  for (const gitDir of [common, ...linked]) {
    // A night has hundreds of worktrees, and an error for each missing file is slow.
    const named = (file: string) => existsSync(join(gitDir, file)) && readTextIfPresent(join(gitDir, file))?.trim();
    if ([named("rebase-merge/head-name"), named("rebase-apply/head-name")].includes(ref)) {
      throw inTheMiddle("rebase", ref);
    }
    if (named("BISECT_START") === shortName(ref)) throw inTheMiddle("bisect", ref);
  }
}

/** The folder that has the branch checked out. */
async function checkoutOf(
  { gitAt, worktreesFolder }: Tools,
  project: string,
  ref: string,
): Promise<string | undefined> {
  if (!ref.startsWith("refs/heads/")) return undefined;
  refuseDetachedWork(project, ref);
  const path = await gitAt(project).read(["for-each-ref", "--count=1", "--format=%(worktreepath)", ref]);
  if (!path || !existsSync(path)) return undefined;
  if (isInside(worktreesFolder, path)) {
    throw new GigaError("invalid_input", say("git.branchInSession", { ref: shortName(ref) }));
  }
  const operation = operationIn(checkoutAt(path));
  if (operation) throw inTheMiddle(operation, ref);
  return path;
}

async function requireUsable(tools: Tools, project: string, name: string): Promise<void> {
  const git = tools.gitAt(project);
  const ref = `refs/heads/${name}`;
  const refuse = (why: Message): GigaError => new GigaError("invalid_input", joined([why, say("git.nameLocalBranch")]));
  const isOdd = /^(-|refs\/|(HEAD|@)$)|\0/.test(name);
  if (isOdd || (await git.run(["check-ref-format", ref], { allow: [1] })).code !== 0) {
    throw refuse(say("git.oddBranchName", { name }));
  }
  if (await lookUp(git, ref)) return void (await checkoutOf(tools, project, ref));

  if (await lookUp(git, `refs/remotes/${name}`)) throw refuse(say("git.remoteBranch", { name }));
  const branches = (await git.read(["for-each-ref", "--format=%(refname)", "refs/heads"])).split("\n");
  const clash = branches.find((other) => ref.startsWith(`${other}/`) || other.startsWith(`${ref}/`));
  if (clash) throw refuse(say("git.branchNameClashes", { name, other: shortName(clash) }));
}

function inTheWay(path: string, ref: string, why: Message): GigaError {
  return new GigaError("merge_conflict", say("git.checkoutInTheWay", { branch: shortName(ref), path, why }));
}

/** Like a fast-forward, it keeps what is staged, and refuses where the move touches that. */
const followInIndex = (git: Git, { from, to }: Range, allow: number[] = []) =>
  git.run(["read-tree", "-m", "-i", from, to], { allow });

async function withCheckout(
  tools: Tools,
  move: RefMove,
  perform: Parameters<Targets["withCheckout"]>[1],
): Promise<void> {
  const { project, ref } = move;
  const path = await checkoutOf(tools, project, ref);
  if (!path) return perform();
  const folder = checkoutAt(path);
  if (existsSync(join(gitDirOf(folder), "index.lock"))) {
    // This waits a little for the lock, and then says which file is in the way.
    await tools.snapshots.gitIn(folder).run(["update-index", "--force-write-index"]);
  }
  const { code, stderr } = await tools.snapshots.withIndexCopy(folder, (git) => followInIndex(git, move, [128]));
  if (code !== 0) {
    const file = /Entry '(.*)'/.exec(stderr)?.[1] ?? stderr.trim();
    throw inTheWay(path, ref, say("git.stagedInTheWay", { file }));
  }
  let isPlanned = false;
  try {
    await tools.files.merge(folder, { from: move.from, to: move.to }, (planned) => {
      isPlanned = true;
      return perform(path, planned);
    });
  } catch (error) {
    if (isPlanned || !(error instanceof Obstacle)) throw error;
    throw inTheWay(path, ref, error.why);
  }
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

async function hooksFolder(git: Git, project: string): Promise<string> {
  const configured = await configuredHooksPath(git);
  return configured ? resolve(project, configured) : join(commonDirOf(project), "hooks");
}

function releaseLocks({ project, ref, path, since }: Parameters<Targets["releaseLocks"]>[0]): void {
  const common = commonDirOf(project);
  const inCheckout =
    path && existsSync(path) ? ["index", "HEAD"].map((name) => join(gitDirOf(checkoutAt(path)), name)) : [];
  for (const file of [join(common, ref), ...inCheckout]) {
    const takenAt = statSync(`${file}.lock`, { throwIfNoEntry: false })?.mtimeMs;
    if (takenAt && takenAt >= since - 1000 && takenAt < since + LOCK_WINDOW_MS) rmSync(`${file}.lock`, { force: true });
  }
}

export function createTargets(tools: Tools): Targets {
  const { gitAt, snapshots } = tools;
  return {
    releaseLocks,
    history: (project) => openHistory(gitAt(project)),
    requireUsable: (project, name) => requireUsable(tools, project, name),
    withCheckout: (move, perform) => withCheckout(tools, move, perform),
    remove: (project, ref) => updateRefs(gitAt(project), [`delete ${ref}`]),
    hookSettings: async (project) => ["-c", `core.hooksPath=${await hooksFolder(gitAt(project), project)}`],
    newest: (project, commits) => gitAt(project).read(["merge-base", "--independent", ...commits]),
    async removeBranch(project, name, tip) {
      const ref = `refs/heads/${name}`;
      if (await checkoutOf(tools, project, ref).catch(() => true)) return false;
      await updateRefs(gitAt(project), [`delete ${ref} ${tip}`]);
      return true;
    },
    async tip(project, ref) {
      const listing = await gitAt(project).read(["for-each-ref", "--format=%(refname) %(objectname) %(tree)", ref]);
      const [name, commit, tree] = listing.split(/\s/);
      return name === ref && commit && tree ? { commit, tree } : undefined;
    },
    async create(project, ref, commit) {
      const git = gitAt(project);
      const existing = await lookUp(git, ref);
      if (existing) return existing;
      await updateRefs(git, [`create ${ref} ${commit}`]);
      return lookUp(git, ref);
    },
    async commitsBetween(project, from, to, paths = []) {
      const named = paths
        .filter(isPlainPath)
        .slice(0, MAX_PATHS)
        .map((path) => `:(literal)${path}`);
      const options = ["--first-parent", "--reverse", `--max-count=${MAX_LISTED_COMMITS}`, "--format=%H %s"];
      const log = await gitAt(project).read([
        "log",
        "--no-show-signature",
        ...options,
        `${from}..${to}`,
        "--",
        ...named,
      ]);
      return Array.from(log.matchAll(/^(\w+) (.*)$/gm), ([, commit = "", subject = ""]) => ({ commit, subject }));
    },
    async commitHabits(project) {
      const git = gitAt(project);
      const [folder, signs] = await Promise.all([
        hooksFolder(git, project),
        git.read(["config", "--type=bool", "--default=false", "--get", "commit.gpgSign"]),
      ]);
      return { hasHooks: COMMIT_HOOKS.some((name) => isProgram(join(folder, name))), signs: signs === "true" };
    },
    async swap({ project, ref, from, to }) {
      await gitAt(project).run(["update-ref", "-m", "giga land", ref, to, from]);
    },
    async hasMoved({ project, ref, from, to }) {
      const git = gitAt(project);
      const tip = await lookUp(git, ref);
      if (tip === to) return true;
      // The user may have built on it since. A move back to an ancestor leaves no such trace.
      return Boolean(tip) && (await isAncestor(git, to, tip)) && !(await isAncestor(git, to, from));
    },
    async moveIndex(move) {
      if (!existsSync(move.path)) return;
      const git = snapshots.gitIn(checkoutAt(move.path));
      if ((await lookUp(git, "HEAD")) !== move.to) return;
      await followInIndex(git, move);
      await git.run(["update-index", "-q", "--refresh"], { allow: [1, 128] });
    },
  };
}

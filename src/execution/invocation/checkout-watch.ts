import { lstat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deferred } from "../../core/concurrency.ts";
import { minimalEnvironment } from "../../core/environment.ts";
import { listed, type Message, say } from "../../core/messages/say.ts";
import type { Git } from "../../projects/api.ts";
import type { ExecutionDeps, JobContext } from "../context.ts";

type Deps = Pick<ExecutionDeps, "harnesses" | "projects" | "runtime" | "sessions">;

// A checkout with a whole build folder untracked must not cost a look at each file.
const MAX_EXAMINED_FILES = 5000;

interface CheckoutState {
  /** Each branch's commit. */
  branches: Map<string, string>;
  uncommitted: string[];
}

async function readState(git: Git, files: Promise<string[]>): Promise<CheckoutState> {
  const [listing, uncommitted] = await Promise.all([
    git.read(["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]),
    files,
  ]);
  // The branches of sessions move all the time, and `.giga/` is written from the Cockpit and guarded by trust.
  const lines = listing.split("\n").filter((line) => line !== "" && !/^giga[/-]/.test(line));
  return {
    branches: new Map(lines.map((line) => [line.slice(0, line.indexOf(" ")), line])),
    uncommitted: uncommitted.slice(0, MAX_EXAMINED_FILES).filter((path) => !path.startsWith(".giga/")),
  };
}

/** When a file last changed. For one that is gone, that is when its folder did. */
async function changedAt(path: string): Promise<number> {
  const entry = await lstat(path).catch(() => undefined);
  return entry ? entry.ctimeMs : changedAt(dirname(path));
}

async function branchMovedAt(git: Git, name: string): Promise<number> {
  const common = await git.read(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const tables = await lstat(join(common, "reftable")).catch(() => undefined);
  return tables?.ctimeMs ?? changedAt(join(common, "refs", "heads", name));
}

async function describeChanges(
  git: Git,
  before: CheckoutState,
  after: CheckoutState,
  isForeign: (time: number) => boolean,
): Promise<Message[]> {
  const changes: Message[] = [];
  for (const name of new Set([...before.branches.keys(), ...after.branches.keys()])) {
    const moved = before.branches.get(name) !== after.branches.get(name);
    if (moved && isForeign(await branchMovedAt(git, name))) changes.push(say("runs.changedBranch", { name }));
  }
  const earlier = new Set(before.uncommitted);
  const now = new Set(after.uncommitted);
  for (const path of new Set([...earlier, ...now])) {
    const file = join(git.folder, path);
    const entry = await lstat(file).catch(() => undefined);
    const wasAlreadyDeleted = !entry && earlier.has(path) && now.has(path);
    if (wasAlreadyDeleted) continue;
    if (isForeign(entry?.ctimeMs ?? (await changedAt(file)))) changes.push(say("runs.changedInCheckout", { path }));
  }
  return changes;
}

function couldReachCheckout({ sessions, harnesses }: Deps, job: JobContext): boolean {
  const { work, settings, fromHub, sessionId } = job;
  if (settings.permissions === "sandbox" || fromHub || sessions.get(sessionId).workspace.kind !== "worktree") {
    return false;
  }
  const program = work.kind === "turn" ? harnesses.get(settings.agent).command : work.program;
  return Boolean(program?.length) || settings.checks.length > 0;
}

export interface CheckoutWatch {
  /** Notes which files are uncommitted, unless that is done. Call it before the agent has its prompt. */
  begin(): void;
  /** Says in the run what has changed since. */
  report(): Promise<void>;
}

/** Outside the sandbox, nothing keeps an agent to its worktree. This only informs, so a git that fails fails no run. */
export function watchCheckout(deps: Deps, job: JobContext): CheckoutWatch | undefined {
  if (!couldReachCheckout(deps, job)) return undefined;
  const git = deps.projects.git(job.project, minimalEnvironment(job.env));
  const since = Date.now();
  const ownActs = deps.runtime.sideEffects.watch();
  const begun = deferred();
  const before = readState(git, begun.promise.then(job.uncommittedAtStart)).catch(() => undefined);
  // A look at very many files would slow the look at the worktree. It can run while the agent waits for its model.
  if (job.work.kind !== "turn" || !deps.projects.workspaces.isLarge(job.project)) begun.resolve();
  const isForeign = (time: number): boolean => time >= since && !ownActs.covers(time);

  async function findChanges(): Promise<Message[]> {
    begun.resolve();
    const earlier = await before;
    if (!earlier) return [];
    const now = await readState(git, deps.projects.workspaces.uncommittedFiles(job.project));
    return describeChanges(git, earlier, now, isForeign);
  }

  async function report(): Promise<void> {
    const changes = await findChanges().catch(() => []);
    ownActs.stop();
    if (changes.length === 0) return;
    job.recorder.notice(
      "changed_outside_worktree",
      say("runs.changedOutsideWorktree", { changes: listed(changes, 8) }),
    );
  }

  return { begin: begun.resolve, report };
}

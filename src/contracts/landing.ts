import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import { CheckResult, RunSettings, ShellCommand } from "./execution.ts";
import { Finding } from "./findings.ts";
import type { Profile } from "./permissions.ts";
import type { BranchRehearsal, RehearsalRequest } from "./rehearsal.ts";
import { ErrorDetail } from "./serialization.ts";

export const MAX_BATCH = 16;
export const MAX_CHANGES = 1000;

export const LandingStatus = z.enum([
  "queued",
  "checking",
  "repairing",
  "needs-review",
  "blocked",
  "landed",
  "conflict",
  "failed",
  "canceled",
]);
export type LandingStatus = z.infer<typeof LandingStatus>;

export const Collision = z.object({
  commit: z.string(),
  title: z.string(),
  sessionId: z.string().nullable().describe("Null for a commit that did not come through the queue"),
});
export type Collision = z.infer<typeof Collision>;

/** One session's change on its way through the checks onto a branch. */
export const Landing = z.object({
  id: z.string(),
  sessionId: z.string(),
  project: z.string(),
  title: z.string(),
  onto: z.string(),
  status: LandingStatus,
  commit: z.string().nullable(),
  unneeded: z
    .string()
    .nullable()
    .describe("Its change as a commit, when the branch had it all already. `commit` is then the tip that it found"),
  flaky: z.boolean().describe("Its tree failed, and passed when it was checked once more"),
  error: ErrorDetail.nullable(),
  reviewed: z.boolean().describe("Every file was shown to a person as it went into the queue"),
  findings: z.array(Finding).describe("Of its change, as it went into the queue"),
  checkedTree: z.string().nullable().describe("The tree that passed. It also holds the rest of its batch"),
  checks: z.array(CheckResult.extend({ output: z.string().describe("Its end, for a check that failed") })),
  chosenChecks: z.array(z.string()).describe("Those that a person gave. Its session's next landing runs them too"),
  follows: z.string().nullable().describe("For a task that is being staged, the branch that it is meant for"),
  checkRunId: z.string().nullable().describe("The run that checks it, or last did. Its events have all the output"),
  conflicts: z.array(z.string()),
  collidesWith: z.array(Collision),
  repairs: z.int().describe("How often it went back to its agent"),
  repairRunId: z.string().nullable(),
  pushed: z.boolean().nullable().describe("Null unless a push was tried"),
  sourceId: z.string().nullable().describe("The earlier landing whose commit this lands again"),
  rebuildId: z.string().nullable().describe("Set when it is part of a rebuild, and counts only once that has moved"),
  createdAt: z.string().describe("The same for all the landings of one request"),
  finishedAt: z.string().nullable().describe("Set once it can go no further without a person"),
});
export type Landing = z.infer<typeof Landing>;

export const LandingOptions = z.object({
  checks: z
    .array(ShellCommand)
    .max(50)
    .optional()
    .describe("By default the project's and the sessions' own. An empty list lands without a check"),
  fixAttempts: RunSettings.shape.fixAttempts.optional(),
  batch: z.int().min(1).max(MAX_BATCH).optional().describe("How many changes may be checked together"),
  timeoutSeconds: z.number().positive().max(86_400).optional().describe("For each check; by default an hour"),
  push: z.boolean().optional(),
  allowSecrets: z.boolean().optional(),
  confirmed: z.boolean().optional().describe("Go on although there is no check, or some files were not shown"),
});
export type LandingOptions = z.infer<typeof LandingOptions>;

interface Queueing extends LandingOptions {
  /** For checks, hooks, signing and repairs. It is held in memory only. */
  env: Environment;
  /** Nobody reviews this: no consent is asked for, and a repaired change goes straight back into the queue. */
  unreviewed?: boolean | undefined;
  /** Its agent has already had its tries at the checks. */
  repairsOnlyConflicts?: boolean | undefined;
  /** The branch that `onto` is built on. Where the two are the same and fail, that is the one to mend. */
  follows?: string | undefined;
  /** The same key gives the same landings again, and gives them `env` if a restart lost theirs. */
  idempotencyKey?: string | undefined;
}

/**
 * A session's files as they are now, less what an earlier landing of it already put on the branch. Or the commit of
 * an earlier landing, once more. A `range` takes the place of that commit, to land it as one with those before it.
 */
export type LandingSource = Subject &
  (SessionSource | { landingId: string; range?: { from: string; to: string } | undefined });

export interface Subject {
  /** A person's own title for the change. It is its commit's first line, whatever its agent wrote. */
  subject?: string | null | undefined;
}

export const SessionSource = z.strictObject({
  sessionId: z.string(),
  expect: z.string().optional().describe("A digest. By default, the files must be as they were last shown"),
  confirmed: z.boolean().optional().describe("A person agrees that its files which were not shown land too"),
});
export type SessionSource = z.infer<typeof SessionSource>;

export interface LandingRequest extends Queueing {
  changes: LandingSource[];
  /** For the landing of a single change. Like a key, it gives the same landing again. */
  id?: string;
  /** A session of any other project is refused. By default, the first session's. */
  project?: string | undefined;
  /** By default the branch that the sessions began from. A new name is created at that branch's tip. */
  onto?: string | undefined;
}

export interface RebuildRequest extends Queueing {
  project: string;
  onto: string;
  /** Where the caller saw the branch. If it is elsewhere by now, the rebuild is refused with `conflict`. */
  expectedTip: string;
  base: string;
  landingIds: string[];
  /** By landing. */
  subjects?: ReadonlyMap<string, Subject["subject"]>;
}

export interface Rebuilt {
  /** Where the branch is now. */
  tip: string;
  /** Why the branch was not moved, if it was not. */
  error: Landing["error"];
  /** One for each of `landingIds`, in order. Those that are not `landed` are no longer on the branch. */
  landings: Landing[];
}

export interface LandingFilter {
  project?: string | undefined;
  sessionId?: string | undefined;
  /** Only those that the queue is still working on. */
  active?: boolean | undefined;
  limit?: number;
}

/** A commit that the queue made and has no record of, as after a restore, and what it must pass to land again. */
export interface FoundCommit extends Pick<Landing, "project" | "onto" | "title"> {
  commit: string;
  checks: string[];
  permissions: Profile;
}

export interface TrialRequest extends Pick<Landing, "project" | "onto"> {
  tree: string;
  parent: string;
  /** It runs the checks that these have in common. */
  landingIds: string[];
  /** In the place of those. */
  checks?: string[];
  /** For a tree that no landing made. Its checks run on these terms, and once. */
  alone?: { permissions: Profile; timeoutSeconds: number };
  env: Environment;
}

export interface FailedCheck {
  command: string;
  output: string;
}

/** Moves a branch only to a tree that passed its checks. */
export interface LandingQueue {
  /** Queues all the changes, in order, or refuses them all. They are durable when it resolves. */
  add(request: LandingRequest): Promise<Landing[]>;
  /** Takes an id or a unique prefix. */
  get(typed: string): Landing;
  find(id: string): Landing | undefined;
  /** Newest first. */
  list(filter: LandingFilter): Landing[];
  cancel(id: string): Promise<Landing>;
  /** Tells of each change of a landing, once it is stored. Gives the way to stop. */
  watch(listener: (landing: Landing) => void): () => void;
  /** Whoever asks for these very landings gives an environment to those that lost theirs in a restart. */
  takeOver(landings: readonly Pick<Landing, "id">[], env: Environment): void;
  /** The branch's queue takes no further step until this has resolved. */
  waitFor(project: string, onto: string, moment: Promise<void>): void;
  /** Checks a tree that is not to land, and gives the first check that fails twice. */
  tryTree(request: TrialRequest, signal: AbortSignal): Promise<FailedCheck | undefined>;
  /** Records the commit as a landing that has landed. */
  adopt(found: FoundCommit): Promise<Landing>;
  /** Deletes the record of a landing that has ended. Any other is left alone. */
  remove(id: string): void;
  /** Removes the worktree in which a branch's landings are checked, unless one is under way. The next makes it again. */
  releaseWorktree(project: string, onto: string): Promise<void>;
  /** Creates the branch at the commit unless it exists, and gives its tip. */
  ensureBranch(project: string, name: string, commit: string): Promise<string>;
  /**
   * Lands earlier landings again on `base`, through the checks, and then moves the branch to the result. The branch's
   * other landings wait meanwhile. It goes on after a restart, and the same key waits for the same rebuild.
   */
  rebuild(request: RebuildRequest, signal: AbortSignal): Promise<Rebuilt>;
  /** Runs set-up, the checks and the commit hooks on a commit, as a landing would, and moves nothing. */
  rehearse(request: RehearsalRequest, signal: AbortSignal): Promise<BranchRehearsal>;
}

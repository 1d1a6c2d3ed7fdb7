import { errorFromBody, GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { type CommitToTry, type HookVerdict, runCommitHooks } from "../../../execution/api.ts";
import { withoutRepositoryVariables } from "../../../projects/api.ts";
import { withoutRepeats } from "../admission/wording.ts";
import type { Stacked } from "../checking/lane.ts";
import { type Conditions, checkOut, runCommand } from "../checking/worktree.ts";
import type { Entry } from "../lifecycle.ts";
import type { LandingDeps } from "../models.ts";

// Starting a program for the user costs ten times as much as a commit, so one shell makes all of a batch.
const COMMITS = `commit=$1 signing=$2; shift 2
while [ $# -gt 0 ]; do
  commit=$(git commit-tree "$signing" -p "$commit" -m "$2" "$1") || exit
  echo "$commit"; shift 2
done`;

export interface MadeCommit {
  id: string;
  parent: string;
  commit: string;
}

/** The hooks did not take one change's commit as it was. The others are not at fault. */
export interface Objection {
  entry: Entry;
  /** The files that they were shown. */
  tree: string;
  verdict: Exclude<HookVerdict, { is: "passed" }>;
}

interface Draft {
  entry: Entry;
  tree: string;
  message: string;
}

interface Author {
  deps: LandingDeps;
  conditions: Conditions;
  signs: boolean;
}

/** Tries a commit in the queue's worktree. */
export async function askHooks(
  deps: LandingDeps,
  conditions: Conditions,
  commit: Omit<CommitToTry, "project">,
): Promise<HookVerdict> {
  const { project } = conditions;
  const files = await deps.projects.trees(project).commit(commit.tree, [commit.parent]);
  const failedSetUp = await checkOut(deps, conditions, files);
  if (failedSetUp?.error) throw errorFromBody(failedSetUp.error);
  return runCommitHooks(deps, { ...commit, project }, (request) => runCommand(deps, conditions, request));
}

/** One on top of another, with the user's own git, so that they have their identity and signature. */
async function commitAsUser({ deps, conditions, signs }: Author, parent: string, drafts: Draft[]): Promise<string[]> {
  const pairs = drafts.flatMap(({ tree, message }) => [tree, message]);
  const command = ["sh", "-c", COMMITS, "giga", parent, signs ? "--gpg-sign" : "--no-gpg-sign", ...pairs];
  const { exitCode, stdout, tail } = await deps.execution.processes.runProgram(command, {
    cwd: conditions.project,
    env: withoutRepositoryVariables(conditions.env),
    signal: conditions.signal,
  });
  if (exitCode === 0) return stdout.split("\n").filter(Boolean);
  throw new GigaError("git_failed", say("landing.commitFailed", { output: tail }));
}

/** A hook sees the commit below its own, so these are made one at a time. */
async function commitThroughHooks(author: Author, tip: string, drafts: Draft[]): Promise<string[] | Objection> {
  const commits: string[] = [];
  for (const draft of drafts) {
    const parent = commits.at(-1) ?? tip;
    const verdict = await askHooks(author.deps, author.conditions, { ...draft, parent });
    if (verdict.is !== "passed") return { entry: draft.entry, tree: draft.tree, verdict };
    commits.push(
      ...(await commitAsUser(author, parent, [{ ...draft, message: withoutRepeats(draft.message, verdict.message) }])),
    );
  }
  return commits;
}

/** One commit for each change, in order. A change that the branch has already gets none. */
export async function makeCommits(
  deps: LandingDeps,
  conditions: Conditions,
  { tip, steps }: Stacked<Entry>,
): Promise<MadeCommit[] | Objection> {
  const { hasHooks, signs } = await deps.projects.targets.commitHabits(conditions.project);
  const drafts = steps
    .filter(({ tree }, index) => tree !== (steps[index - 1] ?? tip).tree)
    .map(({ change, tree }) => ({ entry: change, tree, message: change.message }));
  const commitAll = hasHooks ? commitThroughHooks : commitAsUser;
  const commits = await commitAll({ deps, conditions, signs }, tip.commit, drafts);
  if ("verdict" in commits) return commits;

  const commitOf = new Map(drafts.map(({ entry }, index) => [entry.id, commits[index]]));
  const made: MadeCommit[] = [];
  for (const { change } of steps) {
    const parent = made.at(-1)?.commit ?? tip.commit;
    made.push({ id: change.id, parent, commit: commitOf.get(change.id) ?? parent });
  }
  return made;
}

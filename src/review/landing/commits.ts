import type { Run } from "../../contracts/execution.ts";
import { errorFromBody, GigaError } from "../../core/errors.ts";
import { keepEnd } from "../../core/text.ts";
import { withoutRepositoryVariables } from "../../projects/api.ts";
import type { Stacked } from "./lane.ts";
import type { Entry } from "./lifecycle.ts";
import type { LandingDeps } from "./models.ts";
import { type Conditions, checkOut, runCommand } from "./worktree.ts";

const SHOWN_OUTPUT_LENGTH = 2000;

// The files are the change's already. Moving HEAD back leaves it staged, as the hooks expect to find it.
const REHEARSAL = `parent=$1 message=$2; shift 2
git reset --quiet --soft "$parent" &&
git "$@" commit --quiet --no-gpg-sign --message "$message" >&2 &&
git log -1 --no-show-signature --format=%T%n%B`;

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

/** One change's commit could not be made. The others are not at fault. */
export interface Refusal {
  entry: Entry;
  error: GigaError;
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

function refusedByHook(message: string, entry: Entry): GigaError {
  const remedy = `\`giga commit ${entry.sessionId}\` runs the same hooks in the session. Fix what they report, then land it again.`;
  return new GigaError("git_failed", { message, remedy });
}

/**
 * Makes the commit once with the user's hooks, and gives the message that they left. Hooks run the change's own code, so
 * this happens under its profile. The signing key is hidden there, so the commit that lands is made afterwards.
 */
async function rehearse({ deps, conditions }: Author, parent: string, { entry, tree, message }: Draft) {
  const { projects, execution } = deps;
  const settings = await projects.targets.hookSettings(entry.project);
  const request = {
    label: `Commit hooks: ${message}`,
    program: ["sh", "-c", REHEARSAL, "giga", parent, message, ...settings],
  };
  const commit = await projects.trees(entry.project).commit(tree, [parent]);
  const run: Run = (await checkOut(deps, conditions, commit)) ?? (await runCommand(deps, conditions, request));
  const { stdout, stderr } = execution.commands.streamsOf(run);
  if (run.error?.code === "command_failed") {
    return refusedByHook(`A commit hook refused it:\n${keepEnd(stderr.trim(), SHOWN_OUTPUT_LENGTH)}`, entry);
  }
  if (run.error) throw errorFromBody(run.error);
  const [committedTree, ...lines] = stdout.split("\n");
  if (committedTree === tree) return lines.join("\n").trimEnd();
  return refusedByHook("A commit hook changed its files, so the commit would not be what was checked.", entry);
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
  throw new GigaError("git_failed", {
    message: `git could not make the commit:\n${tail}`,
    remedy: "Fix what it reports, then land again. The checks that passed do not run again.",
  });
}

/** A hook sees the commit below its own, so these are made one at a time. */
async function commitThroughHooks(author: Author, tip: string, drafts: Draft[]): Promise<string[] | Refusal> {
  const commits: string[] = [];
  for (const draft of drafts) {
    const parent = commits.at(-1) ?? tip;
    const message = await rehearse(author, parent, draft);
    if (message instanceof GigaError) return { entry: draft.entry, error: message };
    commits.push(...(await commitAsUser(author, parent, [{ ...draft, message }])));
  }
  return commits;
}

/** One commit for each change, in order. A change that the branch has already gets none. */
export async function makeCommits(
  deps: LandingDeps,
  conditions: Conditions,
  { tip, steps }: Stacked<Entry>,
): Promise<MadeCommit[] | Refusal> {
  const { hasHooks, signs } = await deps.projects.targets.commitHabits(conditions.project);
  const drafts = steps
    .filter(({ tree }, index) => tree !== (steps[index - 1] ?? tip).tree)
    .map(({ change, tree }) => ({ entry: change, tree, message: change.message }));
  const commitAll = hasHooks ? commitThroughHooks : commitAsUser;
  const commits = await commitAll({ deps, conditions, signs }, tip.commit, drafts);
  if ("error" in commits) return commits;

  const commitOf = new Map(drafts.map(({ entry }, index) => [entry.id, commits[index]]));
  const made: MadeCommit[] = [];
  for (const { change } of steps) {
    const parent = made.at(-1)?.commit ?? tip.commit;
    made.push({ id: change.id, parent, commit: commitOf.get(change.id) ?? parent });
  }
  return made;
}

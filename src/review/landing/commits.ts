import type { Run } from "../../contracts/execution.ts";
import { errorFromBody, GigaError } from "../../core/errors.ts";
import { keepEnd } from "../../core/text.ts";
import { withoutRepositoryVariables } from "../../projects/api.ts";
import type { Stacked } from "./lane.ts";
import type { Entry, LandingDeps } from "./models.ts";
import { type Conditions, checkOut, runCommand } from "./worktree.ts";

const SHOWN_OUTPUT_LENGTH = 2000;

// The files are the change's already. Moving HEAD back leaves it staged, as the hooks expect to find it.
const REHEARSAL = `parent=$1 message=$2; shift 2
git reset --quiet --soft "$parent" &&
git "$@" commit --quiet --no-gpg-sign --message "$message" >&2 &&
git log -1 --no-show-signature --format=%T%n%B`;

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
  tree: string;
  parent: string;
  message: string;
}

function refusedByHook(message: string, entry: Entry): GigaError {
  const remedy = `\`giga commit ${entry.sessionId}\` runs the same hooks in the session. Fix what they report, then land it again.`;
  return new GigaError("git_failed", { message, remedy });
}

/**
 * Makes the commit once with the user's hooks, and gives the message that they left. Hooks run the change's own code, so
 * this happens under its profile. The signing key is hidden there, so the commit that lands is made afterwards.
 */
async function rehearse(deps: LandingDeps, conditions: Conditions, entry: Entry, draft: Draft) {
  const { projects, execution } = deps;
  const { tree, parent, message } = draft;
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

/** With the user's own git, so that it has their identity and signature. */
async function commitAsUser(deps: LandingDeps, conditions: Conditions, draft: Draft, signs: boolean): Promise<string> {
  const command = ["git", "commit-tree", ...(signs ? ["-S"] : []), "-p", draft.parent, draft.tree];
  const { exitCode, stdout, tail } = await deps.execution.processes.runProgram(command, {
    cwd: conditions.project,
    env: withoutRepositoryVariables(conditions.env),
    signal: conditions.signal,
    input: `${draft.message}\n`,
  });
  if (exitCode === 0) return stdout.trim();
  throw new GigaError("git_failed", {
    message: `git could not make the commit:\n${tail}`,
    remedy: "Fix what it reports, then land again. The checks that passed do not run again.",
  });
}

/** One commit for each change, in order. A change that the branch has already gets none. */
export async function makeCommits(
  deps: LandingDeps,
  conditions: Conditions,
  { tip, steps }: Stacked<Entry>,
): Promise<MadeCommit[] | Refusal> {
  const { hasHooks, signs } = await deps.projects.targets.commitHabits(conditions.project);
  const made: MadeCommit[] = [];
  let below = tip;
  for (const { change: entry, tree } of steps) {
    const parent = below.commit;
    if (tree !== below.tree) {
      const draft = { tree, parent, message: entry.message };
      const message = hasHooks ? await rehearse(deps, conditions, entry, draft) : draft.message;
      if (message instanceof GigaError) return { entry, error: message };
      below = { tree, commit: await commitAsUser(deps, conditions, { ...draft, message }, signs) };
    }
    made.push({ id: entry.id, parent, commit: below.commit });
  }
  return made;
}

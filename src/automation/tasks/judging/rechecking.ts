import { basename } from "node:path";
import { findingOf } from "../../../contracts/findings.ts";
import type { FailedCheck } from "../../../contracts/landing.ts";
import { listed, say } from "../../../core/messages/say.ts";
import { matcherOf } from "../../../core/path-patterns.ts";
import { type Criteria, suiteEditsIn, withNewSuite, withOldSuite } from "../../../execution/api.ts";
import { NO_MODE, type Range, type Trees } from "../../../projects/api.ts";
import type { Asker, BacklogContext } from "../context.ts";
import type { TaskRecord } from "../lifecycle.ts";
import { restage } from "../staging/rebuilding.ts";
import { survey } from "../staging/survey.ts";
import { runOwnChecks } from "./own-checks.ts";

// A task can skip a test that still passes, and a later one can then break what that test guarded. Each looks harmless
// in its own session. So the staged code must also pass the tests and the checks as the base branch has them.

interface Candidate {
  task: TaskRecord;
  commit: string;
}

interface Search {
  trees: Trees;
  criteria: Criteria;
  failureOn(tree: string): Promise<FailedCheck | undefined>;
}

const isSuspect = ({ work, tests }: TaskRecord): boolean => Boolean(work?.touched.length) || tests === "unproven";

/** A new test file can switch the old ones off, too. */
const mayWeaken = (task: TaskRecord): boolean => isSuspect(task) || (task.tests ?? "none") !== "none";

/** A person decides about these anyway, so their versions of the tests stand. */
const demandsNew = ({ findings, waived }: TaskRecord): boolean =>
  waived !== null || (findings ?? []).some(({ kind }) => kind === "changed-tests");

/** A report of coverage names the tests that passed, too. */
async function isOfOldTest(trees: Trees, { testFiles }: Criteria, suite: string, { output }: FailedCheck) {
  if (/coverage/i.test(output)) return false;
  const isTest = matcherOf(testFiles);
  return (await trees.files(suite)).some(({ path }) => isTest(path) && output.includes(basename(path)));
}

/** The failure of the last of these commits under the suite of `anchor`. */
async function failureOf({ trees, criteria, failureOn }: Search, anchor: string, commits: readonly Candidate[]) {
  let suite = anchor;
  for (const { commit } of commits.filter(({ task }) => demandsNew(task))) {
    suite = await withNewSuite(trees, suite, await suiteEditsIn(trees, { from: `${commit}^`, to: commit }, criteria));
  }
  const code = commits.at(-1)?.commit ?? anchor;
  const edits = await suiteEditsIn(trees, { from: suite, to: code }, criteria);
  const failure = await failureOn(await withOldSuite(trees, code, edits));
  if (!failure || (await isOfOldTest(trees, criteria, suite, failure))) return failure;
  // A check may need the new tests too, as one of coverage does.
  const ofOldFiles = edits.filter(({ isNewTest }) => !isNewTest);
  return (await failureOn(await withOldSuite(trees, code, ofOldFiles))) && failure;
}

/** The first commit with which the suite of `anchor` fails. */
async function firstToFail(search: Search, anchor: string, commits: readonly Candidate[]) {
  let failure = await failureOf(search, anchor, commits);
  if (!failure || (await failureOf(search, anchor, []))) return undefined;
  let [passing, failing] = [0, commits.length];
  while (failing - passing > 1) {
    const middle = Math.floor((passing + failing) / 2);
    const found = await failureOf(search, anchor, commits.slice(0, middle));
    [passing, failing, failure] = found ? [passing, middle, found] : [middle, failing, failure];
  }
  return { index: failing - 1, failure };
}

/** Then no code that the earlier tests guard has been touched. */
async function onlyAddsFiles(trees: Trees, range: Range): Promise<boolean> {
  return !range.from || !range.to || (await trees.steps(range)).every(({ previousMode }) => previousMode === NO_MODE);
}

/** Gives whether it held a task. */
async function holdFirstBreaker(context: BacklogContext, { env, signal }: Asker): Promise<boolean> {
  const { deps, store } = context;
  const { project, onto, base } = store.backlog();
  const weakening = store.all().filter((task) => task.state.is === "staged" && mayWeaken(task));
  if (weakening.length === 0) return false;
  const { baseTip, tip, staged } = await survey(context);
  const trees = deps.projects.trees(project);
  const suspects = weakening.filter(isSuspect).map(({ id }) => id);
  if (suspects.length === 0 && (await onlyAddsFiles(trees, { from: baseTip, to: tip }))) return false;
  const open = staged.filter(({ isAccepted, taskId }) => taskId && !isAccepted);
  const landingIds = open.map(({ landing }) => landing.id);
  const { config } = deps.projects.trust.policyOf(project);
  const search: Search = {
    trees,
    criteria: {
      testFiles: config.test_files,
      checks: open.flatMap(({ landing }) => landing.checks.map((one) => one.command)),
    },
    failureOn: (tree) => deps.landings.tryTree({ project, onto, tree, parent: baseTip, landingIds, env }, signal),
  };

  let anchor = baseTip;
  let commits = open.map(({ taskId = "", landing }) => ({ task: store.get(taskId), commit: landing.commit ?? "" }));
  while (commits.length > 0) {
    const found = await firstToFail(search, anchor, commits);
    const breaker = found && commits[found.index];
    if (!found || !breaker) return false;
    if (!demandsNew(breaker.task) && breaker.task.state.is === "staged") {
      const others = listed(suspects.length > 0 ? suspects : [breaker.task.id], 3);
      const words = say("findings.hiddenFailure", { base, others, command: found.failure.command });
      store.signal(breaker.task.id, { type: "hold", found: [findingOf("weakened-tests", words, found.failure)] });
      return true;
    }
    [anchor, commits] = [breaker.commit, commits.slice(found.index + 1)];
  }
  return false;
}

/**
 * Holds each staged task whose code passes only because tests or checks were weakened, and flags each whose own checks
 * no longer pass. Call it in the backlog's turn.
 */
export async function recheckStaged(context: BacklogContext, asker: Asker): Promise<void> {
  const { project, onto } = context.store.backlog();
  const stagedTree = () => context.deps.projects.trees(project).lookUp(`refs/heads/${onto}^{tree}`);
  // Accepting the tasks one by one leaves these files as they are.
  for (let tree = await stagedTree(); tree !== context.rechecked; tree = await stagedTree()) {
    if (await holdFirstBreaker(context, asker)) await restage(context, asker);
    else context.rechecked = tree;
  }
  await runOwnChecks(context, asker);
}

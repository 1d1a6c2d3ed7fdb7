import type { CheckResult } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { joined, listed, say } from "../../core/messages/say.ts";
import { quoteLines } from "../../core/text.ts";
import type { Inspection, Step } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { CheckDeps, JobContext } from "../context.ts";
import { refuseCopiedBuilds, relinkWorktree } from "../own-code/detours.ts";
import { putBackOutput, type Renewal, renewIfStale } from "../preparation/renewal.ts";
import { doubtingCopy } from "../preparation/setting-up.ts";
import { likelyCause } from "../preparation/setup.ts";
import { runInWorkspace, type WorkspaceResult } from "../processes/workspace.ts";
import { leaveOutProducts } from "./check-products.ts";
import { type Cause, causeOfFailure } from "./shell-failures.ts";

export interface CheckRun {
  result: CheckResult;
  /** The end of its output. */
  tail: string;
  /** Of a failure that may not be the check's own verdict. */
  cause: Cause | undefined;
}

interface Round {
  attempt: number;
  tree: string | undefined;
}

/** Records a command as a check of this tree. */
async function asCheck(
  deps: CheckDeps,
  run: JobContext,
  { command, attempt, tree }: Round & { command: string },
  perform: (onOutput: (text: string) => void) => Promise<WorkspaceResult>,
): Promise<CheckRun> {
  const { clock } = deps;
  const { recorder } = run;
  const id = newId("call");
  const startedAt = clock.elapsed();
  recorder.event({ type: "check.started", data: { id, command, attempt } });
  let isOutputCut: true | undefined;
  const ended = await perform((text) => recorder.piece("check.output", id, text)).finally(() => {
    isOutputCut = recorder.endStream("check.output", id).isCut || undefined;
  });
  const { exitCode, tail } = ended;
  const result = {
    command,
    passed: exitCode === 0,
    exitCode,
    durationMs: Math.round(clock.elapsed() - startedAt),
    tree,
    isOutputCut,
  };
  recorder.event({ type: "check.finished", data: { id, ...result } });
  const skipped = result.passed ? causeOfFailure(tail, exitCode) : undefined;
  if (skipped) {
    recorder.notice("command_incomplete", say("commands.checkIncomplete", { cause: skipped }));
  }
  return recorder.redact({ result, tail, cause: result.passed ? undefined : likelyCause(deps, run, ended) });
}

/** Runs every check, also after one fails, so that the agent and the user see all that is wrong. */
async function runEach(deps: CheckDeps, run: JobContext, session: Session, round: Round): Promise<CheckRun[]> {
  const finished: CheckRun[] = [];
  for (const command of run.settings.checks) {
    const perform = (onOutput: (text: string) => void) => runInWorkspace(deps, run, session, command, { onOutput });
    const check = () => asCheck(deps, run, { ...round, command }, perform);
    finished.push(await deps.cores.whenFree(run, session, command, check));
  }
  return finished;
}

/** The change has broken it, so it goes back to the agent as a failed check would. */
function failedSetup(deps: CheckDeps, run: JobContext, { command, result }: Renewal, round: Round): Promise<CheckRun> {
  return asCheck(deps, run, { ...round, command }, async (onOutput) => {
    onOutput(result.tail);
    return result;
  });
}

/** Each result names the tree that will remain, once `putBack` and what the checks wrote are undone. */
async function checkWorktree(
  deps: CheckDeps,
  run: JobContext,
  session: Session,
  attempt: number,
  found: Inspection | undefined,
  putBack: readonly Step[] = [],
): Promise<CheckRun[]> {
  const before = found && { ...found, at: deps.clock.now() };
  const remainsOf = async (tree: string): Promise<string> =>
    putBack.length > 0 ? deps.projects.trees(session.project).with(tree, putBack) : tree;
  const round = { attempt, tree: before && (await remainsOf(before.tree)) };
  const finished = await doubtingCopy(deps, run, session, () => runEach(deps, run, session, round));
  // The queue sweeps its own worktree, and a workflow's later step may need what an earlier one wrote.
  if (!before || session.workspace.kind !== "worktree" || run.work.step) return finished;
  const tree = await remainsOf(await leaveOutProducts(deps, run, session, before));
  return finished.map((check) => ({ ...check, result: { ...check.result, tree } }));
}

/** Runs the checks on the session's files, after a new set-up if those call for one. */
export async function runChecks(
  deps: CheckDeps,
  run: JobContext,
  session: Session,
  attempt: number,
): Promise<CheckRun[]> {
  const { recorder } = run;
  if (run.settings.checks.length === 0) return [];
  recorder.event({ type: "run.phase", data: { phase: "checks" } });
  if (run.settings.permissions !== "sandbox") {
    refuseCopiedBuilds(session);
    await relinkWorktree(deps.projects, session);
  }
  const found = session.workspace.revisions ? await deps.projects.workspaces.inspect(session) : undefined;
  const renewal = found && (await renewIfStale(deps, run, session, found));
  if (!renewal) return checkWorktree(deps, run, session, attempt, found);

  recorder.event({ type: "run.phase", data: { phase: "checks" } });
  try {
    if (renewal.result.exitCode !== 0) return [await failedSetup(deps, run, renewal, { attempt, tree: found.tree })];
    return await checkWorktree(deps, run, session, attempt, renewal.left, renewal.earlierOutput);
  } finally {
    await putBackOutput(deps, session, renewal);
  }
}

export function fixRequest(failed: readonly CheckRun[]): string {
  const reports = failed.map(
    ({ result, tail }) =>
      `The check \`${result.command}\` exited with ${result.exitCode}. Its output ends:\n\n${quoteLines(tail.trim())}`,
  );
  return [...reports, "Fix the cause. Do not weaken the check or the tests."].join("\n\n");
}

export function checkFailure(failed: readonly CheckRun[]): GigaError {
  const endings = listed(
    failed.map(({ result: { command, exitCode } }) => say("commands.exited", { command, exitCode })),
  );
  const cause = failed.find((check) => check.cause)?.cause;
  if (!cause) return new GigaError("check_failed", say("commands.checksFailed", { endings }));
  return new GigaError(
    "check_failed",
    joined([say("general.sentence", { words: endings }), cause, say("commands.checkAgain")]),
  );
}

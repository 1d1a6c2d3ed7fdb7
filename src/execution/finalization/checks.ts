import type { CheckResult } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { joined, listed, type Said, say } from "../../core/messages/say.ts";
import { quoteLines } from "../../core/text.ts";
import { isUnseen, PROJECT_CONFIG_FILE } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { CheckDeps, JobContext } from "../context.ts";
import { refuseCopiedBuilds, relinkWorktree } from "../own-code/detours.ts";
import { inputsOf } from "../preparation/recipe.ts";
import { doubtingCopy } from "../preparation/setting-up.ts";
import { likelyCause, trySetupAgain } from "../preparation/setup.ts";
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

/** The set-up command, if the files that it reads have changed since it ran. The queue sees to its own worktree. */
async function staleSetup({ projects }: CheckDeps, run: JobContext, session: Session, tree: string) {
  const { setup } = run.policy.config;
  if (!setup || session.workspace.kind !== "worktree" || session.purpose === "queue") return undefined;
  return (await projects.setUps.isStale(session, tree, inputsOf(run.policy.config))) ? setup : undefined;
}

function whySetupAgain({ projects }: CheckDeps, run: JobContext, session: Session): Said {
  const isBlind = isUnseen(projects.setUps.outcomeOf(session).footprint) && !inputsOf(run.policy.config).isExact;
  return isBlind ? say("commands.setupAgainUnseen", { file: PROJECT_CONFIG_FILE }) : say("commands.setupAgain");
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

/** Runs the checks on the session's files, after a new set-up if those call for one. */
export async function runChecks(
  deps: CheckDeps,
  run: JobContext,
  session: Session,
  attempt: number,
): Promise<CheckRun[]> {
  const { workspaces } = deps.projects;
  const { recorder } = run;
  if (run.settings.checks.length === 0) return [];
  recorder.event({ type: "run.phase", data: { phase: "checks" } });
  if (run.settings.permissions !== "sandbox") {
    refuseCopiedBuilds(session);
    await relinkWorktree(deps.projects, session);
  }
  const look = async () => ({ ...(await workspaces.inspect(session)), at: deps.clock.now() });
  let before = session.workspace.revisions ? await look() : undefined;

  const setup = before && (await staleSetup(deps, run, session, before.tree));
  if (setup) {
    recorder.notice("setup_again", whySetupAgain(deps, run, session));
    const result = await trySetupAgain(deps, run, session, setup);
    recorder.event({ type: "run.phase", data: { phase: "checks" } });
    // The change has broken it, so it goes back to the agent as a failed check would.
    if (result.exitCode !== 0) {
      const report = async (onOutput: (text: string) => void): Promise<WorkspaceResult> => {
        onOutput(result.tail);
        return result;
      };
      return [await asCheck(deps, run, { command: setup, attempt, tree: before?.tree }, report)];
    }
    before = await look();
  }

  const runAll = () => runEach(deps, run, session, { attempt, tree: before?.tree });
  const finished = await doubtingCopy(deps, run, session, runAll);
  // The queue sweeps its own worktree, and a workflow's later step may need what an earlier one wrote.
  if (before && session.workspace.kind === "worktree" && !run.work.step) {
    const tree = await leaveOutProducts(deps, run, session, before);
    return finished.map((check) => ({ ...check, result: { ...check.result, tree } }));
  }
  return finished;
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

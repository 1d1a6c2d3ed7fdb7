import type { CheckResult } from "../../../contracts/execution.ts";
import { PASSED_LIMITS } from "../../../contracts/limits.ts";
import { GigaError } from "../../../core/errors.ts";
import { newId } from "../../../core/ids.ts";
import type { Said } from "../../../core/messages/say.ts";
import { keepEnd } from "../../../core/text.ts";
import { secretsInLocalFiles } from "../../../projects/api.ts";
import type { Session } from "../../../sessions/api.ts";
import type { CheckDeps, JobContext } from "../../context.ts";
import { setUpTrial } from "../../preparation/setting-up.ts";
import { withTrial } from "../../preparation/trial.ts";
import { runInWorkspace } from "../../processes/workspace.ts";
import { passKeyOf, queuePassesOf, setupKeyOf } from "./passes.ts";

const OUTPUT_LENGTH = 2000;

export interface Failure {
  command: string;
  output: string;
  /** Null when it did not come to its own end. */
  exitCode: number | null;
}

/** What trials have said of each tree and command. Null is a pass. */
export type TrialResults = Map<string, Failure | null>;

/** Runs commands on trees other than the session's own, each tree in a fresh worktree. */
export interface Trials {
  /** The checks that fail, up to the first that is `enough`. One with a known result for this tree is not run again. */
  failures(tree: string, checks: readonly string[], why: Said, enough?: (check: string) => boolean): Promise<Failure[]>;
  /** Runs every command, whatever is known, up to the first failure that is `enough`. */
  run(tree: string, commands: readonly string[], why: Said, enough: (command: string) => boolean): Promise<Failure[]>;
  hasPassed(tree: string, check: string): boolean;
}

/** A tree can break set-up, or hang: both are ways to fail. Any other fault is the machine's. */
function asFailure(command: string, error: unknown): Failure {
  const isOfTree = error instanceof GigaError && (error.code === "setup_failed" || PASSED_LIMITS.has(error.code));
  if (!isOfTree) throw error;
  return { command, output: keepEnd(error.message, OUTPUT_LENGTH), exitCode: null };
}

/** It is not recorded as a check, since a failure here says nothing against the session's files. */
async function tryCommand(deps: CheckDeps, job: JobContext, trial: Session, command: string) {
  const { recorder } = job;
  const id = newId("call");
  recorder.event({ type: "run.phase", data: { phase: "findings" } });
  recorder.fromAgent({ type: "tool.started", data: { id, kind: "trial", target: command } });
  const onOutput = (text: string): void => recorder.piece("tool.output", id, text);
  const perform = () => runInWorkspace(deps, job, trial, command, { onOutput });
  const ended = await deps.cores.whenFree(job, trial, command, perform).then(
    ({ exitCode, tail }): Failure => ({ command, exitCode, output: keepEnd(tail.trim(), OUTPUT_LENGTH) }),
    (error) => asFailure(command, error),
  );
  const { exitCode } = ended;
  const status = exitCode === 0 ? "succeeded" : "failed";
  recorder.fromAgent({ type: "tool.finished", data: { id, status, exitCode: exitCode ?? undefined } });
  return exitCode === 0 ? null : recorder.redact(ended);
}

interface Subject {
  session: Session;
  /** The parent of each trial's commit. */
  start: string;
  /** What the session's own checks have said. */
  results: readonly CheckResult[];
  /** From before a fix attempt. New results are added. */
  tried: TrialResults;
}

export function createTrials(deps: CheckDeps, asked: JobContext, subject: Subject): Trials {
  const { session, start, results, tried } = subject;
  // A trial is ours, so nobody is asked to allow what it wants.
  const job = { ...asked, settings: { ...asked.settings, noInput: true } };
  const { setup } = job.policy.config;
  const keyOf = (tree: string, check: string): string =>
    passKeyOf(tree, setupKeyOf(setup, job.settings.permissions), check);
  const known = new Map(tried);
  for (const { tree = "", command, passed, exitCode } of results) {
    known.set(keyOf(tree, command), passed ? null : { command, exitCode, output: "" });
  }

  function hasPassed(tree: string, check: string): boolean {
    const key = keyOf(tree, check);
    if (known.has(key)) return known.get(key) === null;
    return deps.runtime.records.recall(queuePassesOf(session.project), key) !== undefined;
  }

  async function runIn(trial: Session, tree: string, commands: readonly string[], enough: (one: string) => boolean) {
    job.recorder.hide(secretsInLocalFiles(trial.workspace.path, trial.workspace.localFiles));
    const notSetUp = setup && (await setUpTrial(deps, job, trial, setup).catch((error) => asFailure(setup, error)));
    const failures: Failure[] = [];
    for (const command of commands) {
      const failure = notSetUp ? { ...notSetUp, command } : await tryCommand(deps, job, trial, command);
      known.set(keyOf(tree, command), failure);
      // A failed set-up or a timeout may be the machine's doing, and gets another try.
      if (failure?.exitCode !== null) tried.set(keyOf(tree, command), failure);
      if (failure) failures.push(failure);
      if (failure && enough(command)) break;
    }
    return failures;
  }

  const run: Trials["run"] = async (tree, commands, why, enough) => {
    if (commands.length === 0) return [];
    job.recorder.notice("proof_trial", why);
    const commit = await deps.projects.trees(session.project).commit(tree, [start]);
    return withTrial(deps, session, commit, (trial) => runIn(trial, tree, commands, enough));
  };

  return {
    run,
    hasPassed,
    async failures(tree, checks, why, enough = () => true) {
      const failed = checks.flatMap((check) => known.get(keyOf(tree, check)) ?? []);
      if (failed.some(({ command }) => enough(command))) return failed;
      const open = checks.filter((check) => !known.has(keyOf(tree, check)) && !hasPassed(tree, check));
      return [...failed, ...(await run(tree, open, why, enough))];
    },
  };
}

import * as z from "zod";
import { CheckResult, type Run } from "../../../contracts/execution.ts";
import type { Landing } from "../../../contracts/landing.ts";
import { PASSED_LIMITS } from "../../../contracts/limits.ts";
import type { Profile } from "../../../contracts/permissions.ts";
import { type ErrorBody, errorFromBody } from "../../../core/errors.ts";
import { type Message, say } from "../../../core/messages/say.ts";
import { keepEnd } from "../../../core/text.ts";
import { passKeyOf, queuePassesOf } from "../../../execution/api.ts";
import type { LandingDeps, Target } from "../models.ts";
import { type Evidence, FAILURES_TO_BELIEVE } from "./planner.ts";
import { type Conditions, checkOut, queueSessionId, runCommand, setupKey } from "./worktree.ts";

const OUTPUT_LENGTH = 4000;

/** The endings of a run that speak about the tree. Any other is a fault of the machine or the settings. */
const TREE_FAULTS = ["check_failed", "setup_failed", ...PASSED_LIMITS];

const Pass = z.object({ runId: z.string(), result: CheckResult });

export interface Subject {
  tree: string;
  checks: string[];
  permissions: Profile;
}

export interface Outcome {
  runId: string | null;
  checks: Landing["checks"];
  error: ErrorBody | null;
  /** Those that were refused only because nobody was asked. */
  unaskedHosts: string[];
}

/** What the checks have said about trees. A pass is stored, and a failure is kept only while the queue is busy. */
export interface Verdicts {
  /** Call it before each step. */
  followRules(): void;
  evidence(subject: Subject): Evidence;
  /** Of the round that decided. */
  outcome(subject: Subject): Outcome;
  /** Runs one round of checks on the tree, as a commit on `parent`. */
  check(subject: Subject, conditions: Conditions, about: { parent: string; changes: number }): Promise<void>;
}

export const isOverLimit = ({ error }: Outcome): boolean => PASSED_LIMITS.has(error?.code ?? "");

function labelFor({ onto }: Target, changes: number): Message {
  return changes === 0
    ? say("landing.checkBranchLabel", { onto })
    : say("landing.checkChangesLabel", { count: changes, onto });
}

export function createVerdicts(deps: LandingDeps, target: Target): Verdicts {
  const { records } = deps.runtime;
  const owner = queuePassesOf(target.project);
  const failures = new Map<string, { count: number; outcome: Outcome }>();

  function keysOf({ tree, checks, permissions }: Subject): string[] {
    const setup = setupKey(deps, target, permissions);
    return checks.map((check) => passKeyOf(tree, setup, check));
  }
  const passOf = (key: string) => Pass.optional().parse(records.recall(owner, key));

  let knownRules = "";
  /** A check that failed without a host may pass once that is allowed. */
  function followRules(): void {
    const rules = deps.runtime.rules.applyingTo({ project: target.project, sessionId: queueSessionId(target) });
    const ids = rules.map(({ id }) => id).join();
    if (ids === knownRules) return;
    knownRules = ids;
    for (const [key, { outcome }] of failures) if (outcome.unaskedHosts.length > 0) failures.delete(key);
  }

  function recordFailure(subject: Subject, run: Run, changes: number): void {
    const checks = deps.execution.commands
      .outputOf(run)
      .map((check) => ({ ...check, output: check.passed ? "" : keepEnd(check.output, OUTPUT_LENGTH) }));
    const unasked = run.denied.filter(({ kind, by }) => kind === "network" && by === "no-input");
    const outcome = { runId: run.id, checks, error: run.error, unaskedHosts: unasked.map(({ target }) => target) };
    // Where no other change can be at fault, a limit is not run into a second time.
    const weight = isOverLimit(outcome) && changes <= 1 ? FAILURES_TO_BELIEVE : 1;
    // After a failed set-up or a timeout, that is also the checks which never ended.
    const unpassed = subject.checks.filter((command) => !checks.some((one) => one.command === command && one.passed));
    for (const key of keysOf({ ...subject, checks: unpassed.length > 0 ? unpassed : subject.checks })) {
      failures.set(key, { count: (failures.get(key)?.count ?? 0) + weight, outcome });
    }
  }

  function recordPass(subject: Subject, run: Run): void {
    records.transaction(() => {
      for (const [index, key] of keysOf(subject).entries()) {
        records.note(owner, key, { runId: run.id, result: run.checks[index] });
      }
    });
  }

  return {
    followRules,
    evidence(subject) {
      const keys = keysOf(subject);
      const known = keys.flatMap((key) => failures.get(key) ?? []);
      return {
        passed: keys.every(passOf),
        failures: Math.max(0, ...known.map(({ count }) => count)),
        isCostly: known.some(({ outcome }) => isOverLimit(outcome)),
      };
    },
    outcome(subject) {
      const keys = keysOf(subject);
      const failure = keys.map((key) => (passOf(key) ? undefined : failures.get(key))).find(Boolean);
      if (failure) return failure.outcome;
      const passes = keys.flatMap((key) => passOf(key) ?? []);
      const checks = passes.map(({ result }) => ({ ...result, output: "" }));
      return { runId: passes.at(-1)?.runId ?? null, checks, error: null, unaskedHosts: [] };
    },
    async check(subject, conditions, { parent, changes }) {
      const commit = changes === 0 ? parent : await deps.projects.trees(target.project).commit(subject.tree, [parent]);
      const request = { label: labelFor(target, changes), checks: subject.checks };
      const run = (await checkOut(deps, conditions, commit)) ?? (await runCommand(deps, conditions, request));
      if (!run.error) recordPass(subject, run);
      else if (TREE_FAULTS.includes(run.error.code)) recordFailure(subject, run, changes);
      else throw errorFromBody(run.error);
    },
  };
}

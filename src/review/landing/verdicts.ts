import * as z from "zod";
import { CheckResult, type Run } from "../../contracts/execution.ts";
import type { Landing } from "../../contracts/landing.ts";
import type { Profile } from "../../contracts/permissions.ts";
import { type ErrorBody, errorFromBody } from "../../core/errors.ts";
import { sha256 } from "../../core/security.ts";
import { countOf, keepEnd } from "../../core/text.ts";
import type { LandingDeps, Target } from "./models.ts";
import type { Evidence } from "./planner.ts";
import { type Conditions, checkOut, runCommand, setupKey } from "./worktree.ts";

const OUTPUT_LENGTH = 4000;

/** The endings of a run that speak about the tree. Any other is a fault of the machine or the settings. */
const TREE_FAULTS = ["check_failed", "setup_failed", "timed_out"];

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
}

/** What the checks have said about trees. A pass is stored, and a failure is kept only while the queue is busy. */
export interface Verdicts {
  evidence(subject: Subject): Evidence;
  /** Of the round that decided. */
  outcome(subject: Subject): Outcome;
  /** Runs one round of checks on the tree, as a commit on `parent`. */
  check(subject: Subject, conditions: Conditions, about: { parent: string; changes: number }): Promise<void>;
}

function labelFor({ onto }: Target, changes: number): string {
  return changes === 0 ? `Check ${onto} by itself` : `Check ${countOf(changes, "change")} for ${onto}`;
}

export function createVerdicts(deps: LandingDeps, target: Target): Verdicts {
  const { records } = deps.runtime;
  const owner = `passes/${target.project}`;
  const failures = new Map<string, { count: number; outcome: Outcome }>();

  function keysOf({ tree, checks, permissions }: Subject): string[] {
    const setup = setupKey(deps, target, permissions);
    return checks.map((check) => `${tree}/${sha256(`${setup}\n${check}`)}`);
  }
  const passOf = (key: string) => Pass.optional().parse(records.recall(owner, key));

  function recordFailure(subject: Subject, run: Run): void {
    const checks = deps.execution.commands
      .outputOf(run)
      .map((check) => ({ ...check, output: check.passed ? "" : keepEnd(check.output, OUTPUT_LENGTH) }));
    const outcome = { runId: run.id, checks, error: run.error };
    // After a failed set-up or a timeout, that is also the checks which never ended.
    const unpassed = subject.checks.filter((command) => !checks.some((one) => one.command === command && one.passed));
    for (const key of keysOf({ ...subject, checks: unpassed.length > 0 ? unpassed : subject.checks })) {
      failures.set(key, { count: (failures.get(key)?.count ?? 0) + 1, outcome });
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
    evidence(subject) {
      const keys = keysOf(subject);
      const counts = keys.map((key) => failures.get(key)?.count ?? 0);
      return { passed: keys.every(passOf), failures: Math.max(0, ...counts) };
    },
    outcome(subject) {
      const keys = keysOf(subject);
      const failure = keys.map((key) => (passOf(key) ? undefined : failures.get(key))).find(Boolean);
      if (failure) return failure.outcome;
      const passes = keys.flatMap((key) => passOf(key) ?? []);
      const checks = passes.map(({ result }) => ({ ...result, output: "" }));
      return { runId: passes.at(-1)?.runId ?? null, checks, error: null };
    },
    async check(subject, conditions, { parent, changes }) {
      const commit = changes === 0 ? parent : await deps.projects.trees(target.project).commit(subject.tree, [parent]);
      const request = { label: labelFor(target, changes), checks: subject.checks };
      const run = (await checkOut(deps, conditions, commit)) ?? (await runCommand(deps, conditions, request));
      if (!run.error) recordPass(subject, run);
      else if (TREE_FAULTS.includes(run.error.code)) recordFailure(subject, run);
      else throw errorFromBody(run.error);
    },
  };
}

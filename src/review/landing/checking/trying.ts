import type { FailedCheck, TrialRequest } from "../../../contracts/landing.ts";
import { checksOf, type LandingDeps, strictestProfile } from "../models.ts";
import type { Store } from "../store.ts";
import { FAILURES_TO_BELIEVE } from "./planner.ts";
import { createVerdicts } from "./verdicts.ts";

/** Checks a tree in the queue's worktree, as those landings were checked. Call it while that worktree is free. */
export async function tryTree(
  deps: LandingDeps,
  store: Store,
  { project, onto, tree, parent, landingIds, checks: wanted, alone, env }: TrialRequest,
  signal: AbortSignal,
): Promise<FailedCheck | undefined> {
  const entries = landingIds.map(store.get);
  const checks = wanted ?? checksOf(entries).filter((check) => entries.every((one) => checksOf([one]).includes(check)));
  const permissions = alone?.permissions ?? strictestProfile(entries);
  const timeoutSeconds = alone?.timeoutSeconds ?? Math.max(...entries.map(({ terms }) => terms.timeoutSeconds));
  const conditions = { project, onto, env, signal, permissions, timeoutSeconds, noInput: true };
  const verdicts = createVerdicts(deps, conditions);
  const subject = { tree, checks, permissions };
  while (!verdicts.evidence(subject).passed) {
    const { checks: results, error } = verdicts.outcome(subject);
    if (verdicts.evidence(subject).failures >= (alone ? 1 : FAILURES_TO_BELIEVE)) {
      const failed = results.find(({ passed }) => !passed);
      return { command: failed?.command ?? checks.join(" && "), output: failed?.output ?? error?.message ?? "" };
    }
    await verdicts.check(subject, conditions, { parent, changes: entries.length });
  }
  return undefined;
}

import type { CheckResult } from "../contracts/execution.ts";
import { atLevel } from "../contracts/finding-words.ts";
import type { Finding } from "../contracts/findings.ts";
import { type Warning, warnOf } from "../contracts/warnings.ts";
import { latestJudged } from "../execution/api.ts";
import { type Change, checkoutAt, filesOf, GITLINK_MODE, operationIn, revisionsOf } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import type { Look } from "./look.ts";
import type { ReviewDeps } from "./models.ts";

export const movesSubmodule = ({ mode, previousMode }: Change): boolean => [mode, previousMode].includes(GITLINK_MODE);

const namesOf = (changes: readonly Change[]): string[] => filesOf(changes).map(({ path }) => path);

export function latestChecks({ sessions }: Pick<ReviewDeps, "sessions">, { id, rewound }: Session): CheckResult[] {
  return sessions.runsOf(id).findLast((run) => run.checks.length > 0 && !rewound.includes(run.id))?.checks ?? [];
}

/** Findings still speak for a change after a formatter or a hand has edited it, but not after another turn. */
export function findingsOn({ sessions }: Pick<ReviewDeps, "sessions">, session: Session): Finding[] {
  const judged = latestJudged(sessions, session);
  const later = sessions.runsOf(session.id).filter(({ firstSeq }) => judged && firstSeq > judged.firstSeq);
  const isOutdated = later.some(
    ({ id, kind, changedFiles }) => kind === "turn" && changedFiles.length > 0 && !session.rewound.includes(id),
  );
  return isOutdated ? [] : (judged?.findings ?? []);
}

/** What a person should know about a change, whichever way it is to land. */
export function changeWarnings(deps: ReviewDeps, { session, tree, leftOut }: Look): Warning[] {
  const checks = latestChecks(deps, session);
  const commandsOf = (some: CheckResult[]): string[] => some.map(({ command }) => command);
  const { findings = [], judgedTree } = latestJudged(deps.sessions, session) ?? {};
  const stale = judgedTree === tree ? [] : atLevel(findings, "hold", "look").map(({ kind }) => kind);
  return [
    ...session.workspace.recovered,
    ...warnOf("unresolved_conflicts", session.workspace.conflicts),
    ...warnOf("check_failed", commandsOf(checks.filter(({ passed }) => !passed))),
    ...warnOf("check_stale", commandsOf(checks.filter((check) => check.tree && check.tree !== tree))),
    ...warnOf("findings_stale", [...new Set(stale)]),
    ...leftOut,
  ];
}

export function unreviewedWarning({ marks }: Look, landing: readonly Change[]): Warning[] {
  return warnOf("not_reviewed", namesOf(landing.filter((change) => marks.statusOf(change) !== "reviewed")));
}

/** The files that were applied, and that the checkout has lost since, as after `git rebase --abort`. */
export async function noLongerApplied({ projects }: ReviewDeps, session: Session): Promise<string[]> {
  const { start, mergeBase } = revisionsOf(session);
  if (start === mergeBase || session.workspace.kind === "in-place") return [];
  const { lacking } = await projects.files.compare(checkoutAt(session.project), { from: start, to: mergeBase });
  return lacking;
}

/** What a person should know before these changes are applied, beyond `changeWarnings`. */
export function applyWarnings(
  { project, workspace }: Session,
  changes: readonly Change[],
  lost: readonly string[],
): Warning[] {
  if (workspace.kind === "in-place") return [];
  const operation = changes.length > 0 ? operationIn(checkoutAt(project)) : undefined;
  return [
    ...warnOf("submodule_moved", namesOf(changes.filter(movesSubmodule))),
    ...warnOf("operation_in_progress", operation ? [`git ${operation}`] : []),
    ...warnOf("no_longer_applied", lost),
  ];
}

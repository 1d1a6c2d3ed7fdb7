import type { Run } from "../../../contracts/execution.ts";
import type { Environment } from "../../../core/environment.ts";
import { createRedactor, secretsIn } from "../../../core/redaction.ts";
import type { Session } from "../../../sessions/api.ts";
import { wholeTitleOf } from "../../publishing/draft.ts";
import type { LandingDeps } from "../models.ts";
import type { Store } from "../store.ts";
import { withSubject, wordCommit } from "./wording.ts";

export const repairKey = (landingId: string, number: number): string => `${landingId} repair ${number}`;

/** After a failed check, a run's last answer is about the fix. The one before its first check is about the work. */
function summaryOf({ sessions, execution }: LandingDeps, run: Run): string {
  if (execution.runs.fixesIn([run]) === 0) return run.text;
  let summary = "";
  for (const { runId, type, data } of sessions.eventsOfTypes(run.sessionId, ["message.completed", "check.started"])) {
    if (runId !== run.id) continue;
    if (type !== "message.completed") break;
    summary = data.text.trim() || summary;
  }
  return summary;
}

/** The message of the commit that lands a session's change. `subject` is a person's own, and wins. */
export async function messageFor(
  deps: LandingDeps,
  store: Store,
  session: Session,
  { subject, env }: { subject: string | null; env: Environment },
): Promise<string> {
  const landings = store.ofSession(session.id);
  const keys = landings.flatMap(({ id, repairs }) => Array.from({ length: repairs }, (_, n) => repairKey(id, n + 1)));
  const repairs = new Set(keys.flatMap((key) => deps.execution.runs.attemptsOf(key).map(({ id }) => id)));
  const turns = deps.sessions
    .runsOf(session.id)
    .filter(({ id, kind }) => kind === "turn" && !session.rewound.includes(id));
  const work = turns.filter(({ id, changedFiles }) => changedFiles.length > 0 && !repairs.has(id));
  const message = wordCommit({
    title: wholeTitleOf(deps, session),
    commits: await deps.projects.branches.ownMessages(session),
    summaries: work.map((run) => summaryOf(deps, run)),
    answers: turns.map(({ text }) => text),
    refused: landings.flatMap(({ refusedSubjects }) => refusedSubjects),
  });
  return createRedactor(secretsIn(env)).text(withSubject(message, subject));
}

import type { Run } from "../../contracts/execution.ts";
import type { Session, Sessions } from "../../sessions/api.ts";

export function standingRuns(sessions: Pick<Sessions, "runsOf">, { id, rewound }: Session): Run[] {
  return sessions.runsOf(id).filter((run) => !rewound.includes(run.id));
}

/** The latest run that judged the session's change. Its `judgedTree` says whether that is the change as it is now. */
export function latestJudged(sessions: Pick<Sessions, "runsOf">, session: Session): Run | undefined {
  return standingRuns(sessions, session).findLast(({ findings }) => findings);
}

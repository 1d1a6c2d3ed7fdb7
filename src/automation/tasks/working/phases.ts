import type { Run } from "../../../contracts/execution.ts";
import type { BacklogContext } from "../context.ts";

/** Those that the run has entered, in order. */
export function phasesOf({ deps }: BacklogContext, { id, sessionId }: Run): string[] {
  const events = [...deps.sessions.eventsOfTypes(sessionId, ["run.phase"])];
  return events.flatMap(({ runId, type, data }) => (runId === id && type === "run.phase" ? data.phase : []));
}

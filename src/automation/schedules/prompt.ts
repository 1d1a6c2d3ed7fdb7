import { RunRequest } from "../../contracts/execution.ts";
import { errorFromBody } from "../../core/errors.ts";
import { latestRun, type Script } from "../flow.ts";
import { openJournal } from "../journal.ts";

/** A schedule's own prompt, as one turn in a new session. Its spec is the request. */
export const SCHEDULED_PROMPT: Script<{ sessionId: string | null }> = {
  async run(flow) {
    const run = await flow.turn("task", flow.journal.spec(RunRequest));
    flow.show("session", run.sessionId, true);
    if (run.error) throw errorFromBody(run.error);
  },
  view(deps, record) {
    const run = latestRun(deps, openJournal(deps.runtime.records, record), "task");
    return { sessionId: run?.sessionId ?? null };
  },
};

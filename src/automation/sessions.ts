import { isFinal } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import type { Deleted } from "../execution/api.ts";
import type { Engine } from "./engine.ts";
import { latestRuns } from "./flow.ts";
import { openJournal } from "./journal.ts";
import type { Automation, AutomationDeps } from "./models.ts";

const MAX_CONSIDERED = 10_000;
const KEEP_RESULTS: Automation["kind"][] = ["eval", "mining", "backlog"];

/** The sessions that automations have made, for whatever would remove one. */
export interface AutomationSessions {
  /** Those of the automations that are under way or can be resumed after a restart. */
  inUse(): Set<string>;
  /** Deletes any session, unless an automation is still at work in it. An ended one goes with its last session. */
  remove(sessionId: string): Promise<Deleted>;
}

/** An interrupted backlog is started anew, and anything else is resumed where it stood. */
const willGoOn = ({ status, kind }: Automation): boolean =>
  !isFinal(status) || (status === "interrupted" && kind !== "backlog");

export function createAutomationSessions(deps: AutomationDeps, engine: Engine): AutomationSessions {
  function sessionsOf(record: Automation): string[] {
    const runIds = [...latestRuns(openJournal(deps.runtime.records, record), "").values()];
    return runIds.flatMap((runId) => deps.sessions.run(runId)?.sessionId ?? []);
  }

  /** Its journal repeats the prompts and output of sessions that are gone. Results that later work is measured by stay. */
  const isOnlyACopy = (record: Automation): boolean =>
    !KEEP_RESULTS.includes(record.kind) &&
    sessionsOf(record).every((id) => deps.sessions.session(id)?.archived !== false);

  return {
    inUse() {
      return new Set(engine.list({ limit: MAX_CONSIDERED }).filter(willGoOn).flatMap(sessionsOf));
    },
    async remove(sessionId) {
      const { project } = deps.sessions.get(sessionId);
      const owners = engine
        .list({ project, limit: MAX_CONSIDERED })
        .filter((record) => sessionsOf(record).includes(sessionId));
      // A task can do without its session, and a step cannot.
      const owner = owners.find(({ kind, status }) => kind !== "backlog" && !isFinal(status));
      if (owner) {
        throw new GigaError("session_busy", say("automation.sessionIsPart", { id: owner.id }));
      }
      const deleted = await deps.execution.sessions.remove(sessionId);
      for (const record of owners.filter(isOnlyACopy)) engine.remove(record.id);
      deps.runtime.emptyLog();
      return deleted;
    },
  };
}

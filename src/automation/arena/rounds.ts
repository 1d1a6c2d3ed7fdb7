import { isNamedBy, theOnly } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { type AutomationPlan, latestRun } from "../flow.ts";
import { openJournal } from "../journal.ts";
import type { Automation, AutomationDeps } from "../models.ts";
import { ArenaSpec, arenaOf } from "./arena.ts";

export function pickWinner(deps: AutomationDeps, record: Automation, run: string): void {
  const named = arenaOf(deps, record).candidates.filter(({ id, agent }) => agent === run || isNamedBy(id, run));
  const chosen = theOnly(named, () => say("automation.unknownCandidate", { run, id: record.id }));
  openJournal(deps.runtime.records, record).write("picked", chosen.id);
}

/** The same contestants, each in the session it already has. */
export function nextRound(deps: AutomationDeps, record: Automation, prompt: string): AutomationPlan {
  const { name, project } = record;
  const journal = openJournal(deps.runtime.records, record);
  const earlier = journal.spec(ArenaSpec);
  const contestants = earlier.contestants.flatMap((contestant, index) => {
    const sessionId = latestRun(deps, journal, `candidate/${index}`)?.sessionId;
    return sessionId ? { ...contestant, sessionId } : [];
  });
  const spec: ArenaSpec = { ...earlier, contestants, request: { ...earlier.request, prompt } };
  return { kind: "arena", name, project, total: contestants.length, spec };
}

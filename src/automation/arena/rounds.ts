import { GigaError } from "../../core/errors.ts";
import { idRange } from "../../core/ids.ts";
import type { AutomationPlan } from "../flow.ts";
import type { Automation, AutomationDeps } from "../models.ts";
import { type ArenaSpec, arenaOf } from "./arena.ts";

export function pickWinner(deps: AutomationDeps, record: Automation, run: string): void {
  const [chosen, other] = arenaOf(deps, record).candidates.filter(
    ({ id, agent }) => agent === run || id.startsWith(idRange("run", run)[0]),
  );
  if (!chosen || other)
    throw new GigaError("not_found", {
      message: `${run} does not name one candidate.`,
      remedy: `See \`giga arena show ${record.id}\`.`,
    });
  deps.runtime.records.note(record.id, "picked", chosen.id);
}

/** The same contestants, each in the session it already has. */
export function nextRound(
  { sessions, runtime: { records } }: AutomationDeps,
  { id, name, project }: Automation,
  prompt: string,
): AutomationPlan {
  const earlier = records.recall(id, "spec") as ArenaSpec;
  const contestants = earlier.contestants.flatMap((contestant, index) => {
    const sessionId = sessions.run(String(records.recall(id, `latest/candidate/${index}`)))?.sessionId;
    return sessionId ? { ...contestant, sessionId } : [];
  });
  const spec: ArenaSpec = { ...earlier, contestants, request: { ...earlier.request, prompt } };
  return { kind: "arena", name, project, total: contestants.length, spec };
}

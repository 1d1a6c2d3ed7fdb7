import type { EventType, SessionEvent } from "../../contracts/events.ts";
import { NO_AGENT, NO_USAGE, type Run, type RunSettings } from "../../contracts/execution.ts";
import { liftQueued } from "../format-1.ts";

/** The events that change a run's record, add to search, or change what waits for a person. */
export const PROJECTED_TYPES: ReadonlySet<EventType> = new Set<EventType>([
  "run.queued",
  "run.edited",
  "run.started",
  "run.status",
  "run.handed-over",
  "run.steered",
  "run.finished",
  "message.completed",
  "usage.updated",
  "approval.requested",
  "approval.resolved",
  "question.requested",
  "question.resolved",
  "plan.resolved",
  "workflow.status",
]);

const agentOf = ({ savedAgent, agent }: RunSettings): string => savedAgent ?? agent;

export function projectRun(run: Run | undefined, event: SessionEvent, project: string): Run | undefined {
  if (event.type === "run.queued" && event.runId) {
    const queued = liftQueued(event.data);
    return {
      id: event.runId,
      sessionId: event.sessionId,
      project,
      status: "queued",
      ...queued,
      agent: queued.kind === "turn" ? agentOf(queued.settings) : NO_AGENT,
      text: "",
      changedFiles: [],
      checks: [],
      denied: [],
      usage: NO_USAGE,
      checkpoint: null,
      error: null,
      firstSeq: event.seq,
      createdAt: event.time,
      startedAt: null,
      resumesAt: null,
      finishedAt: null,
    };
  }
  if (!run) return undefined;
  switch (event.type) {
    case "run.edited":
      return { ...run, prompt: event.data.prompt };
    case "run.started":
      return { ...run, status: "running", startedAt: run.startedAt ?? event.time, resumesAt: null };
    case "run.status":
      return { ...run, status: event.data.status, resumesAt: event.data.resumesAt ?? null };
    case "run.handed-over":
      return { ...run, settings: event.data.settings, agent: agentOf(event.data.settings) };
    case "message.completed":
      return { ...run, text: event.data.text };
    case "usage.updated":
      return { ...run, usage: event.data };
    case "run.finished":
      return { ...run, ...event.data, resumesAt: null, finishedAt: event.time };
    default:
      return run;
  }
}

export function searchableText(event: SessionEvent): string | undefined {
  if (event.type === "run.queued" || event.type === "run.edited") return event.data.prompt;
  if (event.type === "message.completed" || event.type === "run.steered") return event.data.text;
  return undefined;
}

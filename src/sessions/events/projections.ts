import type { EventData, EventType, SessionEvent } from "../../contracts/events.ts";
import { NO_AGENT, NO_USAGE, type Run } from "../../contracts/execution.ts";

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

const FIRST_RELEASE_STEP = /^(Workflow \S+|Step \S+|Set-up|Grading|Trying .+)$/;

/** Version 0.1.0 stored no kind, and wrote an automation's command as a turn of `echo` under one of these prompts. */
function kindAndAgent({ kind, prompt, settings }: EventData<"run.queued">): Pick<Run, "kind" | "agent" | "step"> {
  const agent = settings.savedAgent ?? settings.agent;
  if (kind) return { kind, agent };
  if (agent === "echo" && FIRST_RELEASE_STEP.test(prompt)) return { kind: "command", agent: NO_AGENT, step: true };
  return { kind: "turn", agent };
}

export function projectRun(run: Run | undefined, event: SessionEvent, project: string): Run | undefined {
  if (event.type === "run.queued" && event.runId) {
    return {
      id: event.runId,
      sessionId: event.sessionId,
      project,
      status: "queued",
      ...event.data,
      ...kindAndAgent(event.data),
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
    case "run.handed-over": {
      const { settings } = event.data;
      return { ...run, settings, agent: settings.savedAgent ?? settings.agent };
    }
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

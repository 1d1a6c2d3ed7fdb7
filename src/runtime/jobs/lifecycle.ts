import type { EventBody } from "../../contracts/events.ts";
import { isFinal, type RunOutcome, type RunStatus } from "../../contracts/execution.ts";
import type { Deferral, RunState } from "../models.ts";

export type RunSignal =
  | { type: "edit"; prompt: string }
  | { type: "claim" }
  | { type: "wait"; resumesAt?: string | null | undefined }
  | { type: "pause"; attempt: number; deferral: Deferral }
  | { type: "resume" }
  | { type: "finish"; attempt: number; outcome: RunOutcome };

export const QUEUED: RunState = { status: "queued", attempt: 0, revision: 1 };

/** The whole lifecycle of a run. A signal that does not fit the state changes nothing. */
export function transition(state: RunState, signal: RunSignal): { state: RunState; event: EventBody } | undefined {
  const revision = state.revision + 1;
  const to = (status: RunStatus, event: EventBody, attempt = state.attempt) => ({
    state: { status, attempt, revision },
    event,
  });

  switch (signal.type) {
    case "edit":
      if (state.status !== "queued") return undefined;
      return to("queued", { type: "run.edited", data: { prompt: signal.prompt, revision } });
    case "claim":
      if (state.status !== "queued") return undefined;
      return to("running", { type: "run.started", data: { attempt: state.attempt + 1 } }, state.attempt + 1);
    case "wait":
      if (state.status !== "running") return undefined;
      return to("waiting", { type: "run.status", data: { status: "waiting", revision, resumesAt: signal.resumesAt } });
    case "pause": {
      if (isFinal(state.status) || signal.attempt !== state.attempt) return undefined;
      const { until } = signal.deferral.pause;
      const resumesAt = until === null ? null : new Date(until).toISOString();
      // To the queue it is a job like any that has not begun. To everyone else it is waiting.
      return to("queued", { type: "run.status", data: { status: "waiting", revision, resumesAt } });
    }
    case "resume":
      if (state.status !== "waiting") return undefined;
      return to("running", { type: "run.status", data: { status: "running", revision } });
    case "finish":
      if (isFinal(state.status) || signal.attempt !== state.attempt) return undefined;
      if (state.status === "queued" && signal.outcome.status === "succeeded") return undefined;
      return to(signal.outcome.status, { type: "run.finished", data: signal.outcome });
  }
}

import { quoteLines } from "../../../core/text.ts";
import { holdRequest } from "../../../execution/api.ts";
import type { BacklogContext } from "../context.ts";
import { findingsOf } from "../judging/findings.ts";
import { shownState, type TaskRecord } from "../lifecycle.ts";

export function feedbackOnMarkers(conflicts: readonly string[]): string {
  const files = conflicts.map((path) => `- ${path}`).join("\n");
  return `These files still hold conflict markers:\n\n${files}\n\nResolve each conflict so that both sides' intent is kept, and remove the markers.`;
}

/** What the agent of a task that did not land is told in a redo, when the user adds nothing. */
export function feedbackOnFailure({ deps }: BacklogContext, task: TaskRecord): string | null {
  const state = shownState(task);
  const session = deps.sessions.session(task.sessionId ?? "");
  if (session && state.is === "held") return holdRequest(findingsOf(task));
  if (!session || state.is !== "failed" || state.next.kind === "turn") return null;
  const { conflicts } = session.workspace;
  if (conflicts.length > 0) return feedbackOnMarkers(conflicts);
  const [landing] = deps.landings.list({ sessionId: session.id, limit: 1 });
  // The queue hands a new conflict back by itself, on the new base. So it does with what a hook still refuses.
  if (landing?.status !== "failed" || landing.error?.code === "git_failed") return null;
  const outputs = landing.checks
    .filter(({ passed }) => !passed)
    .map(({ command, output }) => `The output of \`${command}\` ends:\n\n${quoteLines(output.trim())}`);
  const parts = [`Your change did not land. ${state.error.message}`, ...outputs];
  return [...parts, "Fix the cause. Do not weaken the tests."].join("\n\n");
}

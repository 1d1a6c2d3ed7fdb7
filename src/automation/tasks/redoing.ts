import type { Environment } from "../../core/environment.ts";
import { refusal } from "../../core/errors.ts";
import { quoteLines } from "../../core/text.ts";
import { refuseSecret } from "./adding.ts";
import type { BacklogContext } from "./context.ts";
import type { TaskRecord } from "./models.ts";

/** What its agent is told when the user adds nothing. */
function feedbackOnFailure({ deps }: BacklogContext, { sessionId, error, step }: TaskRecord): string | null {
  if (!sessionId || step === "turn") return null;
  const [landing] = deps.landings.list({ sessionId, limit: 1 });
  // The queue hands a conflict back by itself, on the new base.
  if (landing?.status !== "failed") return null;
  const outputs = landing.checks
    .filter(({ passed }) => !passed)
    .map(({ command, output }) => `The output of \`${command}\` ends:\n\n${quoteLines(output.trim())}`);
  return [`Your change did not land. ${error?.message}`, ...outputs, "Fix the cause. Do not weaken the tests."].join(
    "\n\n",
  );
}

/** Puts a task back among those to do. With a message, or after a failed check, its agent takes another turn. */
export function reopenTask(context: BacklogContext, typed: string, message: string | undefined, env: Environment) {
  const { deps, store } = context;
  const task = store.get(typed);
  const { id, state, sessionId } = task;
  if (state === "accepted") throw refusal(`${id} is accepted.`, "Add a new task for what should change.");
  if (state === "proposed") {
    throw refusal(`${id} is only proposed.`, `\`giga task approve ${id}\` puts it in the backlog.`);
  }
  if (state === "running") {
    throw refusal(`${id} is still under way.`, `Wait for it, or tell its agent now with \`giga steer ${sessionId}\`.`);
  }
  if (state === "staged" && !message && deps.sessions.session(sessionId ?? "")?.changeState === "landed") {
    throw refusal(
      `${id} is staged, and there is nothing to tell its agent.`,
      `Add a message: \`giga task redo ${id} "…"\`.`,
    );
  }
  refuseSecret("the message", message, env);
  const feedback = message ?? (state === "failed" ? feedbackOnFailure(context, task) : task.feedback);
  return store.change(id, { state: "todo", error: null, feedback, step: feedback ? "turn" : task.step });
}

export function approveTask({ store }: BacklogContext, typed: string): TaskRecord {
  const { id, state } = store.get(typed);
  if (state !== "proposed") {
    throw refusal(`${id} is no proposal.`, `To land a staged task, use \`giga task accept ${id}\`.`);
  }
  return store.change(id, { state: "todo" });
}

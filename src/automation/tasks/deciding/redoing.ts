import type { Environment } from "../../../core/environment.ts";
import { refusal } from "../../../core/errors.ts";
import type { BacklogContext } from "../context.ts";
import { isAtWork, type TaskRecord } from "../lifecycle.ts";
import { refuseSecret } from "../writing/adding.ts";
import { feedbackOnFailure } from "./prompts.ts";

/** Puts a task back among those to do. With a message, or after a failed check, its agent takes another turn. */
export function reopenTask(context: BacklogContext, typed: string, message: string | undefined, env: Environment) {
  const { deps, store } = context;
  const task = store.get(typed);
  const { id, state, sessionId } = task;
  if (state.is === "accepted") throw refusal(`${id} is accepted.`, "Add a new task for what should change.");
  if (state.is === "proposed") {
    throw refusal(`${id} is only proposed.`, `\`giga task approve ${id}\` puts it in the backlog.`);
  }
  if (isAtWork(task)) {
    throw refusal(`${id} is still under way.`, `Wait for it, or tell its agent now with \`giga steer ${sessionId}\`.`);
  }
  const changeState = deps.sessions.session(sessionId ?? "")?.changeState ?? "landed";
  if (state.is === "staged" && !message && changeState === "landed") {
    throw refusal(
      `${id} is staged, and there is nothing to tell its agent.`,
      `Add a message: \`giga task redo ${id} "…"\`.`,
    );
  }
  refuseSecret("the message", message, env);
  return store.signal(id, { type: "redo", feedback: message || feedbackOnFailure(context, task) });
}

export function approveTask({ store }: BacklogContext, typed: string): TaskRecord {
  const { id, state } = store.get(typed);
  if (state.is !== "proposed") {
    throw refusal(`${id} is no proposal.`, `To land a staged task, use \`giga task accept ${id}\`.`);
  }
  return store.signal(id, { type: "approve" });
}

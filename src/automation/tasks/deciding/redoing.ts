import type { Environment } from "../../../core/environment.ts";
import { refusal } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import type { BacklogContext } from "../context.ts";
import { isAtWork, type TaskRecord } from "../lifecycle.ts";
import { refuseSecret } from "../writing/adding.ts";
import { feedbackOnFailure } from "./prompts.ts";

/** Puts a task back among those to do. With a message, or after a failed check, its agent takes another turn. */
export function reopenTask(context: BacklogContext, typed: string, message: string | undefined, env: Environment) {
  const { deps, store } = context;
  const task = store.get(typed);
  const { id, state, sessionId } = task;
  if (state.is === "accepted") throw refusal(say("tasks.acceptedCannotBeRedone", { id }));
  if (state.is === "proposed") {
    throw refusal(say("tasks.onlyProposed", { subject: id, id }));
  }
  if (isAtWork(task)) {
    throw refusal(say("tasks.underWay", { id, sessionId }));
  }
  const changeState = deps.sessions.session(sessionId ?? "")?.changeState ?? "landed";
  if (state.is === "staged" && !message && changeState === "landed") {
    throw refusal(say("tasks.nothingToTell", { id }));
  }
  refuseSecret(say("tasks.theMessage"), message, env);
  return store.signal(id, { type: "redo", feedback: message || feedbackOnFailure(context, task) });
}

export function approveTasks({ store }: BacklogContext, typed: readonly string[] | "all"): TaskRecord[] {
  const tasks = typed === "all" ? store.all().filter(({ state }) => state.is === "proposed") : typed.map(store.get);
  if (tasks.length === 0) throw refusal(say("plans.noProposals"));
  const other = tasks.find(({ state }) => state.is !== "proposed");
  if (other) throw refusal(say("tasks.notProposal", { id: other.id }));
  store.transaction(() => {
    for (const { id } of tasks) store.signal(id, { type: "approve" });
  });
  return tasks;
}

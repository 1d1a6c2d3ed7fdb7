import type { TaskDraft } from "../../../contracts/tasks.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import type { BacklogContext } from "../context.ts";
import { newTask, type TaskRecord } from "../lifecycle.ts";
import type { Plan } from "../models.ts";
import type { TaskStore } from "../store.ts";
import { createNamer, describe, namesIn, requireFit, save } from "../writing/adding.ts";
import { answersNote } from "./prompts.ts";

export const tasksOf = (store: TaskStore, { tasks }: Plan): TaskRecord[] => tasks.flatMap((id) => store.find(id) ?? []);

export const proposalsOf = (store: TaskStore, plan: Plan): TaskRecord[] =>
  tasksOf(store, plan).filter(({ state }) => state.is === "proposed");

export const savePlan = (store: TaskStore, plan: Plan | null): void => store.saveBacklog({ ...store.backlog(), plan });

/** The planner does not know every name in the backlog, so one that is taken gets a number. */
function withFreeNames({ store }: BacklogContext, drafts: readonly TaskDraft[]) {
  const ids = drafts.flatMap(({ id }) => id ?? []);
  const twice = ids.find((id, index) => ids.indexOf(id) !== index);
  if (twice) throw new GigaError("invalid_input", say("tasks.nameTaken", { id: twice }));
  const wishes = drafts.map((draft) => (draft.id && store.find(draft.id) ? { prompt: draft.id } : draft));
  const names = wishes.map(createNamer(store.all(), wishes));
  const renamed = new Map(drafts.map(({ id }, index) => [id, names[index]]));
  return drafts.map((draft, index) => ({
    ...draft,
    id: names[index] ?? "",
    after: namesIn(draft.after?.map((id) => renamed.get(id) ?? id)),
  }));
}

/** Puts these drafts in the place of the plan's proposals, if the backlog is sound with them. Gives the plan's tasks. */
export function replaceProposals(context: BacklogContext, plan: Plan, drafts: readonly TaskDraft[], env: Environment) {
  const { store } = context;
  for (const { id } of proposalsOf(store, plan)) store.delete(id);
  const kept = tasksOf(store, plan);
  const added = withFreeNames(context, drafts).map(({ id, prompt, settings, ...draft }) => {
    // An agent wrote these checks, so no option of a start takes them out of the sandbox.
    const confined = settings?.checks?.length ? { permissions: "sandbox" as const } : {};
    const whole = {
      ...draft,
      prompt: prompt.trim() + answersNote(plan.answers),
      settings: { ...settings, ...confined, literal: true },
    };
    return newTask(describe(context, id, whole), { by: plan.sessionId });
  });
  requireFit(context, added, env);
  save(context, added, []);
  return [...kept, ...added].map(({ id }) => id);
}

import { randomUUID } from "node:crypto";
import { MAX_TASKS, type TaskDraft } from "../../../contracts/tasks.ts";
import { timestamp } from "../../../core/clock.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError, refusal } from "../../../core/errors.ts";
import { type Message, say } from "../../../core/messages/say.ts";
import { createRedactor, secretsIn } from "../../../core/redaction.ts";
import { titleFromPrompt, wholeTitleFrom } from "../../../sessions/api.ts";
import type { BacklogContext } from "../context.ts";
import { requireSound } from "../graph.ts";
import { isAtWork, newTask, type TaskRecord } from "../lifecycle.ts";

const MAX_DERIVED_ID_LENGTH = 28;
/** So that an agent in a loop cannot fill the backlog. */
const MAX_OPEN_PROPOSALS = 100;

export type Edited = Pick<TaskRecord, "id" | "title" | "prompt" | "after" | "settings">;

export const titleOf = ({ title, prompt }: TaskDraft): string => title ?? wholeTitleFrom(prompt);
export const namesIn = (after: readonly string[] = []): string[] => [
  ...new Set(after.map((id) => id.normalize("NFC"))),
];

/** As many of the title's first words as fit. */
function idFromTitle(title: string): string {
  const words =
    title
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  let id = [...(words[0] ?? "task")].slice(0, MAX_DERIVED_ID_LENGTH).join("");
  for (const word of words.slice(1)) {
    if (id.length + word.length >= MAX_DERIVED_ID_LENGTH) break;
    id += `-${word}`;
  }
  return id;
}

/** Gives the way to name each draft, so that no two tasks share a name. */
export function createNamer(tasks: readonly TaskRecord[], drafts: readonly TaskDraft[]): (draft: TaskDraft) => string {
  const taken = new Set(tasks.map(({ id }) => id));
  for (const id of drafts.flatMap((draft) => draft.id?.normalize("NFC") ?? [])) {
    if (taken.has(id)) {
      throw new GigaError("conflict", say("tasks.nameTaken", { id }));
    }
    taken.add(id);
  }
  const lastNumbers = new Map<string, number>();
  return (draft) => {
    if (draft.id) return draft.id.normalize("NFC");
    const stem = idFromTitle(titleOf(draft));
    let number = lastNumbers.get(stem) ?? 1;
    let id = stem;
    while (taken.has(id)) {
      number += 1;
      id = `${stem}-${number}`;
    }
    lastNumbers.set(stem, number);
    taken.add(id);
    return id;
  };
}

export function describe({ deps, store }: BacklogContext, id: string, draft: TaskDraft) {
  return {
    id,
    source: null,
    project: store.project,
    key: randomUUID(),
    createdAt: timestamp(deps.clock),
    title: titleOf(draft),
    prompt: draft.prompt,
    after: namesIn(draft.after),
    settings: draft.settings ?? {},
  };
}

/** A backlog is stored and backed up, and no secret may be. */
export function refuseSecret(about: Message, value: unknown, env: Environment): void {
  if (JSON.stringify(createRedactor(secretsIn(env)).value(value)) === JSON.stringify(value)) return;
  throw new GigaError("sensitive_content", say("tasks.holdsSecret", { about }));
}

/** Refuses new or edited tasks with which the backlog would not be sound. */
export function requireFit({ store }: BacklogContext, changed: readonly Edited[], env: Environment): void {
  const whole = new Map([...store.all(), ...changed].map((task) => [task.id, task]));
  if (whole.size > MAX_TASKS) {
    throw new GigaError("too_large", say("tasks.tooMany", { count: whole.size, max: MAX_TASKS }));
  }
  requireSound([...whole.values()]);
  for (const [index, { title, prompt, settings }] of changed.entries()) {
    // Its name comes from its title, so that could hold the secret too.
    const about = changed.length === 1 ? say("tasks.theTask") : say("tasks.newTask", { number: index + 1 });
    refuseSecret(about, { title, prompt, settings }, env);
  }
}

export function save({ store }: BacklogContext, added: readonly TaskRecord[], edited: readonly Edited[]): void {
  store.transaction(() => {
    store.add(added);
    for (const { id, ...definition } of edited) store.signal(id, { type: "edit", definition });
  });
}

function requireRoomForProposal({ store }: BacklogContext): void {
  if (store.all().filter(({ state }) => state.is === "proposed").length < MAX_OPEN_PROPOSALS) return;
  throw new GigaError("too_large", say("tasks.tooManyProposals", { max: MAX_OPEN_PROPOSALS }));
}

/** With a `proposal`, the task waits until a person approves it. */
export function addTask(
  context: BacklogContext,
  draft: TaskDraft,
  env: Environment,
  proposal?: { sessionId: string | null },
): TaskRecord {
  if (proposal) requireRoomForProposal(context);
  const id = createNamer(context.store.all(), [draft])(draft);
  const task = newTask(describe(context, id, draft), proposal && { by: proposal.sessionId });
  requireFit(context, [task], env);
  save(context, [task], []);
  return task;
}

export const hasBegun = (task: TaskRecord): boolean =>
  task.sessionId !== null || task.versions.length > 0 || isAtWork(task);

export type TaskEdit = { [Field in Exclude<keyof TaskDraft, "id">]?: TaskDraft[Field] | undefined };

function refuseEdit(task: TaskRecord, edit: TaskEdit): void {
  if (isAtWork(task)) throw refusal(say("tasks.running", { id: task.id }));
  if (task.state.is === "accepted") throw refusal(say("tasks.acceptedCannotBeEdited", { id: task.id }));
  if (edit.prompt !== undefined && edit.prompt !== task.prompt && hasBegun(task)) {
    throw refusal(say("tasks.promptIsSent", { id: task.id }));
  }
  if (edit.after && task.versions.length > 0) {
    throw refusal(say("tasks.placeSettled", { id: task.id }));
  }
}

/** Changes only what the edit names, also among the settings. */
export function editTask(context: BacklogContext, typed: string, edit: TaskEdit, env: Environment): TaskRecord {
  const task = context.store.get(typed);
  refuseEdit(task, edit);
  const prompt = edit.prompt ?? task.prompt;
  const hasOwnTitle = ![wholeTitleFrom(task.prompt), titleFromPrompt(task.prompt)].includes(task.title);
  const edited = {
    id: task.id,
    prompt,
    title: edit.title ?? (hasOwnTitle ? task.title : wholeTitleFrom(prompt)),
    after: namesIn(edit.after ?? task.after),
    settings: { ...task.settings, ...edit.settings },
  };
  requireFit(context, [edited], env);
  context.store.transaction(() => {
    save(context, [], [edited]);
    if (edit.title) context.store.signal(task.id, { type: "retitle", title: edit.title });
  });
  const session = context.deps.sessions.session(task.sessionId ?? "");
  if (session && edit.title) context.deps.sessions.update(session.id, { title: edit.title });
  return context.store.get(task.id);
}

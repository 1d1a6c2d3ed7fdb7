import { isDeepStrictEqual } from "node:util";
import type { TaskSettings } from "../../../contracts/tasks.ts";
import type { Environment } from "../../../core/environment.ts";
import { listed, type Message, say } from "../../../core/messages/say.ts";
import type { BacklogContext } from "../context.ts";
import { newTask, type TaskRecord } from "../lifecycle.ts";
import type { Listing } from "../models.ts";
import { overlay } from "../settings.ts";
import { createNamer, describe, type Edited, hasBegun, namesIn, requireFit, save, titleOf } from "./adding.ts";
import type { Found, ListFile } from "./found.ts";
import { digestOf, type Match, recognize } from "./recognizing.ts";

export interface ImportTerms {
  file: ListFile | undefined;
  /** For every task. */
  settings: TaskSettings;
  env: Environment;
  isDryRun: boolean;
}

interface Additions {
  added: TaskRecord[];
  known: string[];
  updated: string[];
  leftOut: Message[];
}

/** Gives each draft's id, and the ids that it comes after. Nothing waits for what is finished and not in the backlog. */
function createLinks({ store }: BacklogContext, drafts: readonly Found[], matches: ReadonlyMap<Found, Match>) {
  const fresh = drafts.filter((draft) => !matches.has(draft));
  const name = createNamer(store.all(), fresh);
  const names = new Map(fresh.map((draft) => [draft, name(draft)]));
  const idOf = (draft: Found): string | undefined => names.get(draft) ?? matches.get(draft)?.earlier.task?.id;
  const gone = new Set(store.backlog().forgotten.map(({ id }) => id));
  for (const id of [...names.values(), ...store.all().map((task) => task.id)]) gone.delete(id);

  function afterOf(draft: Found): string[] {
    const followed = (draft.follows ?? []).flatMap((other) => idOf(other) ?? []).filter((id) => id !== idOf(draft));
    return namesIn([...followed, ...(draft.after ?? []).filter((id) => !gone.has(id))]);
  }
  return { names, afterOf };
}

/** The file's order takes the place of its earlier one. What a person has added since stays. */
function reordered(task: TaskRecord, after: readonly string[], ofThisFile: ReadonlySet<string>): string[] {
  const wasStated = (id: string): boolean => (task.listing ? task.listing.after.includes(id) : ofThisFile.has(id));
  return namesIn([...task.after.filter((id) => after.includes(id) || !wasStated(id)), ...after]);
}

/** An item whose first line was reworded is a new task, and the old one would run as well. */
function noLongerAskedFor(
  { store }: BacklogContext,
  file: ListFile | undefined,
  known: ReadonlySet<string>,
): Message[] {
  if (!file) return [];
  const isFromFile = ({ listing, source }: TaskRecord) =>
    listing ? listing.file === file.path : known.size > 0 && source?.startsWith(`${file.name} `);
  const gone = store.all().filter((task) => task.state.is === "todo" && isFromFile(task) && !known.has(task.id));
  const tasks = gone.map(({ id }) => id);
  return gone.length > 0 ? [say("tasks.noLongerAskedFor", { file: file.path, tasks: listed(tasks, 5) })] : [];
}

/** Adds what is new and updates what has not begun: all of it, or nothing. */
export function importTasks(context: BacklogContext, found: readonly Found[], terms: ImportTerms): Additions {
  const { store } = context;
  const { file } = terms;
  const matches = recognize(store, found, file);
  const drafts = found.filter(({ isLeftOut }) => !isLeftOut);
  const { names, afterOf } = createLinks(context, drafts, matches);
  const matched = drafts.flatMap((draft) => matches.get(draft) ?? []);
  const known = new Set(
    matched.flatMap(({ earlier, parts = [earlier] }) => parts.flatMap(({ task }) => task?.id ?? [])),
  );

  const added: TaskRecord[] = [];
  const updates: Edited[] = [];
  const listings = new Map<string, Listing>();
  const forgotten: string[] = [];
  const leftOut: Message[] = [];
  for (const draft of drafts) {
    const { prompt, source, key = "", place = "" } = draft;
    const [after, settings] = [afterOf(draft), overlay(terms.settings, draft.settings)];
    const listing = file ? { file: file.path, key, place, after, digest: digestOf(draft) } : null;
    const match = matches.get(draft);
    const task = match?.earlier.task;

    if (!match) {
      const described = describe(context, names.get(draft) ?? "", { ...draft, after, settings });
      added.push(newTask({ ...described, source, listing }));
    } else if (!task) {
      forgotten.push(match.earlier.id);
    } else if (hasBegun(task) || !match.isOwn) {
      const isSame = match.earlier.digest === digestOf(draft);
      if (!isSame) leftOut.push(say("tasks.newTextLeftOut", { id: task.id, hasBegun: hasBegun(task) }));
      if (listing && match.isOwn) listings.set(task.id, { ...listing, digest: match.earlier.digest });
    } else {
      const next = { prompt, after: reordered(task, after, known), settings: { ...task.settings, ...settings } };
      const isSame = isDeepStrictEqual(next, { prompt: task.prompt, after: task.after, settings: task.settings });
      if (!isSame) updates.push({ ...next, id: task.id, title: task.subject ?? titleOf(draft) });
      if (listing) listings.set(task.id, listing);
    }
  }
  if (forgotten.length > 0) leftOut.push(say("tidying.forgotten", { tasks: listed(forgotten, 5) }));
  leftOut.push(...noLongerAskedFor(context, file, known));

  requireFit(context, [...added, ...updates], terms.env);
  if (!terms.isDryRun) {
    store.transaction(() => {
      save(context, added, updates);
      for (const [id, listing] of listings) store.signal(id, { type: "listed", listing });
    });
  }
  return { added, known: [...known], updated: updates.map(({ id }) => id), leftOut };
}

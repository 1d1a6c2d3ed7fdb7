import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";

// No function here recurses, since a chain of tasks can be thousands long.

export interface Linked {
  id: string;
  after: readonly string[];
}

function followersOf(tasks: readonly Linked[]): Map<string, string[]> {
  const followers = new Map(tasks.map(({ id }): [string, string[]] => [id, []]));
  for (const { id, after } of tasks) {
    for (const earlier of after) followers.get(earlier)?.push(id);
  }
  return followers;
}

function reach(ids: Iterable<string>, next: (id: string) => readonly string[]): Set<string> {
  const reached = new Set(ids);
  for (const id of reached) {
    for (const other of next(id)) reached.add(other);
  }
  return reached;
}

/** These tasks and all that they come after, directly or not. */
export function withEarlier(tasks: readonly Linked[], ids: Iterable<string>): Set<string> {
  const after = new Map(tasks.map((task) => [task.id, task.after]));
  return reach(ids, (id) => after.get(id) ?? []);
}

/** For each task that comes after one of `causes`, directly or not, the nearest such cause. */
export function blockedBy(tasks: readonly Linked[], causes: Iterable<string>): Map<string, string> {
  const followers = followersOf(tasks);
  const own = new Set(causes);
  const blocked = new Map<string, string>();
  const reached = new Set(own);
  for (const id of reached) {
    const cause = own.has(id) ? id : (blocked.get(id) ?? id);
    for (const follower of followers.get(id) ?? []) {
      if (!blocked.has(follower)) blocked.set(follower, cause);
      reached.add(follower);
    }
  }
  return blocked;
}

/** Each task after those of the list that it comes after. One that is in a circle, or behind one, is left out. */
export function inOrder<Task extends Linked>(tasks: readonly Task[]): Task[] {
  const followers = followersOf(tasks);
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const open = new Map(tasks.map(({ id, after }) => [id, new Set(after.filter((earlier) => byId.has(earlier)))]));
  const ready = tasks.filter(({ id }) => open.get(id)?.size === 0);
  for (const { id } of ready) {
    for (const follower of followers.get(id) ?? []) {
      const [earlier, task] = [open.get(follower), byId.get(follower)];
      if (task && earlier?.delete(id) && earlier.size === 0) ready.push(task);
    }
  }
  return ready;
}

/** Each task before those of the list that it comes after. */
export function followersFirst<Task extends Linked>(tasks: readonly Task[]): Task[] {
  const followers = followersOf(tasks);
  return inOrder(tasks.map((task) => ({ id: task.id, after: followers.get(task.id) ?? [], task }))).map(
    ({ task }) => task,
  );
}

function findCycle(tasks: readonly Linked[]): string[] {
  const sound = new Set(inOrder(tasks).map(({ id }) => id));
  const isLeft = (id: string): boolean => !sound.has(id);
  const open = new Map(tasks.filter(({ id }) => isLeft(id)).map(({ id, after }) => [id, after.filter(isLeft)]));

  // Each task that is left waits for another that is left, so a walk among them comes round.
  const path = new Set<string>();
  let [current] = open.keys();
  while (current !== undefined && !path.has(current)) {
    path.add(current);
    [current] = open.get(current) ?? [];
  }
  return current === undefined ? [] : [...path].slice([...path].indexOf(current));
}

/** Refuses a backlog that could never be worked through. */
export function requireSound(tasks: readonly Linked[]): void {
  const ids = new Set(tasks.map(({ id }) => id));
  for (const { id, after } of tasks) {
    const unknown = after.find((name) => !ids.has(name));
    if (unknown === undefined) continue;
    throw new GigaError("invalid_input", say("tasks.unknownPrerequisite", { id, unknown }));
  }
  const cycle = findCycle(tasks);
  if (cycle.length === 0) return;
  throw new GigaError("invalid_input", say("tasks.cycle", { tasks: listOf(cycle), count: cycle.length }));
}

/** Cuts a list, in its order, wherever an entry comes after a task of the part that it would join. */
export function independentParts<Entry extends Linked>(entries: readonly Entry[], maxLength: number): Entry[][] {
  const parts: Entry[][] = [];
  let members = new Set<string>();
  for (const entry of entries) {
    const part = parts.at(-1);
    const fits = part && part.length < maxLength && ![entry.id, ...entry.after].some((id) => members.has(id));
    if (fits) {
      part.push(entry);
    } else {
      parts.push([entry]);
      members = new Set();
    }
    members.add(entry.id);
  }
  return parts;
}

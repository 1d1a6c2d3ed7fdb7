import { type Environment, portableEnvironment } from "../../core/environment.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { sha256 } from "../../core/security.ts";
import type { Records } from "../../runtime/api.ts";
import type { Definitions } from "../definitions.ts";
import type { Engine } from "../engine.ts";
import type { AutomationPlan } from "../flow.ts";
import type { Automation, AutomationDeps } from "../models.ts";
import { SCHEDULES, type ScheduleFile, slotAfter, type Timing } from "./definition.ts";
import { type Firing, type ScheduleState, stateStoreOf } from "./state.ts";

const LATE_MS = 90_000;
const QUEUE_POLL_MS = 1000;

export interface SchedulerDeps extends Pick<AutomationDeps, "clock" | "logger" | "serviceEnvironment"> {
  records: Records;
  definitions: Definitions;
  engine: Pick<Engine, "start" | "get" | "list" | "recordMissed">;
  roots(): string[];
  prepare(root: string, name: string, file: ScheduleFile, env: Environment): Promise<AutomationPlan>;
}

/** Puts trouble in the inbox once, however many slots it costs. Without a `name`, it is about all of a project's. */
export function report({ records, engine }: SchedulerDeps, root: string, name: string, error: GigaError): void {
  const store = stateStoreOf(records, root, name);
  if (store.read().told === error.message) return;
  records.transaction(() => {
    engine.recordMissed({ name: name || "Schedules", project: root, schedule: name || null }, error);
    store.update({ told: error.message });
  });
}

/** The error for an `at` that lay in the past when the schedule was first read. */
export function pastTimeError(name: string, timing: Timing, anchor: number): GigaError | undefined {
  if (!timing.at || slotAfter(timing, anchor, anchor) !== undefined) return undefined;
  return new GigaError("invalid_config", say("schedules.neverFires", { name, at: timing.at }));
}

export function stillGoing({ engine }: SchedulerDeps, root: string, name: string): Automation[] {
  return engine.list({ project: root, active: true, limit: 1000 }).filter(({ schedule }) => schedule === name);
}

function explain(firing: Firing, why: Message): void {
  firing.note = why.message;
  firing.noteMessage = why;
}

function missed(name: string, cause: unknown): GigaError {
  const error = toGigaError(cause);
  return new GigaError(error.code, say("schedules.missedSlot", { name, cause: error }));
}

/** Starts the slot's work. Throws whatever keeps it from starting. */
async function start(
  deps: SchedulerDeps,
  { root, name, id }: { root: string; name: string; id: string },
  file: ScheduleFile,
  { cursor, anchor }: ScheduleState,
): Promise<void> {
  const now = deps.clock.now();
  const recentSlot = slotAfter(file, Math.max(cursor, now - LATE_MS), anchor) ?? Infinity;
  if (file.misfire === "skip" && recentSlot > now) {
    throw new GigaError("service_unavailable", say("schedules.serviceWasDown"));
  }
  const env = portableEnvironment(await deps.serviceEnvironment());
  deps.engine.start(await deps.prepare(root, name, file, env), env, { id, schedule: name });
}

/** Deals with a schedule's due slots as one, and returns when to look again. */
export async function advance(deps: SchedulerDeps, root: string, name: string): Promise<number | undefined> {
  const store = stateStoreOf(deps.records, root, name);
  const file = await deps.definitions.use(root, SCHEDULES, name).catch(toGigaError);
  const now = deps.clock.now();
  const state = file instanceof GigaError ? store.read() : store.adopt(file, now);
  // One that has never been sound and trusted has no slots to miss. The list says what it lacks.
  if (state.paused || !state.timing) return undefined;
  if (!state.when) return void report(deps, root, name, missed(name, file));

  const pastTime = pastTimeError(name, state.when, state.anchor);
  if (pastTime) return void report(deps, root, name, pastTime);
  const slot = slotAfter(state.when, state.cursor, state.anchor);
  if (slot === undefined || slot > now) return slot;

  // The id follows from the slot, so a crash before the cursor moves cannot start it twice.
  const id = `auto_${sha256(`${root} ${name} ${slot}`).slice(0, 12)}`;
  const firing: Firing = { slot: new Date(slot).toISOString(), automationId: null, note: null };
  try {
    if (file instanceof GigaError) throw file;
    const overlaps = file.overlap !== "allow" && stillGoing(deps, root, name).some((other) => other.id !== id);
    if (overlaps && file.overlap === "queue") return now + QUEUE_POLL_MS;
    if (overlaps) {
      explain(firing, say("schedules.overlapped"));
    } else {
      await start(deps, { root, name, id }, file, state);
      firing.automationId = id;
    }
  } catch (error) {
    explain(firing, toGigaError(error).toJSON());
    report(deps, root, name, missed(name, error));
  }
  const told = firing.automationId ? undefined : store.read().told;
  store.update({ cursor: now, history: [firing, ...state.history], told });
  return slotAfter(state.when, now, state.anchor);
}

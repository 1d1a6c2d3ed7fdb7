import * as z from "zod";
import { Message } from "../../contracts/serialization.ts";
import type { Records } from "../../runtime/api.ts";
import { type Timing, timingOf } from "./definition.ts";

const HISTORY_LIMIT = 50;

export const Firing = z.object({
  slot: z.string(),
  automationId: z.string().nullable(),
  note: z.string().nullable().describe("Why it started nothing"),
  noteMessage: Message.optional(),
});
export type Firing = z.infer<typeof Firing>;

const text = z.string().optional();

/** What a schedule is known by. */
const Outline = z.object({ name: z.string(), timing: z.string(), job: z.string(), wasGone: z.boolean() });
export type Outline = z.infer<typeof Outline>;

const ScheduleState = z.object({
  timing: z.string().default(""),
  /** As last read from a sound and trusted file, so that a slot is known to be missed when the file no longer is. */
  when: z.object({ cron: text, every: text, at: text, timezone: text }).optional(),
  anchor: z.number().default(0),
  /** Every slot up to here has been dealt with. */
  cursor: z.number().default(0),
  paused: z.boolean().default(false),
  /** The schedule that `paused` is about. Without it, that is the one which is read next. */
  outline: Outline.optional(),
  /** Paused schedules that had this name before. */
  putAside: z.array(Outline).default([]),
  history: z.array(Firing).default([]),
  /** The trouble that the inbox was last told of. It is not told again until the schedule has worked in between. */
  told: text,
});
export type ScheduleState = z.infer<typeof ScheduleState>;

/** What is remembered of one schedule. */
export interface StateStore {
  read(): ScheduleState;
  update(change: Partial<ScheduleState>): ScheduleState;
  /** A later schedule of the same name is another one. */
  forget(): void;
  /** A new or retimed schedule starts from now, and owes nothing for the past. */
  adopt(timing: Timing, now: number): ScheduleState;
}

/** Of these schedules, and of those whose files have gone. */
export function namesWithPauses(records: Records, root: string, present: readonly string[]): string[] {
  const stored = records.list("schedule", { project: root, limit: 10_000 }).map((value) => ScheduleState.parse(value));
  return [...new Set([...present, ...stored.flatMap(({ outline }) => outline?.name ?? [])])].filter((name) => {
    const { paused, putAside } = stateStoreOf(records, root, name).read();
    return paused || putAside.length > 0;
  });
}

export function stateStoreOf(records: Records, root: string, name: string): StateStore {
  const id = `${root} ${name}`;
  const read = (): ScheduleState => ScheduleState.parse(records.get("schedule", id) ?? {});

  function update(change: Partial<ScheduleState>): ScheduleState {
    const state = { ...read(), ...change };
    const history = state.history.slice(0, HISTORY_LIMIT);
    records.put("schedule", id, { project: root, active: false }, { ...state, history });
    return state;
  }

  return {
    read,
    update,
    forget: () => records.put("schedule", id, { project: root, active: false }, {}),
    adopt({ cron, every, at, timezone }, now) {
      const state = read();
      const when = { cron, every, at, timezone };
      const timing = timingOf(when);
      if (state.timing !== timing) return update({ timing, when, anchor: now, cursor: now, told: undefined });
      return state.when ? state : update({ when });
    },
  };
}

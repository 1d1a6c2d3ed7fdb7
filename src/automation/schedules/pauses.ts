import { sha256 } from "../../core/security.ts";
import { SCHEDULES, type ScheduleFile, timingOf } from "./definition.ts";
import type { SchedulerDeps } from "./firing.ts";
import { namesWithPauses, type Outline, type ScheduleState, stateStoreOf } from "./state.ts";

// A pause belongs to a schedule, and not to its name. Git and editors replace files all the time, so only what a file
// says can tell whether it is still the same schedule.

function outlineOf(name: string, file: ScheduleFile): Outline {
  const job = sha256(JSON.stringify([file.prompt, file.workflow, file.eval, file.tasks]));
  return { name, timing: timingOf(file), job, wasGone: false };
}

const isIdentical = (one: Outline, other: Outline): boolean => one.timing === other.timing && one.job === other.job;

/** An edit changes when it runs or what it does. A file that has been gone must come back with both as they were. */
function isSame(before: Outline, now: Outline): boolean {
  return before.wasGone ? isIdentical(before, now) : before.timing === now.timing || before.job === now.job;
}

/** The pause of one that was replaced is put aside, since another branch may bring it back. */
function pauseFor({ paused, outline: before, putAside }: ScheduleState, outline: Outline) {
  if (!before || isSame(before, outline)) return { paused, outline, putAside };
  const known = paused ? [...putAside, before] : putAside;
  const others = known.filter((one) => !isIdentical(one, outline));
  return { paused: others.length < known.length, outline, putAside: others };
}

/** Gives each of a project's pauses to the schedule that it was meant for. */
export async function followPauses({ records, definitions, clock }: SchedulerDeps, root: string): Promise<void> {
  const present = definitions.names(root, "schedules");
  const names = namesWithPauses(records, root, present);
  if (names.length === 0) return;
  const files = await definitions.list(root, SCHEDULES);
  for (const name of names) {
    const store = stateStoreOf(records, root, name);
    const state = store.read();
    const listed = files.find((file) => file.name === name);
    if (!listed && state.outline?.wasGone === false) store.update({ outline: { ...state.outline, wasGone: true } });
    const outline = listed?.definition && outlineOf(name, listed.definition);
    if (!outline || (state.outline?.wasGone === false && isIdentical(state.outline, outline))) continue;
    // It owes nothing for the time of another's pause.
    store.update({ ...pauseFor(state, outline), cursor: state.paused ? clock.now() : state.cursor });
  }
}

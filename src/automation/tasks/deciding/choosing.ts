import { atLevel, placeOf, wordsOf } from "../../../contracts/finding-words.ts";
import type { AcceptOptions } from "../../../contracts/tasks.ts";
import { type ErrorBody, GigaError, refusal } from "../../../core/errors.ts";
import { listed, say } from "../../../core/messages/say.ts";
import type { BacklogContext } from "../context.ts";
import { blockedBy, withEarlier } from "../graph.ts";
import { findingsOf, isFlagged } from "../judging/findings.ts";
import type { TaskRecord } from "../lifecycle.ts";

/** What an accept is about. */
export interface Choice {
  taken: TaskRecord[];
  /** With the reason for each. */
  leftOut: Map<string, ErrorBody>;
}

function requireStaged({ deps }: BacklogContext, { id, state, sessionId, work }: TaskRecord, isNamed: boolean): void {
  const subject = isNamed ? id : say("tasks.prerequisite", { id });
  if (state.is === "proposed") throw refusal(say("tasks.onlyProposed", { subject, id }));
  if (state.is === "held" && isNamed && work?.size.files !== 0) return;
  if (state.is !== "staged") throw refusal(say("tasks.notStaged", { subject, id }));
  // A review is of the session, so it must be the session's change that lands.
  const changeState = deps.sessions.session(sessionId ?? "")?.changeState ?? "discarded";
  if (changeState === "landed" || changeState === "discarded") return;
  throw new GigaError("stale_review", say("tasks.changedSinceStaged", { id }));
}

/** The named tasks, or all that are staged, with those that they come after. */
export function wantedTasks({ store }: BacklogContext, named: ReadonlySet<string>): TaskRecord[] {
  const tasks = store.all();
  const staged = tasks.filter(({ state }) => state.is === "staged").map(({ id }) => id);
  const wanted = withEarlier(tasks, named.size > 0 ? named : staged);
  return tasks.filter(({ id, state }) => wanted.has(id) && (state.is !== "accepted" || named.has(id)));
}

export function requireConsent(flagged: readonly TaskRecord[], { confirmed, allowSecrets }: AcceptOptions): void {
  for (const task of allowSecrets ? [] : flagged) {
    const places = findingsOf(task).flatMap((finding) => (finding.kind === "secret" ? placeOf(finding) : []));
    if (places.length === 0) continue;
    throw new GigaError("sensitive_content", say("findings.acceptsSecret", { id: task.id, places: listed(places, 3) }));
  }
  if (flagged.length === 0 || confirmed) return;
  const ids = listed(flagged.map(({ id }) => id));
  throw new GigaError("confirmation_required", say("findings.confirmAccept", { ids }));
}

function needsLook(task: TaskRecord): ErrorBody {
  const [first] = atLevel(findingsOf(task), "hold", "look");
  return refusal(say("findings.needsLook", { id: task.id, first: first && wordsOf(first) })).toJSON();
}

/** The flagged tasks and those after them, each with the reason. */
export function leaveOut(open: readonly TaskRecord[], flagged: readonly TaskRecord[]): Choice["leftOut"] {
  const leftOut = new Map(flagged.map((task) => [task.id, needsLook(task)]));
  for (const [id, cause] of blockedBy(open, [...leftOut.keys()])) {
    if (!leftOut.has(id)) leftOut.set(id, refusal(say("findings.afterLeftOut", { id: cause })).toJSON());
  }
  return leftOut;
}

/** A flagged task is taken only if it was named, and a person agrees. Without it, those after it stay too. */
export function choose(context: BacklogContext, named: ReadonlySet<string>, options: AcceptOptions): Choice {
  const wanted = wantedTasks(context, named);
  const open = wanted.filter(({ state }) => state.is !== "accepted");
  for (const task of open) requireStaged(context, task, named.has(task.id) || named.size === 0);

  const flagged = open.filter((task) => isFlagged(context, task));
  const leftOut = leaveOut(
    open,
    flagged.filter(({ id }) => !named.has(id)),
  );
  requireConsent(
    flagged.filter(({ id }) => !leftOut.has(id)),
    options,
  );
  return { taken: wanted.filter(({ id }) => !leftOut.has(id)), leftOut };
}

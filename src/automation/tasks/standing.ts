import type { Landing } from "../../contracts/landing.ts";
import type { TaskRecord } from "./models.ts";

// Git and the landing queue know where a task's commits are. So a task's record follows them, and stays true after a
// crash in a rebuild, a pull request that was merged, or a staging branch that somebody reset.

/** Where one commit of a task is now. `landing` is the latest that says so. */
export interface Piece {
  place: "base" | "staging" | "nowhere";
  landing: Landing | undefined;
  commit: string | null;
}

export interface Occasion {
  now: string;
  /** The backlog is running, so a task that no longer fits can go back to its agent. */
  isWorkedOn: boolean;
}

const NOT_STARTED = { runId: null, landingId: null, request: null, feedback: null };

/** Groups landings, oldest first, by the landing that each repeats in the end. */
export function byOrigin(oldestFirst: readonly Landing[]): Map<string, Landing[]> {
  const origins = new Map<string, string>();
  const groups = new Map<string, Landing[]>();
  for (const landing of oldestFirst) {
    const origin = landing.sourceId ? (origins.get(landing.sourceId) ?? landing.sourceId) : landing.id;
    origins.set(landing.id, origin);
    groups.set(origin, [...(groups.get(origin) ?? []), landing]);
  }
  return groups;
}

/** Says why a landing did not land, with a remedy that fits a task. */
export function errorOfLanding(
  { id }: Pick<TaskRecord, "id">,
  { error, status, checkRunId }: Landing,
): TaskRecord["error"] {
  if (status === "blocked" && error) return error;
  const output = status === "failed" && checkRunId ? `\`giga logs ${checkRunId}\` has the output. ` : "";
  return {
    code: error?.code ?? "canceled",
    message: error?.message ?? "It was taken out of the landing queue.",
    remedy: `${output}\`giga task redo ${id}\` hands it back to its agent.`,
  };
}

function offTheBranch(task: TaskRecord, lost: Piece, { isWorkedOn }: Occasion): Partial<TaskRecord> {
  const off = { ...NOT_STARTED, pieces: [], commit: null, step: "land" as const, attempt: task.attempt + 1 };
  if (task.isDropping) return { ...off, state: "dropped", isDropping: false, error: null };
  if (task.state === "failed") return off;
  const { landing } = lost;
  const wasThrownOut = landing?.rebuildId && (landing.status === "conflict" || landing.status === "failed");
  if (!wasThrownOut || isWorkedOn) return { ...off, state: "todo", error: null };
  const error = errorOfLanding(task, landing);
  const message = `It was staged, and no longer fits since ${landing.onto} was rebuilt. ${error?.message}`;
  return { ...off, state: "failed", error: error && { ...error, message } };
}

/** What must change in the record of a task that is not at work, now that its commits are in these places. */
export function settle(
  task: TaskRecord,
  pieces: readonly Piece[],
  occasion: Occasion,
): Partial<TaskRecord> | undefined {
  const { place: lastPlace, commit = null } = pieces.at(-1) ?? {};
  // The last piece reaches the base branch only with those before it.
  if (task.state === "staged" && lastPlace === "base") {
    return { state: "accepted", commit, error: null, isDropping: false, acceptedAt: occasion.now };
  }
  const lost = pieces.find(({ place }) => place === "nowhere");
  // With a part of it still on the branch, the next rebuild comes first.
  if (lost) return pieces.some(({ place }) => place === "staging") ? undefined : offTheBranch(task, lost, occasion);
  return commit === task.commit ? undefined : { commit };
}

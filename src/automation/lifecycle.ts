import type { Automation } from "./models.ts";

export type AutomationSignal =
  /** It starts, or goes on after a stop. */
  | { type: "proceeded"; isPart: boolean }
  | { type: "asking"; openQuestions: number }
  | { type: "counted"; done: number; total: number }
  /** Its views have something new, which may complete one more unit of the total. */
  | { type: "shown"; completesUnit: boolean }
  | ({ type: "ended"; at: string } & Pick<Automation, "status" | "error">)
  | { type: "seen" };

/** The only way in which an automation's record changes. It reads nothing and writes nothing. */
export function transition(before: Automation, signal: AutomationSignal): Automation {
  const record = { ...before, revision: before.revision + 1 };
  switch (signal.type) {
    case "proceeded": {
      // A part reports through its parent. Any other's new ending is news, also when an earlier one was seen.
      const seen = signal.isPart || (record.seen && record.finishedAt === null);
      return { ...record, status: "running", error: null, finishedAt: null, seen };
    }
    case "asking":
      return { ...record, status: signal.openQuestions > 0 ? "waiting" : "running" };
    case "counted":
      return { ...record, done: signal.done, total: signal.total };
    case "shown":
      return signal.completesUnit ? { ...record, done: record.done + 1 } : record;
    case "ended":
      return { ...record, status: signal.status, error: signal.error, finishedAt: signal.at };
    case "seen":
      return { ...record, seen: true };
  }
}

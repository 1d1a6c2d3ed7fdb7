import type { Run } from "../../contracts/execution.ts";
import type { Landing } from "../../contracts/landing.ts";
import type { InboxItem } from "../../contracts/permissions.ts";
import type { TaskStatus } from "../../contracts/tasks.ts";
import type { Session } from "../../sessions/api.ts";

/** What is going on in one project. */
export interface Overview {
  project: string;
  branch: string | null;
  trusted: boolean;
  /** It has neither sessions nor settings. */
  isNew: boolean;
  waiting: InboxItem[];
  running: Run[];
  landing: Landing[];
  tasks: Record<TaskStatus, number>;
  /** Runs and automations whose failure nobody has seen yet. */
  failed: { id: string; title: string; summary: string; session: Session | null }[];
  /** Sessions at rest whose change has not landed. */
  changes: Session[];
}

export interface NextStep {
  command: string;
  reason: string;
}

function stepForChange({ id, changeState }: Session): NextStep {
  if (changeState === "conflicted") {
    return { command: `giga session update ${id} --resolve`, reason: "has its agent resolve the conflict" };
  }
  if (changeState === "reviewed") return { command: `giga apply ${id}`, reason: "merges it into your checkout" };
  return { command: `giga diff ${id}`, reason: "shows the change for review" };
}

/** What holds an agent up comes first, then what has ended, then what is still at work. */
export function nextStep(overview: Overview): NextStep {
  const { waiting, failed, changes, landing, running, tasks, trusted, isNew } = overview;
  if (waiting[0]) return { command: "giga inbox", reason: "shows each request, and how to answer it" };
  if (tasks.staged + tasks.failed + tasks.blocked + tasks.waiting > 0) {
    return { command: "giga task report", reason: "says what came of the backlog" };
  }
  if (failed[0]?.session) return { command: `giga show ${failed[0].id}`, reason: "says what went wrong" };
  if (failed[0]) return { command: "giga inbox --all", reason: "lists what failed" };
  if (changes[0]) return stepForChange(changes[0]);
  if (landing[0]) return { command: "giga landing wait", reason: "follows the landing queue" };
  if (running[0]) return { command: `giga logs --follow ${running[0].id}`, reason: "follows that run" };
  if (!trusted) return { command: "giga project trust", reason: "shows the commands that this project wants to run" };
  if (tasks.todo > 0) return { command: "giga task start", reason: "works through the backlog" };
  if (isNew) return { command: "giga init", reason: "proposes set-up and checks for this project" };
  return { command: 'giga run "what you want done"', reason: "gives an agent a job" };
}

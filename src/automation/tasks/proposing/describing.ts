import { checkLine, findingLine } from "../../../contracts/pull-request-words.ts";
import type { Description } from "../../../contracts/pull-requests.ts";
import { countOf, truncate } from "../../../core/text.ts";
import type { BacklogContext } from "../context.ts";
import { findingsOf } from "../judging/findings.ts";
import type { TaskRecord } from "../lifecycle.ts";
import { issueNumberOf } from "../writing/issues.ts";

const MAX_JOINED_TITLE_LENGTH = 72;
const MAX_TITLE_LENGTH = 240;
const MAX_SUMMARY_LENGTH = 4000;
const MAX_SUMMARIES_LENGTH = 40_000;

export function titleOf(tasks: readonly TaskRecord[]): string {
  const titles = tasks.map(({ title }) => title).join("; ");
  if (tasks.length === 1) return truncate(titles, MAX_TITLE_LENGTH);
  return truncate(`${countOf(tasks.length, "task")}: ${titles}`, MAX_JOINED_TITLE_LENGTH);
}

/** What its agent said of the work and of each redo. A repair's answer is about the repair. */
function wordsOf({ deps: { sessions } }: BacklogContext, { sessionId, summary }: TaskRecord): string {
  const session = sessions.session(sessionId ?? "");
  const answers = (session ? sessions.runsOf(session.id) : [])
    .filter(({ id, kind, settings }) => kind === "turn" && !settings.isRepair && !session?.rewound.includes(id))
    .flatMap(({ changedFiles, text }) => (changedFiles.length > 0 && text.trim()) || []);
  return answers.join("\n\n") || summary;
}

export function describeTasks(context: BacklogContext, tasks: readonly TaskRecord[]): Description {
  const limit = Math.max(1, Math.min(MAX_SUMMARY_LENGTH, Math.floor(MAX_SUMMARIES_LENGTH / tasks.length)));
  const isAlone = tasks.length === 1;
  const summaries = tasks.flatMap((task) => [
    isAlone ? "" : `### ${task.title}`,
    truncate(wordsOf(context, task), limit),
  ]);
  return {
    summary: summaries.filter(Boolean).join("\n\n"),
    checks: [...new Set(tasks.flatMap(({ work }) => work?.checks.map(checkLine) ?? []))],
    findings: tasks.flatMap((task) =>
      findingsOf(task).map((one) => `${isAlone ? "" : `${task.id}: `}${findingLine(one)}`),
    ),
    closes: tasks.flatMap((task) => issueNumberOf(task) ?? []),
  };
}

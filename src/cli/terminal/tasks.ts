import { describePullRequest } from "../../contracts/pull-request-words.ts";
import {
  describeWait,
  type Entry,
  type Section,
  sectionsOf,
  summaryOf,
  WORK_COLUMNS,
  warningsOf,
  workCells,
} from "../../contracts/task-report.ts";
import type { Task, TaskDetail, TaskReport, TaskStatus } from "../../contracts/tasks.ts";
import { truncate } from "../../core/text.ts";
import { showFindings } from "./findings.ts";
import { indent, oneLine, type Paint, plain, table } from "./text.ts";

/** With its heading and its summary, a report of this many lines fits one screen. */
const MAX_ENTRIES = 30;
const MAX_CELL_LENGTH = 200;
const MAX_FINDINGS = 3;
const MAX_SUMMARY_LENGTH = 100;

const COLOURS: Record<TaskStatus, keyof Paint> = {
  todo: "dim",
  running: "cyan",
  waiting: "yellow",
  staged: "green",
  accepted: "green",
  held: "red",
  blocked: "yellow",
  failed: "red",
  dropped: "dim",
};

export const showTaskStatus = (status: TaskStatus, paint: Paint): string => paint[COLOURS[status]](status);

const MAX_LISTED_TITLE_LENGTH = 72;

const short = (text: string): string => truncate(oneLine(text), MAX_CELL_LENGTH);

/** Why a task is where it is, if there is more to say than its status. */
export function reasonOf({ id, waitsFor, error, leftBehind }: Task): string {
  return short(waitsFor ? describeWait(id, waitsFor).what : ((error ?? leftBehind)?.message.split("\n")[0] ?? ""));
}

export function taskRow(task: Task, paint: Paint): string[] {
  const { id, status, title, after } = task;
  const note =
    reasonOf(task) ||
    (status === "staged" && task.pullRequest ? `pull request ${describePullRequest(task.pullRequest)}` : "") ||
    (task.isFlagged ? "needs a look" : "") ||
    (status === "todo" && after.length > 0 ? `after ${short(after.join(", "))}` : "");
  return [
    id,
    showTaskStatus(status, paint),
    [truncate(oneLine(title), MAX_LISTED_TITLE_LENGTH), note && paint.dim(note)].filter(Boolean).join("  "),
  ];
}

function notesUnder({ findings = [], summary, warnings, output, remedy }: Entry, paint: Paint): string[] {
  const notes = [
    ...showFindings(findings.slice(0, MAX_FINDINGS), paint),
    ...(summary ? [paint.dim(`“${truncate(oneLine(summary), MAX_SUMMARY_LENGTH)}”`)] : []),
    ...warnings.map((warning) => paint.yellow(short(warning))),
    ...(output ? output.split("\n").map((line) => `│ ${short(line)}`) : []),
    ...(remedy ? [paint.dim(oneLine(remedy))] : []),
  ];
  return notes.map((note) => `    ${note}`);
}

function showSection({ heading, columns, entries, footer }: Section, limit: number, paint: Paint): string {
  const shown = entries.slice(0, limit);
  const head = columns.length > 2 ? [["", ...columns].map((column) => paint.dim(column.toUpperCase()))] : [];
  const rows = table([...head, ...shown.map(({ id, cells }) => [id, ...cells].map(short))]).split("\n");
  const lines = rows.flatMap((row, index) => {
    const entry = shown[index - head.length];
    return [`  ${row}`, ...(entry ? notesUnder(entry, paint) : [])];
  });
  const more = entries.length - shown.length;
  const ending = [more > 0 && `and ${more} more, in \`giga task report --all\``, footer].filter(Boolean);
  return [paint.bold(oneLine(heading)), ...lines, ...ending.map((line) => paint.dim(`  ${oneLine(`${line}`)}`))].join(
    "\n",
  );
}

export function showReport(report: TaskReport, paint: Paint, { all = false } = {}): string {
  const sections = sectionsOf(report);
  const total = sections.reduce((sum, { entries }) => sum + entries.length, 0);
  const limit = all || total <= MAX_ENTRIES ? total : Math.floor(MAX_ENTRIES / sections.length);
  const summary = summaryOf(report).map(oneLine).join("\n");
  return [summary, ...sections.map((section) => showSection(section, limit, paint))].join("\n\n");
}

export function showTask(task: TaskDetail, paint: Paint): string {
  const { id, title, status, after, sessionId, commit, work, waitsFor, error, prompt, answer, settings } = task;
  const cells = work ? workCells(task) : [];
  const facts = [
    ["After", after.join(", ")],
    ["Session", sessionId],
    ["Commit", commit?.slice(0, 12)],
    ["Pull request", task.pullRequest && `${task.pullRequest.url}  ${describePullRequest(task.pullRequest)}`],
    ...cells.map((cell, index) => [WORK_COLUMNS[index], cell]),
    ["Settings", Object.keys(settings).length > 0 ? JSON.stringify(settings) : ""],
  ].flatMap(([name, value]) => (name && value ? [[paint.dim(name), oneLine(value)]] : []));
  const wait = waitsFor && describeWait(id, waitsFor);
  const trouble = wait ? [wait.what, wait.remedy] : [status === "held" ? "" : error?.message, error?.remedy];
  return [
    `${id}  ${showTaskStatus(status, paint)}  ${paint.bold(oneLine(title))}`,
    table(facts),
    ...showFindings(task.findings, paint, { withOutput: true }),
    ...warningsOf(task).map((warning) => paint.yellow(oneLine(warning))),
    `${paint.dim("Prompt")}\n${indent(plain(prompt))}`,
    answer && `${paint.dim("Answer")}\n${indent(plain(answer))}`,
    trouble[0] && paint.yellow(plain(trouble[0])),
    trouble[1] && paint.dim(plain(trouble[1])),
  ]
    .filter(Boolean)
    .join("\n");
}

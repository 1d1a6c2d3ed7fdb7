import type { ErrorBody } from "../core/errors.ts";
import { html, reportPage } from "../core/html.ts";
import { asMarkdownText } from "../core/markdown-text.ts";
import { say } from "../core/messages/say.ts";

import { countOf, duration, listOf, truncate } from "../core/text.ts";
import { describeFinding } from "./finding-words.ts";
import type { Finding } from "./findings.ts";
import type { Task, TaskReport, TaskStatus, TaskWait, TaskWork } from "./tasks.ts";

// The report in words. The terminal, the files and the webhook all show these same sections.

export interface Entry {
  id: string;
  /** The columns after the id. */
  cells: string[];
  findings?: Finding[];
  /** One line of its agent's last words. */
  summary?: string;
  /** What the reader should look at more closely. */
  warnings: string[];
  /** The end of what a command printed. */
  output?: string | undefined;
  /** What to do about it. */
  remedy?: string | undefined;
}

export interface Section {
  heading: string;
  columns: string[];
  entries: Entry[];
  footer?: string;
}

const MAX_PLAIN_ENTRIES = 20;
const MAX_PLAIN_LENGTH = 400;
const OUTPUT_LINES = 12;
const SUMMARY_ORDER: TaskStatus[] = [
  "staged",
  "accepted",
  "held",
  "running",
  "waiting",
  "failed",
  "blocked",
  "todo",
  "dropped",
];

function localTime(time: string): string {
  const date = new Date(time);
  const twoDigits = (value: number): string => String(value).padStart(2, "0");
  const day = `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
  return `${day} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

function dollars({ costUsd, costUnknown }: Pick<TaskWork, "costUsd" | "costUnknown">): string {
  if (costUnknown && costUsd === 0) return "unknown";
  return `$${costUsd.toFixed(2)}${costUnknown ? "+" : ""}`;
}

export function describeWait(id: string, wait: TaskWait): { what: string; remedy?: string } {
  switch (wait.kind) {
    case "proposal":
      return { what: "An agent proposed it.", remedy: `\`giga task approve ${id}\` or \`giga task drop ${id}\`` };
    case "approval": {
      const rule = wait.host ? `, or for all tasks \`giga rule add allow network ${wait.host}\`` : "";
      return {
        what: `It asks: ${wait.about}`,
        remedy: `\`giga approve ${wait.itemId}\` or \`giga deny ${wait.itemId}\`${rule}`,
      };
    }
    case "question":
      return { what: `It asks: ${wait.about}`, remedy: `\`giga answer ${wait.itemId} "…"\`` };
    case "limit":
      return { what: `It waits at a usage limit, and goes on by itself at ${localTime(wait.resumesAt)}.` };
    case "outage":
      return { what: `Its provider is down. It tries again by itself at ${localTime(wait.resumesAt)}.` };
  }
}

export function warningsOf({ work, leftBehind, pullRequest }: Task): string[] {
  const { refusedHosts = [], flaky = false } = work ?? {};
  return [
    refusedHosts.length > 0 && `It was refused ${listOf(refusedHosts, 3)}.`,
    flaky && "A check failed, and passed when it was run again.",
    leftBehind?.message,
    pullRequest?.problem && `Its pull request: ${pullRequest.problem.message.split("\n")[0]}`,
  ].filter((warning) => typeof warning === "string");
}

export const WORK_COLUMNS = ["Size", "Checks", "Tests", "Repairs", "Time", "Cost"];

export function workCells({ work, tests }: Task): string[] {
  if (!work) return WORK_COLUMNS.map(() => "-");
  const { size, checks, repairs, durationMs } = work;
  return [
    `${countOf(size.files, "file")} +${size.added} -${size.removed}`,
    checks.length > 0 ? `${checks.filter(({ passed }) => passed).length}/${checks.length}` : "none",
    tests ?? "-",
    String(repairs),
    duration(durationMs),
    dollars(work),
  ];
}

function workSection(heading: string, tasks: readonly Task[]): Section {
  const entries = tasks.map((task) => ({
    id: task.id,
    cells: [...workCells(task), task.title],
    findings: task.findings,
    summary: task.summary,
    warnings: warningsOf(task),
  }));
  return { heading, columns: [...WORK_COLUMNS, "Title"], entries };
}

/** These are read for their findings, so the figures make way. */
function flaggedSection(heading: string, tasks: readonly Task[], footer: string): Section {
  const entries = tasks.map((task) => {
    const { id, title, findings, summary } = task;
    const isQuoted = findings.some(({ kind }) => kind === "unfinished");
    return { id, cells: [title], findings, summary: isQuoted ? "" : summary, warnings: warningsOf(task) };
  });
  return { heading, columns: ["Title"], entries, footer };
}

/** An error's first line says what happened, and any others are a command's output. */
function errorEntry(id: string, { message, remedy }: ErrorBody): Entry {
  const [what = "", ...output] = message.split("\n");
  return { id, cells: [what], warnings: [], output: output.slice(-OUTPUT_LINES).join("\n"), remedy };
}

function needEntry({ id, waitsFor, error }: Task): Entry {
  if (!waitsFor) return errorEntry(id, error ?? { code: "", message: "", remedy: "" });
  const { what, remedy } = describeWait(id, waitsFor);
  return { id, cells: [what], warnings: [], remedy };
}

/** One fault of the machine can block every task, and is said once. */
function needEntries(tasks: readonly Task[]): Entry[] {
  const groups = new Map<string, { entry: Entry; ids: string[] }>();
  for (const entry of tasks.map(needEntry)) {
    const key = JSON.stringify([entry.cells, entry.remedy]);
    const group = groups.get(key) ?? { entry, ids: [] };
    group.ids.push(entry.id);
    groups.set(key, group);
  }
  return Array.from(groups.values(), ({ entry, ids }) => ({ ...entry, id: listOf(ids, 2) }));
}

function failureEntry(task: Task, onto: string): Entry {
  const { id, status, error, blockedBy, commit, work } = task;
  const warnings = [
    commit && `Its earlier version is still on ${onto}.`,
    work?.refusedHosts.length && `It was refused ${listOf(work.refusedHosts, 3)}.`,
  ].filter((warning) => typeof warning === "string");
  const repairs = work?.repairs ? ` Its agent tried ${countOf(work.repairs, "repair")}.` : "";
  return {
    id,
    cells: [status, `${error?.message}${repairs}`],
    warnings,
    remedy: blockedBy ? undefined : error?.remedy,
  };
}

function describeStart({ lastStart, counts }: TaskReport): string {
  const next = counts.todo > 0 ? " `giga task start` goes on." : "";
  if (!lastStart) return counts.todo > 0 ? "Not started yet: `giga task start`." : "";
  const { status, startedAt, finishedAt, stoppedAt, redos, costUsd, unknownCosts } = lastStart;
  const cost = costUsd > 0 ? ` Cost: $${costUsd.toFixed(2)}.` : "";
  const unknown = unknownCosts.length > 0 ? ` Cost unknown for ${listOf(unknownCosts, 3)}.` : "";
  if (!finishedAt) return `Running since ${localTime(startedAt)}.${cost}${unknown}`;
  const endings: Partial<Record<typeof status, string>> = { canceled: "was stopped", interrupted: "was interrupted" };
  const ending = stoppedAt ? `reached --${stoppedAt} and ended` : (endings[status] ?? "ended");
  const time = duration(Date.parse(finishedAt) - Date.parse(startedAt));
  const redone =
    redos.count > 0 ? ` Since then, ${countOf(redos.count, "redo")} took ${duration(redos.durationMs)}.` : "";
  return `Started ${localTime(startedAt)}, and ${ending} after ${time}.${redone}${cost}${unknown}${next}`;
}

/** Every task runs the same checks, so what those write is named once. */
const checkProductsOf = ({ staged, accepted }: TaskReport): string[] => [
  ...new Set([...staged, ...accepted].flatMap(({ work }) => work?.checkProducts ?? [])),
];

function describeProducts(report: TaskReport): string {
  const paths = checkProductsOf(report);
  return paths.length > 0
    ? `Left out, because the checks wrote them: ${listOf(paths, 5)}. Add them to .gitignore.`
    : "";
}

/** Said in the evening. By the morning, the tasks whose cost is unknown are named instead. */
export function costCaveatOf({ lastStart }: TaskReport): string {
  if (!lastStart || lastStart.finishedAt || lastStart.unpriced.length === 0) return "";
  const { message, remedy } = say("limits.unpriced", { agents: listOf(lastStart.unpriced, 3) });
  return `${message} ${remedy}`;
}

export function summaryOf(report: TaskReport): string[] {
  const { counts } = report;
  const total = SUMMARY_ORDER.reduce((sum, status) => sum + counts[status], 0);
  const parts = SUMMARY_ORDER.filter((status) => counts[status] > 0).map((status) => `${counts[status]} ${status}`);
  if (total === 0) return ['No tasks yet. Add one with `giga task add "…"`.'];
  const remarks = [describeStart(report), costCaveatOf(report), describeProducts(report)].filter(Boolean);
  return [`${countOf(total, "task")}: ${parts.join(", ")}.`, ...remarks];
}

/** What is held, then what needs the reader, then what was done, then what failed. Empty sections are left out. */
export function sectionsOf(report: TaskReport): Section[] {
  const { held, needsYou, paused, staged, accepted, failed, onto, base, problem, rehearsalProblems } = report;
  const ofBranch = [
    ...(problem ? [errorEntry(onto, problem)] : []),
    ...rehearsalProblems.map((one) => errorEntry(base ?? "", one)),
  ];
  const footer = `Review one with \`giga task diff TASK\`. \`giga task accept\` lands them on ${base}.`;
  const sections: Section[] = [
    flaggedSection("Held", held, "`giga task redo TASK` sends one back, and `giga task accept TASK` takes it anyway."),
    flaggedSection(
      "Needs a look",
      staged.filter(({ isFlagged }) => isFlagged),
      "`giga task accept` leaves one out until you have read it with `giga task diff TASK`.",
    ),
    { heading: "Needs you", columns: ["What"], entries: [...ofBranch, ...needEntries(needsYou)] },
    {
      ...workSection(
        `Staged on ${onto}`,
        staged.filter(({ isFlagged }) => !isFlagged),
      ),
      footer,
    },
    workSection(`Landed on ${base}`, accepted),
    { heading: "Failed", columns: ["Status", "Why"], entries: failed.map((task) => failureEntry(task, onto)) },
    { heading: "Going on by themselves", columns: ["What"], entries: needEntries(paused) },
  ];
  return sections.filter(({ entries }) => entries.length > 0);
}

function notesOf({ findings = [], summary, warnings, output, remedy }: Entry): string {
  const words = summary && `“${summary}”`;
  return [...findings.map(describeFinding), ...warnings, output, words, remedy].filter(Boolean).join(" ");
}

function markdownOf(sections: readonly Section[]): string {
  const row = (cells: string[]): string => `| ${cells.map(asMarkdownText).join(" | ")} |`;
  const blocks = sections.flatMap(({ heading, columns, entries, footer }) => {
    const rule = `|${"---|".repeat(columns.length + 2)}`;
    const rows = entries.map((entry) => row([entry.id, ...entry.cells, notesOf(entry)]));
    const table = [row(["Task", ...columns, "Notes"]), rule, ...rows].join("\n");
    return [`## ${asMarkdownText(heading)}`, table, ...(footer ? [asMarkdownText(footer)] : [])];
  });
  return `${blocks.join("\n\n")}\n`;
}

export function markdownReport(report: TaskReport): string {
  return `# Backlog report\n\n${summaryOf(report).map(asMarkdownText).join(" ")}\n\n${markdownOf(sectionsOf(report))}`;
}

/** Figures mean nothing without their columns, so work that went well is only named. */
function plainLine(entry: Entry, columns: readonly string[]): string {
  const isWork = columns.includes("Size");
  const words = isWork
    ? [entry.cells.at(-1), notesOf({ ...entry, summary: "" })]
    : [entry.cells.join(" · "), notesOf(entry)];
  return `${entry.id}: ${words.filter(Boolean).join(" · ")}`.replace(/[\s\p{Cc}]+/gu, " ");
}

/** For a chat message, which has no tables, and in which `<…>` can be a link or call the whole channel. */
export function plainReport(report: TaskReport): string {
  const sections = sectionsOf(report).map(({ heading, columns, entries }) => {
    const lines = entries
      .slice(0, MAX_PLAIN_ENTRIES)
      .map((entry) => `- ${truncate(plainLine(entry, columns).trim(), MAX_PLAIN_LENGTH)}`);
    const more = entries.length - lines.length;
    return [`${heading}:`, ...lines, ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
  });
  return [summaryOf(report).join(" "), ...sections].join("\n\n").replace(/[<@]/g, "$&\u200b");
}

export function htmlTaskReport(report: TaskReport): string {
  const row = (entry: Entry) =>
    html`<tr>${[entry.id, ...entry.cells, notesOf(entry)].map((cell) => html`<td>${cell}`)}`;
  const sections = sectionsOf(report).map(({ heading, columns, entries, footer }) => {
    const head = ["Task", ...columns, "Notes"].map((column) => html`<th>${column}`);
    return html`<h2>${heading}</h2><table><tr>${head}${entries.map(row)}</table><p>${footer}</p>`;
  });
  return reportPage("Backlog report", [html`<p>${summaryOf(report).join(" ")}</p>`, sections]);
}

import { basename } from "node:path";
import type { InboxItem } from "../../contracts/permissions.ts";
import { countOf, truncate } from "../../core/text.ts";
import type { NextStep, Overview } from "../overview/next-step.ts";
import { showLandingStatus } from "./landings.ts";
import { indent, oneLine, type Paint, table, upcoming } from "./text.ts";
import { showChangeState, showStatus, VERBS } from "./views.ts";

const MAX_ROWS = 5;

const short = (text: string): string => truncate(oneLine(text.slice(0, 400)), 50);

function subjectOf(item: InboxItem): string {
  if (item.kind === "approval") return `${VERBS[item.action.kind]} ${item.action.target}`;
  return item.kind === "plan" ? item.plan : item.question;
}

export function showOverview(overview: Overview & { next: NextStep }, paint: Paint): string {
  const { project, branch, waiting, running, landing, failed, changes, tasks, next } = overview;

  function section(heading: string, rows: string[][], listing: string): string[] {
    if (rows.length === 0) return [];
    const more = rows.length > MAX_ROWS ? paint.dim(`\nand ${rows.length - MAX_ROWS} more: ${listing}`) : "";
    return [`${paint.bold(heading)}\n${indent(table(rows.slice(0, MAX_ROWS)) + more)}`];
  }

  const waitingRows = waiting.map((item) => [item.id, paint.yellow(item.kind), short(subjectOf(item))]);
  const runningRows = running.map(({ id, status, resumesAt, agent, prompt }) => [
    id,
    showStatus(status, paint) + (resumesAt ? ` until ${upcoming(resumesAt)}` : ""),
    agent,
    short(prompt),
  ]);
  const landingRows = landing.map((entry) => [entry.id, showLandingStatus(entry, paint), short(entry.title)]);
  const failedRows = failed.map(({ id, title, summary }) => [id, short(title), paint.dim(short(summary))]);
  const changeRows = changes.map((session) => [
    session.id,
    showChangeState(session.changeState, paint),
    countOf(session.changes.files, "file"),
    short(session.title),
  ]);
  const openTasks = Object.entries(tasks)
    .filter(([status, count]) => count > 0 && status !== "accepted" && status !== "dropped")
    .map(([status, count]) => `${count} ${status}`);
  const sections = [
    ...section("Waiting for you", waitingRows, "giga inbox"),
    ...section("Running", runningRows, "giga ps --here"),
    ...section("Landing", landingRows, "giga landing list"),
    ...section("Tasks", openTasks.length > 0 ? [[openTasks.join(", ")]] : [], "giga task list"),
    ...section("Failed", failedRows, "giga inbox --all"),
    ...section("Changes that have not landed", changeRows, "giga session list"),
  ];
  return [
    oneLine(branch ? `${basename(project)}, on ${branch}` : basename(project)),
    ...(sections.length > 0 ? sections : ["Nothing is running, and nothing waits for you."]),
    `Next: ${paint.bold(next.command)}  ${paint.dim(`(${next.reason})`)}\n${paint.dim("`giga help` lists the daily commands.")}`,
  ].join("\n\n");
}

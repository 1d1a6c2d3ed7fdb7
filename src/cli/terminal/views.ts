import type { ChangedFile, Run, RunStatus } from "../../contracts/execution.ts";
import type { Action, InboxItem } from "../../contracts/permissions.ts";
import type { Warning } from "../../contracts/warnings.ts";
import type { ChangeState } from "../../contracts/workspace.ts";
import type { ErrorBody } from "../../core/errors.ts";
import { countOf, duration, truncate } from "../../core/text.ts";
import { showProof } from "./findings.ts";
import { indent, oneLine, type Paint, plain, table, upcoming, visible } from "./text.ts";

const MAX_PATCH_LINES = 60;
const MAX_SUMMARY_FILES = 20;
const MAX_SUMMARY_DENIALS = 10;

export const VERBS: Record<Action["kind"] | "search" | "setup" | "trial", string> = {
  command: "Run",
  edit: "Edit",
  read: "Read",
  search: "Search",
  network: "Fetch",
  tool: "Use",
  setup: "Set up",
  trial: "Try",
};

export function showStatus(status: RunStatus | null, paint: Paint): string {
  if (status === "succeeded") return paint.green(status);
  if (status === "failed" || status === "interrupted") return paint.red(status);
  if (status === "waiting") return paint.yellow(status);
  return status === "running" ? paint.cyan(status) : paint.dim(status ?? "empty");
}

export function showChangeState(state: ChangeState, paint: Paint): string {
  if (state === "none") return "";
  if (state === "conflicted") return paint.red(state);
  return state === "ready" || state === "reviewed" ? paint.yellow(state) : paint.dim(state);
}

export function showWarnings(warnings: readonly Warning[], paint: Paint): string {
  return warnings.map(({ message }) => `${paint.yellow("note:")} ${oneLine(message)}`).join("\n");
}

export function showError({ message, remedy }: ErrorBody, paint: Paint): string {
  return `${paint.red("error:")} ${plain(message)}\n${paint.dim(plain(remedy))}`;
}

export function showPatch(patch: string, paint: Paint): string {
  const colourOf = (line: string): ((text: string) => string) => {
    if (/^(diff --git|--- (a\/|\/dev)|\+\+\+ (b\/|\/dev))/.test(line)) return paint.bold;
    return { "+": paint.green, "-": paint.red, "@": paint.cyan }[line.charAt(0)] ?? String;
  };
  return visible(patch)
    .split("\n")
    .map((line) => colourOf(line)(line))
    .join("\n");
}

export function showFiles(files: readonly ChangedFile[], paint: Paint, limit = files.length): string {
  const rows = files
    .slice(0, limit)
    .map(({ status, added, removed, binary, path, oldPath }) => [
      paint.dim(status.padEnd(8)),
      binary ? "binary" : `${paint.green(`+${added}`)} ${paint.red(`-${removed}`)}`,
      oneLine(oldPath ? `${oldPath} → ${path}` : path),
    ]);
  return indent(table(rows) + (files.length > limit ? `\nand ${files.length - limit} more` : ""));
}

function showAction({ kind, target, detail, patch, leavesSandbox }: Action, paint: Paint): string {
  const lines = patch?.split("\n") ?? [];
  const more =
    lines.length > MAX_PATCH_LINES
      ? `\n${paint.dim(`… ${lines.length - MAX_PATCH_LINES} more lines in \`giga inbox --json\``)}`
      : "";
  return [
    `${VERBS[kind]}${leavesSandbox ? " outside the sandbox" : ""}: ${paint.bold(indent(visible(target)).trimStart())}`,
    ...(detail ? [indent(paint.dim(plain(detail)))] : []),
    ...(patch ? [indent(showPatch(lines.slice(0, MAX_PATCH_LINES).join("\n"), paint) + more)] : []),
  ].join("\n");
}

export function showRequest(item: InboxItem, paint: Paint): string {
  if (item.kind === "approval" && item.workflow) return `${oneLine(item.workflow)} asks: ${plain(item.action.target)}`;
  if (item.kind === "approval") return showAction(item.action, paint);
  if (item.kind === "plan") return `Plan:\n${indent(plain(item.plan))}`;
  const choices = item.choices.map(
    ({ label, description }, index) => `  ${index + 1}. ${oneLine(label)} ${paint.dim(oneLine(description ?? ""))}`,
  );
  return [paint.bold(plain(item.question)), ...choices].join("\n");
}

export function howToAnswer({ id, kind }: InboxItem): string {
  return `${kind === "question" ? `giga answer ${id} TEXT` : `giga approve ${id}`}  or  giga deny ${id}`;
}

function showDenied({ denied, kind }: Run, paint: Paint): string[] {
  if (kind === "question") return [];
  const lines = denied
    .slice(0, MAX_SUMMARY_DENIALS)
    .map(({ kind, target }) => `${paint.yellow("denied:")} ${VERBS[kind]} ${truncate(oneLine(target), 200)}`);
  const more = denied.length - lines.length;
  return more > 0 ? [...lines, paint.dim(`and ${more} more, in \`giga show --json\``)] : lines;
}

/** How a run ended: its files and what it was refused, then its status, time, tokens and cost. */
export function showOutcome(run: Run, paint: Paint): string {
  const { usage, startedAt, finishedAt, changedFiles } = run;
  const tokens = usage.inputTokens + usage.outputTokens;
  const facts = [
    run.kind === "turn" ? run.agent : run.kind,
    startedAt && finishedAt && duration(Date.parse(finishedAt) - Date.parse(startedAt)),
    run.resumesAt && `at a usage limit or an outage until ${upcoming(run.resumesAt)}`,
    tokens > 0 && countOf(tokens, "token"),
    usage.costUsd && `$${usage.costUsd.toFixed(usage.costUsd < 0.01 ? 4 : 2)}`,
    run.id,
  ].filter(Boolean);
  return [
    ...(changedFiles.length > 0 ? [showFiles(changedFiles, paint, MAX_SUMMARY_FILES)] : []),
    ...showDenied(run, paint),
    ...showProof(run, paint),
    `${showStatus(run.status, paint)} ${paint.dim(`· ${facts.join(" · ")}`)}`,
    ...(run.error ? [run.error.code === "canceled" ? paint.dim(run.error.remedy) : showError(run.error, paint)] : []),
  ].join("\n");
}

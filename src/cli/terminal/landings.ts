import type { Landing, LandingStatus } from "../../contracts/landing.ts";
import { countOf, truncate } from "../../core/text.ts";
import { showFindings } from "./findings.ts";
import { indent, oneLine, type Paint, plain, table } from "./text.ts";

const SHOWN_OUTPUT_LINES = 12;
const TITLE_LENGTH = 60;

const COLOURS: Record<LandingStatus, keyof Paint> = {
  queued: "dim",
  checking: "cyan",
  repairing: "cyan",
  "needs-review": "yellow",
  blocked: "yellow",
  landed: "green",
  conflict: "red",
  failed: "red",
  canceled: "dim",
};

/** It lost its environment in a restart, and stands still until a terminal gives it one. */
export const isInterrupted = ({ error, finishedAt }: Landing): boolean => !finishedAt && error?.code === "interrupted";

export function showLandingStatus(landing: Landing, paint: Paint): string {
  return isInterrupted(landing) ? paint.yellow("interrupted") : paint[COLOURS[landing.status]](landing.status);
}

export const titleOf = ({ title }: Landing): string => truncate(oneLine(title), TITLE_LENGTH);

function remarksOn({ status, flaky, repairs, pushed, checks }: Landing): string[] {
  if (status !== "landed") return [];
  const remarks: string[] = [];
  if (checks.length === 0) remarks.push("not checked");
  if (flaky) remarks.push("flaky: a check failed, then passed on the same files");
  if (repairs > 0) remarks.push(`after ${countOf(repairs, "repair")}`);
  if (pushed) remarks.push("pushed");
  return remarks;
}

function rowOf(landing: Landing, paint: Paint): string[] {
  const { sessionId, commit } = landing;
  const remarks = remarksOn(landing).join("; ");
  const title = remarks ? `${titleOf(landing)} ${paint.yellow(`(${remarks})`)}` : titleOf(landing);
  return [showLandingStatus(landing, paint), sessionId, paint.dim(commit?.slice(0, 8) ?? ""), title];
}

function showTrouble({ error, checks }: Landing, paint: Paint): string {
  if (!error) return "";
  const outputs = checks
    .filter(({ output }) => output.trim() !== "")
    .map(({ output }) => indent(plain(output).trimEnd().split("\n").slice(-SHOWN_OUTPUT_LINES).join("\n"), "│ "));
  return [plain(error.message), ...outputs.map(paint.dim), paint.dim(plain(error.remedy))].join("\n");
}

/** What became of each change. A trouble that several share, such as a failing branch, is told once. */
export function showLandings(landings: readonly Landing[], paint: Paint): string {
  const troubles = new Map<string, string[]>();
  for (const landing of landings) {
    const trouble = showTrouble(landing, paint);
    if (trouble) troubles.set(trouble, [...(troubles.get(trouble) ?? []), landing.sessionId]);
  }
  const landed = landings.filter(({ status }) => status === "landed").length;
  const branches = [...new Set(landings.map(({ onto }) => oneLine(onto)))].join(", ");
  return [
    table(landings.map((landing) => rowOf(landing, paint))),
    ...landings
      .filter(({ findings }) => findings.length > 0)
      .map(
        ({ sessionId, findings }) => `${paint.bold(sessionId)}\n${indent(showFindings(findings, paint).join("\n"))}`,
      ),
    ...[...troubles].map(([trouble, ids]) => `${paint.bold(ids.join(", "))}\n${indent(trouble)}`),
    `${landed} of ${countOf(landings.length, "change")} landed on ${branches}.`,
  ].join("\n\n");
}

import type { Automation, AutomationView } from "../../automation/api.ts";
import { atLevel } from "../../contracts/finding-words.ts";
import { countOf, duration, truncate } from "../../core/text.ts";
import { indent, oneLine, type Paint, plain, table } from "./text.ts";
import { showError, showStatus } from "./views.ts";

const percent = (share: number): string => `${Math.round(share * 100)}%`;
const dollars = (cost: number | null): string => (cost === null ? "-" : `$${cost.toFixed(2)}`);

function showSteps({ steps = [], outputs = {}, sessionId }: AutomationView, paint: Paint): string[] {
  const colour = (status: string) => ({ succeeded: paint.green, failed: paint.red })[status] ?? paint.dim;
  return [
    table(
      steps.map(({ id, kind, status, error }) => [
        oneLine(id),
        paint.dim(kind),
        colour(status)(status),
        truncate(oneLine(error ?? ""), 100),
      ]),
    ),
    ...steps.flatMap(({ warning }) => (warning ? `${paint.yellow("note:")} ${oneLine(warning)}` : [])),
    ...Object.entries(outputs).map(([name, text]) => `${paint.bold(oneLine(name))}\n${indent(plain(text))}`),
    sessionId ? paint.dim(`Review it with: giga diff ${sessionId}`) : "",
  ];
}

function showCandidates({ candidates = [], winner, judgement }: AutomationView, paint: Paint): string[] {
  const rows = candidates.map(({ id, agent, status, checks, changedLines, usage, findings = [] }) => [
    id === winner ? paint.green("winner") : "",
    id,
    oneLine(agent),
    showStatus(status, paint),
    `${checks.filter(({ passed }) => passed).length}/${checks.length} checks`,
    countOf(changedLines, "line"),
    dollars(usage.costUsd),
    paint.yellow([...new Set(atLevel(findings, "hold", "look").map(({ kind }) => kind))].join(", ")),
  ]);
  return [
    table(rows),
    judgement
      ? `${paint.dim(`A model's judgement (${oneLine(judgement.agent)}):`)}\n${indent(plain(judgement.text))}`
      : "",
  ];
}

function showRates({ agents = [] }: AutomationView, paint: Paint): string[] {
  const rows = agents.map(
    ({ agent, passed, total, rate, interval, baselineRate, flakyCases, durationMs, tokens, costUsd }) => [
      oneLine(agent),
      `${passed}/${total}`,
      `${percent(rate)} (${interval.map(percent).join("-")})`,
      baselineRate === null ? "-" : percent(baselineRate),
      String(flakyCases),
      duration(durationMs),
      tokens.toLocaleString("en"),
      dollars(costUsd),
    ],
  );
  return [
    table([["AGENT", "PASSED", "RATE (95%)", "BASELINE", "FLAKY", "TIME", "TOKENS", "COST"].map(paint.dim), ...rows]),
  ];
}

function showMined({ path, kept = [], rejected = [] }: AutomationView, paint: Paint): string[] {
  return [
    paint.dim(table(rejected.map(({ commit, reason }) => [commit.slice(0, 8), reason]))),
    path ? `Wrote ${countOf(kept.length, "case")} to ${oneLine(path)}.` : "",
  ];
}

const PARTS: Record<AutomationView["kind"], (view: AutomationView, paint: Paint) => string[]> = {
  workflow: showSteps,
  prompt: showSteps,
  arena: showCandidates,
  eval: showRates,
  mining: showMined,
  backlog: () => ["Read what it did: giga task report"],
  following: () => ["`giga task pr --status` says how the pull requests stand."],
};

export function showAutomation(view: AutomationView, paint: Paint): string {
  return [
    ...PARTS[view.kind](view, paint),
    `${showStatus(view.status, paint)} ${paint.dim(`· ${oneLine(view.name)} · ${view.id}`)}`,
    view.error && showError(view.error, paint),
  ]
    .filter(Boolean)
    .join("\n");
}

export function progressBar({ done, total }: Automation): string {
  return `[${"■".repeat(Math.round((24 * done) / (total || 1))).padEnd(24, "·")}] ${done}/${total}`;
}

import { html, reportPage } from "../../core/html.ts";
import type { Automation } from "../models.ts";
import type { Evaluation, Trial } from "./summary.ts";

const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function junitReport({ name }: Automation, { agents, trials }: Evaluation): string {
  const testCase = ({ case: id, agent, repetition, durationMs, failure }: Trial) =>
    html`<testcase classname="${name}.${agent}" name="${id} #${repetition}" time="${durationMs / 1000}">${failure && html`<failure message="${failure}"/>`}</testcase>\n`;
  const suites = agents.map(
    ({ agent, passed, total, durationMs }) =>
      html`<testsuite name="${agent}" tests="${total}" failures="${total - passed}" time="${durationMs / 1000}">\n${trials.filter((trial) => trial.agent === agent).map(testCase)}</testsuite>\n`,
  );
  return html`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="${name}">\n${suites}</testsuites>\n`.text;
}

export function htmlReport({ name }: Automation, { agents, cells, regressions, trials }: Evaluation): string {
  const summary = agents.map(
    ({ agent, rate, interval, baselineRate, flakyCases, durationMs, tokens, costUsd }) =>
      html`<tr><td>${agent}<td>${percent(rate)} (${interval.map(percent).join("–")})<td>${baselineRate !== null && percent(baselineRate)}<td>${flakyCases}<td>${Math.round(durationMs / 1000)} s<td>${tokens}<td>${costUsd === null ? "unknown" : `$${costUsd.toFixed(2)}`}`,
  );
  const results = cells.map(
    (cell) =>
      html`<tr><td>${cell.case}<td>${cell.agent}<td class="${cell.passed === cell.total ? "good" : "bad"}">${cell.passed} of ${cell.total}`,
  );
  const failures = trials.map(
    (trial) => trial.failure && html`<tr><td>${trial.case}<td>${trial.agent}<td>${trial.failure}`,
  );
  return reportPage(`Evaluation: ${name}`, [
    regressions.map((regression) => html`<p class="bad">${regression}</p>`),
    html`<table><tr><th>Agent<th>Pass rate (95%)<th>Baseline<th>Flaky cases<th>Time<th>Tokens<th>Cost${summary}</table>`,
    html`<h2>Cases</h2><table>${results}</table><h2>Failures</h2><table>${failures}</table>`,
  ]);
}

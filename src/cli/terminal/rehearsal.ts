import type { Rehearsal, RehearsedStep } from "../../contracts/rehearsal.ts";
import { duration } from "../../core/text.ts";
import { indent, oneLine, type Paint, plain, table } from "./text.ts";

const STEP_NAMES: Record<RehearsedStep["kind"], string> = { setup: "Set-up", check: "Check", hooks: "Commit hooks" };

function rowsOf({ steps, noticesBrokenSource, agents, hosts }: Rehearsal, paint: Paint): string[][] {
  const verdict = (isGood: boolean, good: string, bad: string): string => (isGood ? paint.green(good) : paint.red(bad));
  const broken = noticesBrokenSource === null ? [] : [noticesBrokenSource];
  return [
    ...steps.map(({ kind, command, passed, durationMs }) => [
      STEP_NAMES[kind],
      verdict(passed, "passed", "failed"),
      [paint.dim(duration(durationMs)), oneLine(command ?? "")].join("  "),
    ]),
    ...broken.map((isNoticed) => ["Broken source", verdict(isNoticed, "noticed", "unnoticed"), ""]),
    ...hosts.map(({ host, allowed }) => ["Host", verdict(allowed, "allowed", "refused"), oneLine(host)]),
    ...agents.map(({ agent, isReady }) => ["Agent", verdict(isReady, "ready", "not ready"), oneLine(agent)]),
  ];
}

export function showRehearsal(rehearsal: Rehearsal, paint: Paint): string {
  const { steps, hosts, problems } = rehearsal;
  const outputs = steps.filter(({ output }) => output).map(({ output }) => indent(paint.dim(plain(output.trimEnd()))));
  const rules = hosts.flatMap(({ host, allowed }) => (allowed ? [] : `giga rule add allow network ${oneLine(host)}`));
  return [
    table(rowsOf(rehearsal, paint)),
    ...outputs,
    ...problems.map(({ message, remedy }) => `${paint.yellow(plain(message))}\n${paint.dim(plain(remedy))}`),
    rules.length > 0 &&
      `The night would wait for you at each refused host. To allow them:\n${indent(rules.join("\n"))}`,
    problems.length === 0 && rules.length === 0 && "Nothing stands in the way. `giga task start` begins the night.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

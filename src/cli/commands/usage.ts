import { countOf, duration } from "../../core/text.ts";
import type { RouteReply } from "../../ui/api.ts";
import { choice, examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, type Paint, table, upcoming } from "../terminal/text.ts";

type Report = RouteReply<"GET /api/usage">;

const GROUPS = { day: "byDay", agent: "byAgent", project: "byProject" } as const;

interface Flags {
  days: number;
  by?: keyof typeof GROUPS;
  agent?: string;
  here?: boolean;
}

function rowOf(name: string, totals: Report["total"]): string[] {
  const counts = [totals.runs, totals.inputTokens, totals.cachedTokens, totals.outputTokens];
  const cost = totals.costUsd === null ? "-" : `$${totals.costUsd.toFixed(2)}`;
  return [oneLine(name), ...counts.map((count) => count.toLocaleString("en")), duration(totals.durationMs), cost];
}

function showLimits(limits: Report["limits"], paint: Paint): string {
  const rows = limits.flatMap(({ name, windows, pausedUntil }) => [
    ...windows.map((window) => [
      oneLine(name),
      oneLine(window.name),
      `${window.usedPercent}%`,
      window.resetsAt ? upcoming(window.resetsAt) : "",
    ]),
    ...(pausedUntil ? [[oneLine(name), paint.yellow("at its limit, or down"), "", upcoming(pausedUntil)]] : []),
  ]);
  return rows.length > 0 ? `\n\n${table([["ACCOUNT", "WINDOW", "USED", "RESETS"].map(paint.dim), ...rows])}` : "";
}

export const defineUsage: Define = (command, cli) => {
  command
    .option("--days <n>", "how many days, today included", wholeNumber, 30)
    .addOption(choice("--by <group>", "show only this table", Object.keys(GROUPS)))
    .option("--agent <id>", "only this agent's runs")
    .option("--here", "only this project's runs");
  examples(command, "giga usage", "giga usage --days 7 --by agent --here").action(async (flags: Flags) => {
    const { days, agent, by } = flags;
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const report = await cli.call("GET /api/usage", {
      query: { days, agent, timeZone, cwd: flags.here ? cli.cwd : undefined },
    });
    cli.out.result(report, ({ total, limits }, paint) => {
      if (total.runs === 0) return `No runs in the last ${countOf(days, "day")}.${showLimits(limits, paint)}`;
      const tables = Object.entries(GROUPS)
        .filter(([name]) => !by || name === by)
        .flatMap(([name, group]) => [
          [name.toUpperCase(), "RUNS", "INPUT", "CACHED", "OUTPUT", "TIME", "COST"].map(paint.dim),
          ...report[group].filter(({ runs }) => runs > 0).map((totals) => rowOf(totals.key, totals)),
          [],
        ]);
      return table([...tables, rowOf("Total", total).map(paint.bold)]) + showLimits(limits, paint);
    });
    if (report.total.unpricedRuns > 0) {
      cli.out.aside(`The cost leaves out ${countOf(report.total.unpricedRuns, "run")} whose agent reported none.`);
    }
  });
};

import { Link } from "@tanstack/react-router";
import { DownloadIcon, PinIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { AutomationView } from "../../../../src/automation/api.ts";
import { call, urlOf } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { download } from "../../shared/lib/download.ts";
import { cx, formatCost, formatCount, formatDuration, formatPercent } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Section, Table } from "../../shared/ui/layout.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { Problem, WithCode } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { CostChart } from "./cost-chart.tsx";

const MAX_ROWS = 300;

function toneOf({ passed, total }: { passed: number; total: number }): "good" | "warn" | "bad" {
  if (passed === total) return "good";
  return passed > 0 ? "warn" : "bad";
}

export function EvalResults({
  view: {
    id,
    name,
    agents = [],
    cells = [],
    trials = [],
    regressionMessages = [],
    regressedCells = [],
    isBaseline,
    finishedAt,
  },
}: {
  view: AutomationView;
}) {
  const pin = useAction(() => call("POST /api/automations/{id}/baseline", { id }).then(() => toast(t("eval.pinned"))), {
    refreshes: ["GET /api/automations/{id}"],
  });
  const cases = [...new Set(cells.map((cell) => cell.case))].slice(0, MAX_ROWS);
  const reports = (["html", "junit", "json"] as const).map((format) => ({
    label: format.toUpperCase(),
    run: () =>
      download(
        urlOf("GET /api/automations/{id}/report", { id, query: { format } }),
        `${name}.${format === "junit" ? "xml" : format}`,
      ),
  }));
  function cellOf(testCase: string, agent: string): ReactNode {
    const cell = cells.find((one) => one.case === testCase && one.agent === agent);
    const own = trials.filter((trial) => trial.case === testCase && trial.agent === agent);
    const shown = own.find(({ failure }) => failure) ?? own[0];
    if (!cell || !shown) return null;
    return (
      <Link to="/sessions/$id" params={{ id: shown.sessionId }} className="block space-y-1">
        <Badge tone={toneOf(cell)}>{`${cell.passed}/${cell.total}`}</Badge>{" "}
        {regressedCells.some((one) => one.case === testCase && one.agent === agent) && (
          <Badge tone="bad">{t("eval.regression")}</Badge>
        )}
        {shown.failure && (
          <span className="line-clamp-4 max-w-72 min-w-36 pt-1 text-xs whitespace-normal wrap-anywhere text-muted">
            <WithCode text={said(shown.failureMessage ?? shown.failure)} />
          </span>
        )}
      </Link>
    );
  }
  return (
    <>
      {regressionMessages.length > 0 && <Problem error={{ message: regressionMessages.map(said).join("\n") }} />}
      <Section
        title={t("eval.rate")}
        actions={
          finishedAt && (
            <>
              {isBaseline ? (
                <Badge tone="good">{t("eval.isBaseline")}</Badge>
              ) : (
                <Button icon={PinIcon} onClick={() => pin.mutate()}>
                  {t("eval.pin")}
                </Button>
              )}
              <ActionMenu label={t("download")} icon={DownloadIcon} entries={reports} />
            </>
          )
        }
      >
        <Table
          label={t("eval.rate")}
          columns={[
            t("agent"),
            t("eval.rate"),
            t("eval.interval"),
            t("eval.baseline"),
            t("eval.flaky"),
            t("duration"),
            t("usage.tokens"),
            t("usage.cost"),
          ]}
        >
          {agents.map(({ agent, rate, interval, baselineChange: change, flakyCases, durationMs, tokens, costUsd }) => (
            <tr key={agent}>
              <td className="font-medium">{agent}</td>
              <td>{formatPercent(rate)}</td>
              <td className="text-muted">{interval.map(formatPercent).join(" – ")}</td>
              <td className={cx((change ?? 0) < 0 && "text-bad")}>
                {change === null ? "–" : `${change > 0 ? "+" : ""}${formatPercent(change)}`}
              </td>
              <td>{flakyCases}</td>
              <td>{formatDuration(durationMs)}</td>
              <td>{formatCount(tokens)}</td>
              <td>{costUsd === null ? "–" : formatCost(costUsd)}</td>
            </tr>
          ))}
        </Table>
      </Section>
      {agents.length > 0 && <CostChart agents={agents} />}
      <Table label={t("eval.case")} columns={[t("eval.case"), ...agents.map(({ agent }) => agent)]}>
        {cases.map((testCase) => (
          <tr key={testCase} className="align-top">
            <td>{testCase}</td>
            {agents.map(({ agent }) => (
              <td key={agent}>{cellOf(testCase, agent)}</td>
            ))}
          </tr>
        ))}
      </Table>
    </>
  );
}

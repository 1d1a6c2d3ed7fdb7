import { Link } from "@tanstack/react-router";
import { DownloadIcon, PinIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { AutomationView, Evaluation } from "../../../../src/automation/api.ts";
import { call, urlOf } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { download } from "../../shared/lib/download.ts";
import { cx, formatCost, formatCount, formatDuration, formatPercent } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Section, Table } from "../../shared/ui/layout.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

const MAX_ROWS = 300;

function CostChart({ agents }: { agents: Evaluation["agents"] }) {
  const priced = agents.every(({ costUsd }) => costUsd !== null);
  const spent = ({ costUsd, tokens, total }: Evaluation["agents"][number]): number =>
    (priced ? (costUsd ?? 0) : tokens) / total;
  const most = Math.max(...agents.map(spent));
  const x = (value: number): number => 50 + (430 * value) / (most || 1);
  const y = (rate: number): number => 150 - 135 * rate;
  return (
    <Section title={t(priced ? "eval.costChart" : "eval.tokenChart")}>
      <svg
        viewBox="0 0 600 175"
        role="img"
        aria-label={t("eval.costChart")}
        className="card max-w-2xl fill-muted text-[10px]"
      >
        <path d="M50 15V150H590" className="fill-none stroke-line" />
        {[0, 0.5, 1].map((rate) => (
          <text key={rate} x={42} y={y(rate) + 3} textAnchor="end">
            {formatPercent(rate)}
          </text>
        ))}
        <text x={x(most)} y={166} textAnchor="middle">
          {(priced ? formatCost : formatCount)(most)}
        </text>
        {agents.map((one, index) => (
          <g key={one.agent}>
            <path d={`M${x(spent(one))} ${y(one.interval[0])}V${y(one.interval[1])}`} className="stroke-accent/50" />
            <circle cx={x(spent(one))} cy={y(one.rate)} r={4} className="fill-solid" />
            <text x={x(spent(one)) + 8} y={y(one.rate) + 3 - 11 * (index % 2)} className="fill-ink">
              {one.agent}
            </text>
          </g>
        ))}
      </svg>
    </Section>
  );
}

function toneOf({ passed, total }: { passed: number; total: number }): "good" | "warn" | "bad" {
  if (passed === total) return "good";
  return passed > 0 ? "warn" : "bad";
}

export function EvalResults({
  view: { id, name, agents = [], cells = [], trials = [], finishedAt },
}: {
  view: AutomationView;
}) {
  const pin = useAction(() => call("POST /api/automations/{id}/baseline", { id }).then(() => toast(t("eval.pinned"))));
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
      <Link to="/sessions/$id" params={{ id: shown.sessionId }} title={shown.failure ?? undefined}>
        <Badge tone={toneOf(cell)}>{`${cell.passed}/${cell.total}`}</Badge>
      </Link>
    );
  }
  return (
    <>
      <Section
        title={t("eval.rate")}
        actions={
          finishedAt && (
            <>
              <Button icon={PinIcon} onClick={() => pin.mutate()}>
                {t("eval.pin")}
              </Button>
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
          {agents.map(({ agent, rate, interval, baselineRate, flakyCases, durationMs, tokens, costUsd }) => (
            <tr key={agent}>
              <td className="font-medium">{agent}</td>
              <td>{formatPercent(rate)}</td>
              <td className="text-muted">{interval.map(formatPercent).join(" – ")}</td>
              <td className={cx(rate < (baselineRate ?? 0) && "text-bad")}>
                {baselineRate === null ? "–" : `${rate > baselineRate ? "+" : ""}${formatPercent(rate - baselineRate)}`}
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
          <tr key={testCase}>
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

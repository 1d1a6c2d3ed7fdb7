import type { Evaluation } from "../../../../src/automation/api.ts";
import { formatCost, formatCount, formatPercent } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Section } from "../../shared/ui/layout.tsx";

const TOP = 16;
const BOTTOM = 176;

/** Its width is given in percentages and never scaled, so the text keeps its size on a phone. */
export function CostChart({ agents }: { agents: Evaluation["agents"] }) {
  const priced = agents.every(({ costUsd }) => costUsd !== null);
  const format = priced ? formatCost : formatCount;
  const spent = ({ costUsd, tokens, total }: Evaluation["agents"][number]): number =>
    (priced ? (costUsd ?? 0) : tokens) / total;
  const most = Math.max(...agents.map(spent));
  const x = (value: number): string => `${(100 * value) / (most || 1)}%`;
  const y = (rate: number): number => BOTTOM - (BOTTOM - TOP) * rate;
  const title = t(priced ? "eval.costChart" : "eval.tokenChart");
  // Agents that stand at one point share its mark.
  const numbersAt = (one: (typeof agents)[number]): string =>
    agents
      .flatMap((other, index) => (other.rate === one.rate && spent(other) === spent(one) ? index + 1 : []))
      .join(", ");
  return (
    <Section title={title}>
      <div className="card max-w-2xl space-y-2 p-3 text-xs">
        <div className="pr-10 pl-11">
          <svg role="img" aria-label={title} className="h-50 w-full overflow-visible fill-muted">
            {[0, 0.5, 1].map((rate) => (
              <g key={rate}>
                <line x2="100%" y1={y(rate)} y2={y(rate)} className="stroke-line" />
                <text x={-10} y={y(rate) + 4} textAnchor="end">
                  {formatPercent(rate)}
                </text>
              </g>
            ))}
            {[...new Set([0, most])].map((value) => (
              <text key={value} x={x(value)} y={BOTTOM + 20} textAnchor="middle">
                {format(value)}
              </text>
            ))}
            {agents.map((one) => (
              <svg key={one.agent} x={x(spent(one))} aria-hidden="true" className="overflow-visible">
                <line y1={y(one.interval[0])} y2={y(one.interval[1])} className="stroke-accent/50" />
                <circle cy={y(one.rate)} r={4} className="fill-solid" />
                <text x={8} y={y(one.rate) - 4} className="fill-ink">
                  {numbersAt(one)}
                </text>
              </svg>
            ))}
          </svg>
        </div>
        <ol className="flex flex-wrap gap-x-5 gap-y-1">
          {agents.map((one, index) => (
            <li key={one.agent}>
              {index + 1}. {one.agent}{" "}
              <span className="text-muted">{`${formatPercent(one.rate)} · ${format(spent(one))}`}</span>
            </li>
          ))}
        </ol>
      </div>
    </Section>
  );
}

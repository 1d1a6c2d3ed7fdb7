import type { UsageReport } from "../../../../src/diagnostics/api.ts";
import { useAgentName } from "../../entities/harness/agents.tsx";
import { nameAmong } from "../../entities/project/names.ts";
import { useApi } from "../../shared/api/queries.ts";
import { cx, formatCost, formatCount, formatPercent, formatTime } from "../../shared/lib/format.ts";
import { language, t, tOr } from "../../shared/lib/preferences.ts";
import { useSaved } from "../../shared/lib/store.ts";
import { Picker } from "../../shared/ui/controls.tsx";
import { Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

type Group = UsageReport["byDay"][number];

const MEASURES = {
  tokens: { of: (group: UsageReport["total"]) => group.inputTokens + group.outputTokens, show: formatCount },
  cost: { of: (group: UsageReport["total"]) => group.costUsd ?? 0, show: formatCost },
  runs: { of: (group: UsageReport["total"]) => group.runs, show: formatCount },
};
type Measure = (typeof MEASURES)["runs"];

const dayOf = (key: string): string =>
  new Date(key).toLocaleDateString(language.get(), { day: "numeric", month: "short", timeZone: "UTC" });

function Days({ days, measure }: { days: Group[]; measure: Measure }) {
  const top = Math.max(...days.map(measure.of));
  const busy = days.filter(measure.of).map((day) => `${dayOf(day.key)}: ${measure.show(measure.of(day))}`);
  return (
    <div role="img" aria-label={`${t("usage.byDay")}. ${busy.join(", ")}`} className="text-xs text-muted">
      <div className="border-b border-dashed">{measure.show(top)}</div>
      <div className="flex h-28 items-end gap-[2px] border-b">
        {days.map((day) => (
          <div
            key={day.key}
            title={`${dayOf(day.key)}: ${measure.show(measure.of(day))}`}
            className="flex h-full flex-1 items-end hover:bg-wash"
          >
            <div
              className="w-full rounded-t-sm bg-solid"
              style={{ height: `${(100 * measure.of(day)) / (top || 1)}%` }}
            />
          </div>
        ))}
      </div>
      <div className="flex justify-between pt-1">
        <span>{dayOf(days[0]?.key ?? "")}</span>
        <span>{dayOf(days.at(-1)?.key ?? "")}</span>
      </div>
    </div>
  );
}

function Shares({ title, groups, measure }: { title: string; groups: Group[]; measure: Measure }) {
  const ranked = groups.toSorted((a, b) => measure.of(b) - measure.of(a)).slice(0, 6);
  const top = Math.max(...ranked.map(measure.of)) || 1;
  return (
    <div className="min-w-0 space-y-1.5 text-sm">
      <h3 className="text-muted">{title}</h3>
      {ranked.map((group) => (
        <div key={group.key} className="grid grid-cols-[7rem_1fr_4.5rem] items-center gap-2">
          <span className="truncate">
            {nameAmong(
              groups.map(({ key }) => key),
              group.key,
            )}
          </span>
          <span className="h-1.5 rounded-full bg-solid" style={{ width: `${(100 * measure.of(group)) / top}%` }} />
          <span className="text-right text-muted tabular-nums">{measure.show(measure.of(group))}</span>
        </div>
      ))}
    </div>
  );
}

function Limits({ limits }: Pick<UsageReport, "limits">) {
  const nameOf = useAgentName();
  return (
    <div className="grid gap-x-10 gap-y-4 border-t pt-4 text-sm md:grid-cols-2">
      {limits.map(({ name, windows, pausedUntil }) => (
        <div key={name} className="min-w-0 space-y-1.5">
          <h3 className="text-muted">{t("limit.of", { account: nameOf(name) })}</h3>
          {windows.map(({ name: length, usedPercent, resetsAt }) => (
            <div key={length} className="grid grid-cols-[3rem_1fr_3rem_11rem] items-center gap-2">
              <span className="truncate">
                {length.replace(/ (min|h|d)$/, (_, unit) => ` ${tOr(`unit.${unit}`, unit)}`)}
              </span>
              <span className="h-1.5 overflow-hidden rounded-full bg-wash">
                <span
                  className={cx("block h-full", usedPercent >= 90 ? "bg-warn" : "bg-solid")}
                  style={{ width: `${usedPercent}%` }}
                />
              </span>
              <span className="text-right tabular-nums">{formatPercent(usedPercent / 100)}</span>
              <span className="truncate text-right text-muted" title={t("limit.resets")}>
                {resetsAt && formatTime(resetsAt)}
              </span>
            </div>
          ))}
          {pausedUntil && <p className="text-warn">{t("limit.paused", { time: formatTime(pausedUntil) })}</p>}
        </div>
      ))}
    </div>
  );
}

export function UsageCharts({ project, agent }: { project?: string | undefined; agent?: string | undefined }) {
  const [days, setDays] = useSaved("usage.days", "30");
  const [name, setName] = useSaved<keyof typeof MEASURES>("usage.measure", "tokens");
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const query = useApi("GET /api/usage", { query: { days: Number(days), timeZone, project, agent } }, { keep: true });
  const measure = MEASURES[name];
  const nameOf = useAgentName();
  return (
    <Section
      title={t("usage")}
      actions={
        <Picker
          label={t("usage.period")}
          value={days}
          choices={[7, 30, 90].map((count) => [String(count), t("days", { count })])}
          onChange={setDays}
        />
      }
    >
      <Loaded query={query}>
        {({ total, byDay, byAgent, byProject, limits }) => (
          <div className="card overflow-hidden">
            <div className="grid grid-cols-3 divide-x border-b">
              {(["tokens", "cost", "runs"] as const).map((key) => (
                <button
                  key={key}
                  type="button"
                  aria-pressed={key === name}
                  className="bg-side px-4 py-2.5 text-left hover:bg-wash aria-pressed:bg-raised"
                  onClick={() => setName(key)}
                >
                  <span className="block text-sm text-muted">{t(`usage.${key}`)}</span>
                  <span className="text-lg font-semibold tabular-nums">
                    {key === "cost" && total.costUsd === null
                      ? t("unknown")
                      : MEASURES[key].show(MEASURES[key].of(total))}
                  </span>
                </button>
              ))}
            </div>
            <div className="space-y-4 p-4">
              <Days days={byDay} measure={measure} />
              <div className="grid gap-x-10 gap-y-4 md:grid-cols-2">
                <Shares
                  title={t("usage.byAgent")}
                  groups={byAgent.map((group) => ({ ...group, key: nameOf(group.key) }))}
                  measure={measure}
                />
                <Shares title={t("usage.byProject")} groups={byProject} measure={measure} />
              </div>
              {total.unpricedRuns > 0 && (
                <p className="text-xs text-muted">{t("usage.unpriced", { count: total.unpricedRuns })}</p>
              )}
              {limits.length > 0 && <Limits limits={limits} />}
            </div>
          </div>
        )}
      </Loaded>
    </Section>
  );
}

import { Link, useParams } from "@tanstack/react-router";
import type { Span, Timeline } from "../../../../src/diagnostics/api.ts";
import { useAgentName } from "../../entities/harness/agents.tsx";
import { FailedChecks } from "../../entities/run/failed-checks.tsx";
import { elapsed, promptOf, StatusMark, usageFacts } from "../../entities/run/status.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { cx, formatDuration, formatTime } from "../../shared/lib/format.ts";
import { t, tOr } from "../../shared/lib/preferences.ts";
import { buttonClass } from "../../shared/ui/controls.tsx";
import { Facts, PageFrame, Section } from "../../shared/ui/layout.tsx";
import { Loaded, Problem } from "../../shared/ui/states.tsx";

const COLOURS: Record<Span["kind"], string> = {
  phase: "bg-solid",
  tool: "bg-muted",
  check: "bg-good",
  wait: "bg-warn",
};

function labelOf(kind: Span["kind"], name: string): string {
  if (kind === "phase") return tOr(`phase.${name}`, name);
  return kind === "wait" ? t("status.waiting") : name;
}

function Waterfall({ timeline: { spans, totalMs, truncated } }: { timeline: Timeline }) {
  const share = (milliseconds: number): string => `${(100 * milliseconds) / (totalMs || 1)}%`;
  return (
    <ol className="card space-y-1.5 p-3 text-sm">
      {spans.map(({ seq, kind, name, startMs, durationMs, failed }) => (
        <li key={seq} className="grid grid-cols-[minmax(7rem,30%)_1fr_4rem] items-center gap-3">
          <span
            className={cx(
              "truncate",
              kind !== "phase" && "pl-4 text-muted",
              (kind === "tool" || kind === "check") && "font-mono text-xs",
            )}
            title={name}
          >
            {labelOf(kind, name)}
          </span>
          <span className="relative h-2">
            <span
              className={cx("absolute h-full min-w-0.5 rounded-sm", failed ? "bg-bad" : COLOURS[kind])}
              style={{ left: share(startMs), width: share(durationMs) }}
            />
          </span>
          <span className="text-right text-xs text-muted tabular-nums">{formatDuration(durationMs)}</span>
        </li>
      ))}
      {truncated && <li className="text-muted">{t("files.truncated")}</li>}
    </ol>
  );
}

export function RunPage() {
  const { id } = useParams({ from: "/runs/$id" });
  const query = useApi("GET /api/runs/{id}", { id });
  const timeline = useApi("GET /api/runs/{id}/timeline", { id });
  const nameOf = useAgentName();
  return (
    <PageFrame
      title={t("run")}
      actions={
        query.data && (
          <Link to="/sessions/$id" params={{ id: query.data.sessionId }} className={buttonClass()}>
            {t("run.open")}
          </Link>
        )
      }
    >
      <Loaded query={query}>
        {(run) => (
          <>
            <p className="line-clamp-6 rounded-xl bg-wash px-3.5 py-2 whitespace-pre-wrap wrap-anywhere">
              {promptOf(run).slice(0, 4000)}
            </p>
            <Problem error={run.error} />
            <FailedChecks run={run} />
            <Facts
              facts={[
                [t("status"), <StatusMark key="status" status={run.status} labelled />],
                [
                  t("agent"),
                  run.kind === "turn" && [nameOf(run.agent), run.settings.model].filter(Boolean).join(" · "),
                ],
                [t("permissions"), `${t(`mode.${run.settings.mode}`)} · ${t(`profile.${run.settings.permissions}`)}`],
                [t("started"), formatTime(run.createdAt)],
                [t("duration"), elapsed(run)],
                [t("usage"), usageFacts(run.usage).join(" · ")],
                [t("tab.changes"), run.changedFiles.length > 0 && t("files", { count: run.changedFiles.length })],
              ]}
            />
            <Section title={t("run.timeline")}>
              <Loaded query={timeline}>
                {(data) => (
                  <>
                    <p className="text-sm text-muted">
                      {Object.entries(data.shares)
                        .flatMap(([name, spent]) =>
                          spent > 0 ? `${tOr(`share.${name}`, name)} ${formatDuration(spent)}` : [],
                        )
                        .join(" · ")}
                    </p>
                    <Waterfall timeline={data} />
                  </>
                )}
              </Loaded>
            </Section>
          </>
        )}
      </Loaded>
    </PageFrame>
  );
}

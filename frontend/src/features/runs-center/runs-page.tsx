import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { ActivityIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { useAgentName, useAgents } from "../../entities/harness/agents.tsx";
import { useProjectName } from "../../entities/project/names.ts";
import { elapsed, promptOf, RUN_STATUSES, StatusMark } from "../../entities/run/status.tsx";
import { call } from "../../shared/api/client.ts";
import { useApi, usePages } from "../../shared/api/queries.ts";
import { useSettled } from "../../shared/hooks/use-settled.ts";
import { formatAge, formatCost, formatCount, formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button, type Choice, Picker, SearchBox } from "../../shared/ui/controls.tsx";
import { PageFrame, Section, Table } from "../../shared/ui/layout.tsx";
import { Empty, Loaded } from "../../shared/ui/states.tsx";
import { UsageCharts } from "./usage.tsx";

const SEARCH_DELAY_MS = 200;

export function RunsPage() {
  const filter = useSearch({ from: "/runs" });
  const navigate = useNavigate({ from: "/runs" });
  const [typed, setTyped] = useState(filter.q ?? "");
  const q = useSettled(typed.trim(), SEARCH_DELAY_MS) || undefined;
  useEffect(() => void navigate({ search: { ...filter, q }, replace: true }), [q]);
  const query = { ...filter, status: RUN_STATUSES.find((status) => status === filter.status) };
  const { items, error, more } = usePages("GET /api/runs", query, (cursor) =>
    call("GET /api/runs", { query: { ...query, cursor } }),
  );
  const nameOf = useProjectName();
  const projects = useApi("GET /api/projects").data?.items ?? [];
  const agents = useAgents();
  const agentName = useAgentName();
  const filters = [
    ["status", RUN_STATUSES.map((status): Choice<string> => [status, t(`status.${status}`)])],
    ["agent", agents.map(({ id, name }): Choice<string> => [id, name])],
    ["project", projects.map(({ root }): Choice<string> => [root, nameOf(root)])],
  ] as const;

  return (
    <PageFrame title={t("runs")}>
      <UsageCharts project={filter.project} agent={filter.agent} />
      <Section
        title={t("runs.history")}
        actions={filters.map(([name, choices]) => (
          <Picker
            key={name}
            label={t(name)}
            value={filter[name] ?? ""}
            choices={[["", t(`any.${name}`)], ...choices]}
            onChange={(value) => void navigate({ search: { ...filter, [name]: value || undefined } })}
          />
        ))}
      >
        <SearchBox label={t("runs.search")} value={typed} onChange={setTyped} />
        <Loaded query={{ data: items, error }}>
          {(runs) =>
            runs.length === 0 ? (
              <Empty icon={ActivityIcon} title={t(q ? "nothing.found" : "runs.none")} />
            ) : (
              <Table
                isBrief
                label={t("runs.history")}
                columns={[
                  t("prompt"),
                  t("agent"),
                  t("project"),
                  t("duration"),
                  t("usage.tokens"),
                  t("usage.cost"),
                  t("started"),
                ]}
              >
                {runs.map((run) => (
                  <tr key={run.id} className="text-muted hover:bg-side">
                    <td className="w-full max-w-0 min-w-56 text-ink">
                      <Link to="/runs/$id" params={{ id: run.id }} className="flex items-center gap-2 hover:underline">
                        <StatusMark status={run.status} />
                        <span className="truncate">{promptOf(run).slice(0, 200).split("\n")[0]}</span>
                      </Link>
                    </td>
                    <td>{run.kind === "turn" ? agentName(run.agent) : t(`run.kind.${run.kind}`)}</td>
                    <td>{nameOf(run.project)}</td>
                    <td>{elapsed(run)}</td>
                    <td>{formatCount(run.usage.inputTokens + run.usage.outputTokens)}</td>
                    <td>{run.usage.costUsd === null ? "–" : formatCost(run.usage.costUsd)}</td>
                    <td title={formatTime(run.createdAt)}>{formatAge(run.createdAt)}</td>
                  </tr>
                ))}
              </Table>
            )
          }
        </Loaded>
        {more && <Button onClick={more}>{t("more")}</Button>}
      </Section>
    </PageFrame>
  );
}

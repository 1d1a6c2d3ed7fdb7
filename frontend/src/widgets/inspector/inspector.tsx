import { Link } from "@tanstack/react-router";
import type { SessionDetail } from "../../../../src/sessions/api.ts";
import { useAgentName } from "../../entities/harness/agents.tsx";
import { elapsed, promptOf, StatusMark, usageFacts } from "../../entities/run/status.tsx";
import { INSPECTOR_TABS, type InspectorTab, useSessionView } from "../../entities/session/review.ts";
import type { ConversationRow } from "../../entities/session/rows.ts";
import { useApi } from "../../shared/api/queries.ts";
import { formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Segments } from "../../shared/ui/controls.tsx";
import { Facts, Item, List, Scroller, Section } from "../../shared/ui/layout.tsx";
import { Pane } from "../../shared/ui/pane.tsx";
import { Changes } from "./changes.tsx";
import { Checks } from "./checks.tsx";
import { Artifacts, ReplayComparison } from "./evidence.tsx";
import { Files } from "./files.tsx";
import { Preview } from "./preview.tsx";

function Details({ session }: { session: SessionDetail }) {
  const { workspace, project, createdAt, agent } = session;
  const runs = useApi("GET /api/runs", { query: { sessionId: session.id, limit: 50 } }).data?.items ?? [];
  const nameOf = useAgentName();
  const name = agent && nameOf(agent);
  return (
    <Scroller label={t("tab.details")} className="space-y-6 p-4">
      <Facts
        facts={[
          [t("agent"), name],
          [t("model"), runs.find(({ kind }) => kind === "turn")?.settings.model],
          [t("project"), project],
          [t("branch"), workspace.branch],
          [t("branch.base"), workspace.baseBranch],
          [t("worktree"), workspace.kind === "worktree" ? workspace.path : t("next.inPlace")],
          [t("worker"), session.worker],
          [t("port"), workspace.port],
          [t("started"), formatTime(createdAt)],
        ]}
      />
      {session.replayOf && runs[0]?.checkpoint && <ReplayComparison original={session.replayOf} run={runs[0]} />}
      <Artifacts session={session} />
      <Section title={t("turns")}>
        <List empty={t("runs.none")}>
          {runs.map((run) => (
            <Item
              key={run.id}
              title={
                <Link to="/runs/$id" params={{ id: run.id }} className="line-clamp-1 hover:underline">
                  {promptOf(run).slice(0, 200)}
                </Link>
              }
              detail={[elapsed(run), ...usageFacts(run.usage)].filter(Boolean).join(" · ")}
            >
              <StatusMark status={run.status} />
            </Item>
          ))}
        </List>
      </Section>
    </Scroller>
  );
}

export function Inspector({
  session,
  tab,
  rows,
}: {
  session: SessionDetail;
  tab: InspectorTab;
  rows: ConversationRow[];
}) {
  const [, show] = useSessionView();
  return (
    <Pane name="inspector" label={t("inspector")} side="right" widths={[320, 520, 1400]}>
      <div className="border-b px-2 py-1.5">
        <Segments
          label={t("inspector")}
          value={tab}
          choices={INSPECTOR_TABS.map((name) => [name, t(`tab.${name}`)])}
          onChange={(name) => show({ tab: name })}
        />
      </div>
      <h2 className="sr-only">{t(`tab.${tab}`)}</h2>
      {tab === "files" && <Files session={session} />}
      {tab === "checks" && <Checks rows={rows} session={session} />}
      {(tab === "changes" || tab === "preview") && (
        <div className="@container flex min-h-0 flex-1">
          <div className="flex min-w-0 flex-1 divide-y @max-4xl:flex-col @4xl:divide-x @4xl:divide-y-0">
            {tab === "preview" && (
              <div className="flex min-h-0 min-w-0 flex-3 flex-col">
                <Preview session={session} />
              </div>
            )}
            <div className="flex min-h-0 min-w-0 flex-2 flex-col max-md:flex-3">
              <Changes session={session} />
            </div>
          </div>
        </div>
      )}
      {tab === "details" && <Details session={session} />}
    </Pane>
  );
}

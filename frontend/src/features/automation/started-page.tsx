import { Link, useParams } from "@tanstack/react-router";
import { SquareIcon } from "lucide-react";
import type { AutomationView } from "../../../../src/automation/api.ts";
import { isActive, StatusMark } from "../../entities/run/status.tsx";
import { useMarkSeen } from "../../entities/session/attention.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { automationName, t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, buttonClass } from "../../shared/ui/controls.tsx";
import { Badge, Item, List, PageFrame, Section } from "../../shared/ui/layout.tsx";
import { Loaded, Problem } from "../../shared/ui/states.tsx";
import { ArenaBoard } from "./arena-board.tsx";
import { BacklogLink } from "./backlog-link.tsx";
import { EvalResults } from "./eval-results.tsx";
import { WorkflowGraph } from "./workflow-graph.tsx";

function MinedCommits({ view: { path, kept = [], rejected = [] } }: { view: AutomationView }) {
  return (
    <Section title={path ?? t("eval.fromGit")}>
      <List empty={t("nothing.found")}>
        {[...kept.map((commit) => ({ commit, reasonMessage: "" })), ...rejected].map(({ commit, reasonMessage }) => (
          <Item key={commit} title={<code className="code">{commit.slice(0, 8)}</code>} detail={said(reasonMessage)}>
            {!reasonMessage && <Badge tone="good">{t("eval.case")}</Badge>}
          </Item>
        ))}
      </List>
    </Section>
  );
}

const BODIES = {
  workflow: WorkflowGraph,
  arena: ArenaBoard,
  eval: EvalResults,
  mining: MinedCommits,
  prompt: () => null,
  backlog: BacklogLink,
  following: BacklogLink,
};

export function StartedPage() {
  const { id } = useParams({ from: "/automation/$id" });
  const query = useApi("GET /api/automations/{id}", { id });
  const cancel = useAction(() => call("POST /api/automations/{id}/cancel", { id }));
  const resume = useAction(() => call("POST /api/automations/{id}/resume", { id, body: {} }));
  const { name = t("automation"), status, sessionId, finishedAt, seen } = query.data ?? {};
  useMarkSeen(finishedAt && !seen ? id : null);
  const actions = (
    <>
      {status && isActive(status) && (
        <Button icon={SquareIcon} busy={cancel.isPending} onClick={() => cancel.mutate()}>
          {t("stop")}
        </Button>
      )}
      {(status === "interrupted" || status === "canceled") && (
        <Button onClick={() => resume.mutate()}>{t("resume")}</Button>
      )}
      {sessionId && (
        <Link to="/sessions/$id" params={{ id: sessionId }} className={buttonClass()}>
          {t("session")}
        </Link>
      )}
    </>
  );
  return (
    <PageFrame title={automationName(name)} actions={actions}>
      <Loaded query={query}>
        {(view) => {
          const Body = BODIES[view.kind];
          return (
            <>
              <div className="flex items-center gap-3 text-sm">
                <StatusMark status={view.status} labelled />
                <progress
                  className="h-1.5 w-40 appearance-none overflow-hidden rounded-full [&::-moz-progress-bar]:bg-solid [&::-webkit-progress-bar]:bg-wash [&::-webkit-progress-value]:bg-solid"
                  aria-label={t("status")}
                  value={view.done}
                  max={view.total}
                />
                <span className="text-muted tabular-nums">{`${view.done}/${view.total}`}</span>
              </div>
              {view.status !== "canceled" && !view.overruled && view.error && (
                <Problem error={{ message: said(view.error) }} />
              )}
              <Body view={view} />
            </>
          );
        }}
      </Loaded>
    </PageFrame>
  );
}

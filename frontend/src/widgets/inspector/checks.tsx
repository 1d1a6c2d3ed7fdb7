import { FlaskConicalIcon, MicroscopeIcon, RotateCwIcon } from "lucide-react";
import type { Session } from "../../../../src/sessions/api.ts";
import { EditLink } from "../../entities/project/edit-link.tsx";
import { FailedChecks } from "../../entities/run/failed-checks.tsx";
import { ProofSummary } from "../../entities/run/proof.tsx";
import { isActive } from "../../entities/run/status.tsx";
import { CallLine } from "../../entities/session/call.tsx";
import { TERMINAL_POLL_MS, useSessionView } from "../../entities/session/review.ts";
import type { ConversationRow } from "../../entities/session/rows.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Scroller } from "../../shared/ui/layout.tsx";
import { Empty, WithCode } from "../../shared/ui/states.tsx";
import { PullRequestChecks } from "./evidence.tsx";

const MAX_ROUNDS = 10;

export function Checks({ rows, session }: { rows: ConversationRow[]; session: Session }) {
  const [view] = useSessionView();
  const every = view.terminal && TERMINAL_POLL_MS;
  const checks = useApi("GET /api/sessions/{id}/checks", { id: session.id }, { every }).data;
  const again = useAction(() => call("POST /api/sessions/{id}/checks", { id: session.id, body: {} }));
  const prove = useAction(() => call("POST /api/sessions/{id}/checks", { id: session.id, body: { prove: true } }));
  const kept = rows.filter(({ turn }) => !session.rewound.includes(turn ?? ""));
  const rounds = kept.flatMap((row) => (row.kind === "calls" && row.calls[0]?.kind === "check" ? row : []));
  const latest = isActive(session.status) ? undefined : checks?.latest;
  const canRun = (checks?.commands.length ?? 0) > 0;

  if (rounds.length === 0 && !canRun && !session.published.pullRequest) {
    return (
      <Empty icon={FlaskConicalIcon} title={t("checks.none")}>
        <p>
          <WithCode text={t("checks.hint")} />
        </p>
        <EditLink project={session.project} label={t("project.edit")} />
      </Empty>
    );
  }
  return (
    <Scroller label={t("tab.checks")} className="space-y-4 p-3">
      <div className="flex flex-wrap items-center gap-2 text-sm">
        <p role="status" className="mr-auto flex min-w-0 items-center gap-2 text-muted">
          {latest?.stale && <Badge tone="warn">{t("checks.stale")}</Badge>}
          {latest?.stale && t("checks.stale.why")}
          {latest && !latest.stale && (
            <Badge tone={latest.passed ? "good" : "bad"}>{t(latest.passed ? "call.passed" : "call.failed")}</Badge>
          )}
        </p>
        {canRun && (
          <Button
            icon={MicroscopeIcon}
            busy={prove.isPending}
            disabled={isActive(session.status)}
            title={t("proof.hint")}
            onClick={() => prove.mutate()}
          >
            {t("proof.run")}
          </Button>
        )}
        {canRun && (
          <Button
            icon={RotateCwIcon}
            busy={again.isPending}
            disabled={isActive(session.status)}
            title={checks?.commands.join("\n")}
            onClick={() => again.mutate()}
          >
            {t(rounds.length > 0 ? "checks.again" : "checks.run")}
          </Button>
        )}
      </div>
      {checks?.proof && <ProofSummary proof={checks.proof} />}
      {latest && !rounds.some(({ turn }) => turn === latest.runId) && (
        <FailedChecks run={{ id: latest.runId, checks: latest.checks }} />
      )}
      {session.published.pullRequest && <PullRequestChecks session={session} />}
      {rounds
        .slice(-MAX_ROUNDS)
        .toReversed()
        .map(({ key, calls }) => (
          <div key={key}>
            <h3 className="text-sm font-medium">{formatTime(calls[0]?.startedAt ?? "")}</h3>
            {calls.map((one) => (
              <CallLine key={one.id} {...one} />
            ))}
          </div>
        ))}
    </Scroller>
  );
}

import { Link, useNavigate } from "@tanstack/react-router";
import { MessageSquareIcon } from "lucide-react";
import type { AutomationView } from "../../../../src/automation/api.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { FailedChecks } from "../../entities/run/failed-checks.tsx";
import { FindingLines } from "../../entities/run/findings.tsx";
import { elapsed, StatusMark, usageFacts } from "../../entities/run/status.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, buttonClass } from "../../shared/ui/controls.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Facts, Section } from "../../shared/ui/layout.tsx";
import { Markdown } from "../../shared/ui/markdown.tsx";
import { WithCode } from "../../shared/ui/states.tsx";

export function ArenaBoard({
  view: { id, candidates = [], winner, overruled, judgement, finishedAt },
}: {
  view: AutomationView;
}) {
  const navigate = useNavigate();
  const pick = useAction((run: string) => call("POST /api/arenas/{id}/winner", { id, body: { run } }), {
    refreshes: ["GET /api/automations/{id}"],
  });
  const requests =
    useApi("GET /api/inbox").data?.items.filter(({ runId }) => candidates.some((run) => run.id === runId)) ?? [];
  const followUp = async (body: { prompt: string }): Promise<void> =>
    navigate({
      to: "/automation/$id",
      params: { id: (await call("POST /api/arenas/{id}/follow-up", { id, body })).id },
    });
  return (
    <>
      <div className="grid grid-cols-[repeat(auto-fit,minmax(16rem,1fr))] gap-3">
        {candidates.map((run, index) => (
          <article
            key={run.id}
            className={cx("card flex min-w-0 flex-col gap-3 p-3", run.id === winner && "border-accent")}
          >
            <div className="flex items-center gap-2">
              <h2 className="mr-auto truncate font-semibold">
                {finishedAt ? `${index + 1}. ${run.agent}` : run.agent}
              </h2>
              {run.id === winner && <Badge tone="good">{t(overruled ? "arena.picked" : "arena.winner")}</Badge>}
              <StatusMark status={run.status} />
            </div>
            <Facts
              facts={[
                [
                  t("tab.checks"),
                  run.checks.length > 0 && `${run.checks.filter(({ passed }) => passed).length}/${run.checks.length}`,
                ],
                [t("tab.changes"), run.finishedAt && t("lines", { count: run.changedLines })],
                [t("duration"), elapsed(run)],
                [t("usage"), usageFacts(run.usage).join(" · ")],
              ]}
            />
            <FindingLines findings={run.findings ?? []} />
            <p className="line-clamp-5 flex-1 text-sm wrap-anywhere text-muted">
              <WithCode
                text={
                  run.error && !["check_failed", "held"].includes(run.error.code)
                    ? said(run.error)
                    : run.text.slice(0, 600)
                }
              />
            </p>
            <FailedChecks run={run} />
            <div className="flex flex-wrap gap-2">
              <Link
                to="/sessions/$id"
                params={{ id: run.sessionId }}
                search={{ tab: "changes" }}
                className={buttonClass(run.id === winner ? "accent" : "plain")}
              >
                {t(run.id === winner ? "arena.apply" : "next.review")}
              </Link>
              {finishedAt && run.id !== winner && (
                <Button look="quiet" onClick={() => pick.mutate(run.id)}>
                  {t("arena.pick")}
                </Button>
              )}
            </div>
          </article>
        ))}
      </div>
      {requests.map((item, index) => (
        <RequestCard
          key={item.id}
          item={item}
          isFirst={index === 0}
          from={candidates.find((run) => run.id === item.runId)?.agent}
        />
      ))}
      {finishedAt && (
        <FormButton
          icon={MessageSquareIcon}
          title={t("arena.followUp")}
          action={t("send")}
          fields={[{ name: "prompt", label: t("prompt"), lines: 3 }]}
          submit={followUp}
        />
      )}
      {judgement && (
        <Section title={t("arena.judgement")} hint={judgement.agent}>
          <Markdown text={said(judgement.textMessage ?? judgement.text)} />
        </Section>
      )}
    </>
  );
}

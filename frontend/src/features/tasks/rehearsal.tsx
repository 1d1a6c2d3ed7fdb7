import { FlaskConicalIcon } from "lucide-react";
import type { Rehearsal } from "../../../../src/contracts/rehearsal.ts";
import { useAction } from "../../shared/api/queries.ts";
import { formatDuration } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Item, List, Output } from "../../shared/ui/layout.tsx";
import { Problem } from "../../shared/ui/states.tsx";

function Verdict({ isGood, good, bad }: { isGood: boolean; good: string; bad: string }) {
  return <Badge tone={isGood ? "good" : "bad"}>{isGood ? good : bad}</Badge>;
}

function Result({ rehearsal }: { rehearsal: Rehearsal }) {
  const { steps, noticesBrokenSource, hosts, agents, problems } = rehearsal;
  return (
    <>
      <List>
        {steps.map(({ kind, command, passed, durationMs, output }, index) => (
          <Item
            key={index}
            title={t(`rehearsal.${kind}`)}
            detail={
              <>
                <code className="font-mono text-xs">{command}</code>
                {output && <Output text={output} label={t(`rehearsal.${kind}`)} />}
              </>
            }
          >
            <span className="text-muted tabular-nums">{formatDuration(durationMs)}</span>
            <Verdict isGood={passed} good={t("rehearsal.passed")} bad={t("rehearsal.failed")} />
          </Item>
        ))}
        {noticesBrokenSource !== null && (
          <Item title={t("rehearsal.broken")}>
            <Verdict isGood={noticesBrokenSource} good={t("rehearsal.noticed")} bad={t("rehearsal.unnoticed")} />
          </Item>
        )}
        {hosts.map(({ host, allowed }) => (
          <Item key={host} title={host} detail={!allowed && t("rehearsal.refused.hint")}>
            <Verdict isGood={allowed} good={t("rehearsal.allowed")} bad={t("rehearsal.refused")} />
          </Item>
        ))}
        {agents.map(({ agent, isReady }) => (
          <Item key={agent} title={t("task.agent")} detail={agent}>
            <Verdict isGood={isReady} good={t("rehearsal.ready")} bad={t("rehearsal.unready")} />
          </Item>
        ))}
      </List>
      {problems.map((problem) => (
        <Problem key={problem.message} error={problem} />
      ))}
    </>
  );
}

/** Stands inside a form, and rehearses with what that holds now. */
export function RehearsalPanel({ rehearse }: { rehearse(form: FormData): Promise<Rehearsal> }) {
  const rehearsing = useAction(rehearse, { inline: true });
  return (
    <section aria-label={t("rehearsal")} className="space-y-2">
      <div className="flex items-center gap-3">
        <Button
          icon={FlaskConicalIcon}
          busy={rehearsing.isPending}
          onClick={({ currentTarget }) => rehearsing.mutate(new FormData(currentTarget.form ?? undefined))}
        >
          {t("rehearsal.run")}
        </Button>
        <p className="text-xs text-muted">{t("rehearsal.hint")}</p>
      </div>
      <Problem error={rehearsing.error} />
      {rehearsing.data && <Result rehearsal={rehearsing.data} />}
    </section>
  );
}

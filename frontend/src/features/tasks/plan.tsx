import { CheckCheckIcon, PencilIcon, XIcon } from "lucide-react";
import { useState } from "react";
import type { PlannedTask, TaskPlan } from "../../../../src/contracts/task-plans.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, IconButton, Spinner } from "../../shared/ui/controls.tsx";
import { Graph } from "../../shared/ui/graph.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Problem } from "../../shared/ui/states.tsx";
import { DropDialog } from "./decision-dialogs.tsx";
import { AnswersDialog, DiscardDialog, ReviseDialog } from "./plan-dialogs.tsx";
import { EditDialog } from "./writing-dialogs.tsx";

const TASK_DIALOGS = { edit: EditDialog, drop: DropDialog };
const DIALOGS = { answer: AnswersDialog, revise: ReviseDialog, discard: DiscardDialog };

interface Props {
  cwd: string;
  plan: TaskPlan;
}

const proposalsIn = ({ items }: TaskPlan): PlannedTask[] =>
  items.filter(({ waitsFor }) => waitsFor?.kind === "proposal");

function Proposal({ cwd, plan, task }: Props & { task: PlannedTask }) {
  const isFixed = plan.status === "working";
  const { id, title, prompt, after, checks, settings } = task;
  const [open, setOpen] = useState<keyof typeof TASK_DIALOGS>();
  const Open = open && TASK_DIALOGS[open];
  const order = after.length > 0 && t("tasks.after", { tasks: after.join(", ") });
  const detail = (
    <div className="space-y-1">
      <p className="font-mono text-xs">{[id, order, settings.agent, settings.model].filter(Boolean).join(" · ")}</p>
      {prompt !== title && <p className="line-clamp-3 whitespace-pre-line">{prompt}</p>}
      {checks.map(({ command, passesAlready }) => (
        <p key={command} className="flex flex-wrap items-center gap-2">
          <code className="font-mono text-xs whitespace-pre-wrap text-ink">$ {command}</code>
          {passesAlready && <Badge tone="warn">{t("plan.passesAlready")}</Badge>}
        </p>
      ))}
      {checks.length === 0 && <Badge tone="warn">{t("plan.noCheck")}</Badge>}
    </div>
  );
  return (
    <Item title={title} detail={detail}>
      <IconButton
        label={`${t("task.edit")}: ${id}`}
        icon={PencilIcon}
        disabled={isFixed}
        onClick={() => setOpen("edit")}
      />
      <IconButton label={`${t("task.drop")}: ${id}`} icon={XIcon} disabled={isFixed} onClick={() => setOpen("drop")} />
      {Open && <Open cwd={cwd} task={task} tasks={plan.items} onClose={() => setOpen(undefined)} />}
    </Item>
  );
}

function Order({ tasks }: { tasks: PlannedTask[] }) {
  const ids = new Set(tasks.map(({ id }) => id));
  const nodes = tasks.map(({ id, title, after }) => ({
    id,
    needs: after.filter((other) => ids.has(other)),
    face: <span className="line-clamp-2">{title}</span>,
  }));
  return nodes.some(({ needs }) => needs.length > 0) && <Graph label={t("plan.order")} nodes={nodes} />;
}

function PlanActions({ cwd, plan }: Props) {
  const { status, questions } = plan;
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const proposals = proposalsIn(plan);
  const stop = useAction(() => call("POST /api/backlog/plan/stop", { body: { cwd } }));
  const goOn = useAction(() => call("POST /api/backlog/plan", { body: { cwd, detach: true } }));
  const approve = useAction(() =>
    call("POST /api/backlog/approve", { body: { cwd, tasks: proposals.map(({ id }) => id) } }),
  );
  const hasUntried = proposals.some(({ checks }) => checks.some(({ passesAlready }) => passesAlready === null));
  const Open = open && DIALOGS[open];
  return (
    <div className="flex flex-wrap gap-2">
      {status === "working" ? (
        <Button busy={stop.isPending} onClick={() => stop.mutate()}>
          {t("stop")}
        </Button>
      ) : (
        <Button onClick={() => setOpen("discard")}>{t("plan.discard")}</Button>
      )}
      {(status === "interrupted" || status === "failed") && (
        <Button look="accent" busy={goOn.isPending} onClick={() => goOn.mutate()}>
          {t("plan.goOn")}
        </Button>
      )}
      {status === "asking" && (
        <Button look="accent" onClick={() => setOpen("answer")}>
          {t("plan.answer")}
        </Button>
      )}
      {status === "proposed" && (
        <>
          {hasUntried && <Button onClick={() => goOn.mutate()}>{t("plan.tryChecks")}</Button>}
          <Button onClick={() => setOpen("revise")}>{t("plan.revise")}</Button>
          <Button look="accent" icon={CheckCheckIcon} busy={approve.isPending} onClick={() => approve.mutate()}>
            {t("plan.approve")}
          </Button>
        </>
      )}
      {Open && <Open cwd={cwd} questions={questions} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

/** Stands above the backlog until its last task is approved or dropped. */
export function OpenPlan({ cwd }: { cwd: string }) {
  const plan = useApi("GET /api/backlog/plan", { query: { cwd } }).data?.plan;
  if (!plan || (plan.status === "settled" && plan.items.length > 0)) return null;
  const { goal, status, questions, summary, untried, error } = plan;
  const proposals = proposalsIn(plan);
  return (
    <Section title={t("plan.heading")} actions={<PlanActions cwd={cwd} plan={plan} />}>
      <p className="line-clamp-3 text-sm wrap-anywhere">{goal}</p>
      <p role="status" className="flex items-center gap-2 text-sm text-muted">
        {status === "working" && <Spinner />}
        {status === "proposed" ? summary : `${t(`plan.${status}`)} ${status === "settled" ? summary : ""}`}
      </p>
      <Problem error={error} />
      {untried && <p className="text-sm text-warn">{t("plan.untried", { cause: said(untried) })}</p>}
      {questions.length > 0 && (
        <List>
          {questions.map((question) => (
            <Item key={question} title={question} />
          ))}
        </List>
      )}
      <Order tasks={proposals} />
      {proposals.length > 0 && (
        <List>
          {proposals.map((task) => (
            <Proposal key={task.id} cwd={cwd} plan={plan} task={task} />
          ))}
        </List>
      )}
    </Section>
  );
}

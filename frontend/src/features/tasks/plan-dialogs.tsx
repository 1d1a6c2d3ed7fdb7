import { useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import type { Choice } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import type { BacklogDialogProps } from "./writing-dialogs.tsx";

export function PlanDialog({ cwd, onClose }: BacklogDialogProps) {
  const installed = useAgents().filter(({ status }) => status !== "missing");
  const agents: Choice<string>[] = [
    ["", t("profile.configured")],
    ...installed.map(({ id, name }) => [id, name] as const),
  ];
  return (
    <FormDialog
      title={t("plan.title")}
      action={t("plan.make")}
      fields={[
        { name: "goal", label: t("plan.goal"), lines: 8, hint: t("plan.goal.hint") },
        { name: "agent", label: t("task.agent"), choices: agents },
      ]}
      submit={({ goal, agent }) =>
        call("POST /api/backlog/plan", { body: { cwd, goal, settings: { agent: agent || undefined }, detach: true } })
      }
      onClose={onClose}
    />
  );
}

export function AnswersDialog({ cwd, questions, onClose }: BacklogDialogProps & { questions: string[] }) {
  function answer(values: Record<string, string>) {
    const answers = questions.map((_, index) => values[`answer${index}`] ?? "");
    return call("POST /api/backlog/plan", { body: { cwd, answers, detach: true } });
  }
  return (
    <FormDialog
      title={t("plan.asking")}
      about={questions.join()}
      action={t("plan.answer")}
      fields={questions.map((label, index) => ({ name: `answer${index}`, label, lines: 2, optional: true }))}
      submit={answer}
      onClose={onClose}
    >
      <p className="text-sm text-muted">{t("plan.answer.hint")}</p>
    </FormDialog>
  );
}

export function ReviseDialog({ cwd, onClose }: BacklogDialogProps) {
  return (
    <FormDialog
      title={t("plan.revise")}
      action={t("plan.revise")}
      fields={[{ name: "feedback", label: t("plan.feedback"), lines: 5 }]}
      submit={({ feedback }) => call("POST /api/backlog/plan", { body: { cwd, feedback, detach: true } })}
      onClose={onClose}
    />
  );
}

export function DiscardDialog({ cwd, onClose }: BacklogDialogProps) {
  return (
    <FormDialog
      title={t("plan.discard")}
      action={t("plan.discard")}
      submit={() => call("POST /api/backlog/plan/discard", { body: { cwd } })}
      onClose={onClose}
    >
      <p className="text-sm">{t("plan.discard.hint")}</p>
    </FormDialog>
  );
}

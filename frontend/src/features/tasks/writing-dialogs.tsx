import { useState } from "react";
import type { TaskDetail } from "../../../../src/contracts/tasks.ts";
import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import { FormDialog } from "../../shared/ui/dialog.tsx";

export interface BacklogDialogProps {
  cwd: string;
  onClose(): void;
}

const namesIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export function AddDialog({ cwd, onClose }: BacklogDialogProps) {
  return (
    <FormDialog
      title={t("tasks.add")}
      action={t("add")}
      fields={[
        { name: "prompt", label: t("task.prompt"), lines: 6 },
        { name: "after", label: t("task.after.field"), optional: true, folded: true },
        { name: "id", label: t("task.id"), optional: true, folded: true },
      ]}
      submit={({ prompt, after, id }) =>
        call("POST /api/tasks", { body: { cwd, prompt, after: namesIn(after), id: id.trim() || undefined } })
      }
      onClose={onClose}
    />
  );
}

/** Sends only the fields that were changed here. */
export function EditDialog({ cwd, task: latest, onClose }: BacklogDialogProps & { task: TaskDetail }) {
  const [task] = useState(latest);
  const earlier = task.after.join(", ");
  const checks = (task.settings.checks ?? []).join("\n");
  function save(values: { title: string; prompt?: string; after?: string; checks?: string }) {
    const { title, prompt = task.prompt, after = earlier, checks: typed = checks } = values;
    const changes = {
      title: title === task.title ? undefined : title,
      prompt: prompt === task.prompt ? undefined : prompt,
      after: after === earlier ? undefined : namesIn(after),
      settings: typed === checks ? undefined : { checks: typed.split("\n").filter((line) => line.trim()) },
    };
    return call("PATCH /api/tasks/{id}", { id: task.id, body: { cwd, ...changes } });
  }
  const beforeItBegins = [
    { name: "prompt" as const, label: t("task.prompt"), lines: 8, initial: task.prompt },
    { name: "after" as const, label: t("task.after.field"), optional: true, initial: earlier },
    // A command of several lines could not be told from several commands.
    ...(task.settings.checks?.some((check) => check.includes("\n"))
      ? []
      : [{ name: "checks" as const, label: t("task.checks.field"), lines: 2, optional: true, initial: checks }]),
  ];
  return (
    <FormDialog
      title={task.id}
      action={t("task.save")}
      fields={[
        { name: "title", label: t("task.title.field"), initial: task.title },
        ...(task.sessionId ? [] : beforeItBegins),
      ]}
      submit={save}
      onClose={onClose}
    />
  );
}

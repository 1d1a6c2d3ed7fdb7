import { useState } from "react";
import type { ProposedTasks } from "../../../../src/automation/api.ts";
import type { TaskReport } from "../../../../src/contracts/tasks.ts";
import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Toggle } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import type { BacklogDialogProps } from "./writing-dialogs.tsx";

const MAX_REASONS = 3;

function tellProposed({ url, branches, waiting, leftOut, items }: ProposedTasks): void {
  if (url)
    toast(branches.length > 1 ? t("tasks.proposed.many", { opened: branches.length }) : t("tasks.proposed", { url }));
  else if (branches.length > 0) toast(t("pr.onlyPushed", { branches: branches.join(", ") }));
  if (waiting.length > 0) toast(t("tasks.proposed.waiting", { tasks: waiting.join(", ") }));
  if (leftOut.length > MAX_REASONS) toast(t("tasks.proposed.leftOut", { tasks: leftOut.join(", "), reason: "" }));
  for (const { id, error } of items.filter((task) => leftOut.slice(0, MAX_REASONS).includes(task.id))) {
    toast(t("tasks.proposed.leftOut", { tasks: id, reason: error ? (said(error).split("\n")[0] ?? "") : "" }));
  }
}

export function ProposeDialog({ cwd, report: { base }, onClose }: BacklogDialogProps & { report: TaskReport }) {
  const [each, setEach] = useState(false);
  const [follow, setFollow] = useState(false);
  const [draft, setDraft] = useState(false);
  const propose = () =>
    call("POST /api/backlog/pull-request", { body: { cwd, each, follow, draft } }).then(tellProposed);
  return (
    <FormDialog title={t("tasks.propose")} action={t("tasks.propose")} submit={propose} onClose={onClose}>
      <p className="text-sm">{t("tasks.propose.hint", { base: base ?? "" })}</p>
      <Toggle label={t("tasks.propose.each")} checked={each} onChange={setEach} />
      <Toggle label={t("tasks.propose.draft")} checked={draft} onChange={setDraft} />
      <Toggle label={t("pr.follow.until")} checked={follow} onChange={setFollow} />
      {follow && <p className="text-xs text-muted">{t("pr.follow.hint")}</p>}
    </FormDialog>
  );
}

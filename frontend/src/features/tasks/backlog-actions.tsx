import { CheckCheckIcon, ListTreeIcon, PlayIcon, PlusIcon, SquareIcon } from "lucide-react";
import { useState } from "react";
import type { TaskReport } from "../../../../src/contracts/tasks.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { acceptTasks } from "./accepting.ts";
import { ImportDialog, IssuesDialog } from "./import-dialogs.tsx";
import { PlanDialog } from "./plan-dialogs.tsx";
import { ProposeDialog } from "./propose-dialog.tsx";
import { StartDialog } from "./start-dialog.tsx";
import { AddDialog, type BacklogDialogProps } from "./writing-dialogs.tsx";

type ReportDialogProps = BacklogDialogProps & { report: TaskReport };

function AcceptAllDialog({ cwd, report, onClose }: ReportDialogProps) {
  // Those that were staged when it opened, however many follow.
  const [staged] = useState(report.staged);
  const leftOut = new Set(staged.filter(({ isFlagged }) => isFlagged).map(({ id }) => id));
  for (const id of leftOut) for (const task of staged) if (task.after.includes(id)) leftOut.add(task.id);
  const ids = staged.map(({ id }) => id).filter((id) => !leftOut.has(id));
  return (
    <FormDialog
      title={t("tasks.acceptAll")}
      action={t("task.accept")}
      submit={async () => ids.length > 0 && acceptTasks(cwd, ids)}
      onClose={onClose}
    >
      <p className="text-sm">{t("tasks.acceptAll.question", { count: ids.length, base: report.base ?? "" })}</p>
      <p className="line-clamp-6 font-mono text-xs text-muted">{ids.join(", ")}</p>
      {leftOut.size > 0 && (
        <p className="text-sm text-warn">{t("tasks.acceptAll.leftOut", { tasks: [...leftOut].join(", ") })}</p>
      )}
    </FormDialog>
  );
}

const DIALOGS = {
  plan: PlanDialog,
  add: AddDialog,
  import: ImportDialog,
  issues: IssuesDialog,
  start: (props: ReportDialogProps) => <StartDialog {...props} onto={props.report.onto} />,
  accept: AcceptAllDialog,
  propose: ProposeDialog,
};

export function BacklogActions({ report }: { report: TaskReport }) {
  const { project: cwd, counts, isRunning } = report;
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const stop = useAction(() => call("POST /api/backlog/stop", { body: { cwd } }));
  const refresh = useAction(() => call("POST /api/backlog/pull-request/status", { body: { cwd } }));
  const unfollow = useAction(() => call("POST /api/pull-requests/unfollow", { body: { cwd } }));
  const pullRequests = report.staged.flatMap(({ pullRequest }) => pullRequest ?? []);
  const canStart = !isRunning && counts.todo + counts.blocked > 0;
  const others = [
    { label: t("tasks.import"), run: () => setOpen("import") },
    { label: t("tasks.import.issues"), run: () => setOpen("issues") },
    counts.staged > 0 && { label: t("tasks.propose"), run: () => setOpen("propose") },
    pullRequests.length > 0 && { label: t("tasks.pulls.refresh"), run: () => refresh.mutate() },
    pullRequests.some(({ isFollowed }) => isFollowed) && { label: t("pr.unfollow"), run: () => unfollow.mutate() },
  ];
  useCommands([
    { label: t("plan.title"), keys: "P", run: () => setOpen("plan") },
    { label: t("tasks.add"), keys: "C", run: () => setOpen("add") },
    canStart && { label: t("tasks.start.title"), keys: "S", run: () => setOpen("start") },
    ...others,
  ]);
  const Open = open && DIALOGS[open];
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Button icon={ListTreeIcon} onClick={() => setOpen("plan")}>
        {t("plan.make")}
      </Button>
      <Button icon={PlusIcon} onClick={() => setOpen("add")}>
        {t("tasks.add")}
      </Button>
      {counts.staged > 0 && (
        <Button icon={CheckCheckIcon} onClick={() => setOpen("accept")}>
          {t("tasks.acceptAll")}
        </Button>
      )}
      {canStart && (
        <Button look={counts.todo > 0 ? "accent" : "plain"} icon={PlayIcon} onClick={() => setOpen("start")}>
          {t("tasks.start")}
        </Button>
      )}
      {isRunning && (
        <Button icon={SquareIcon} busy={stop.isPending} onClick={() => stop.mutate()}>
          {t("stop")}
        </Button>
      )}
      <ActionMenu label={t("tasks.actions")} entries={others} />
      {Open && <Open cwd={cwd} report={report} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

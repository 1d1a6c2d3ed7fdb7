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
import { decide } from "./deciding.ts";
import { ImportDialog, IssuesDialog } from "./import-dialogs.tsx";
import { isDeciding } from "./order.ts";
import { PlanDialog } from "./plan-dialogs.tsx";
import { ProposeDialog } from "./propose-dialog.tsx";
import { StartDialog } from "./start-dialog.tsx";
import { AddDialog, type BacklogDialogProps } from "./writing-dialogs.tsx";

type ReportDialogProps = BacklogDialogProps & { report: TaskReport };

function AcceptAllDialog({ cwd, report, onClose }: ReportDialogProps) {
  // Those that were staged when it opened, however many follow.
  const [staged] = useState(report.staged.filter((task) => !isDeciding(task)));
  const leftOut = new Set(staged.filter(({ isFlagged }) => isFlagged).map(({ id }) => id));
  for (const id of leftOut) for (const task of staged) if (task.after.includes(id)) leftOut.add(task.id);
  const ids = staged.map(({ id }) => id).filter((id) => !leftOut.has(id));
  return (
    <FormDialog
      title={t("tasks.acceptAll")}
      action={t("task.accept")}
      submit={async () => ids.length > 0 && decide(cwd, { kind: "accept", tasks: ids })}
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
  start: StartDialog,
  accept: AcceptAllDialog,
  propose: ProposeDialog,
};

/** Beside an open task there is room only for a menu. */
export function BacklogActions({ report, isCompact }: { report: TaskReport; isCompact: boolean }) {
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
  const planning = { label: t("plan.make"), icon: ListTreeIcon, run: () => setOpen("plan") };
  const adding = { label: t("tasks.add"), icon: PlusIcon, run: () => setOpen("add") };
  const canAccept = report.staged.some((task) => !isDeciding(task));
  const accepting = canAccept && { label: t("tasks.acceptAll"), icon: CheckCheckIcon, run: () => setOpen("accept") };
  const starting = canStart && { label: t("tasks.start"), icon: PlayIcon, run: () => setOpen("start") };
  const stopping = isRunning && { label: t("stop"), icon: SquareIcon, run: () => stop.mutate() };
  const main = [planning, adding, accepting, starting, stopping].filter((action) => action !== false);
  useCommands([
    { ...planning, label: t("plan.title"), keys: "P" },
    { ...adding, keys: "C" },
    starting && { ...starting, label: t("tasks.start.title"), keys: "S" },
    accepting,
    stopping,
    ...others,
  ]);
  const Open = open && DIALOGS[open];
  return (
    <div className="flex flex-wrap items-center gap-2">
      {(isCompact ? [] : main).map((action) => (
        <Button
          key={action.label}
          look={action === starting && counts.todo > 0 && counts.waiting === 0 ? "accent" : "plain"}
          icon={action.icon}
          busy={action === stopping && stop.isPending}
          onClick={action.run}
        >
          {action.label}
        </Button>
      ))}
      <ActionMenu label={t("tasks.actions")} entries={isCompact ? [...main, ...others] : others} />
      {Open && <Open cwd={cwd} report={report} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

import { useNavigate } from "@tanstack/react-router";
import { ChevronRightIcon } from "lucide-react";
import { useState } from "react";
import type { Task, TaskDetail } from "../../../../src/contracts/tasks.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { type UiCommand, useCommands } from "../../shared/commands/table.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button, IconButton, Keys } from "../../shared/ui/controls.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { decide } from "./deciding.ts";
import { AcceptDialog, DropDialog, RedoDialog } from "./decision-dialogs.tsx";
import { isDeciding, openRelatives } from "./order.ts";
import type { TasksView } from "./use-tasks-view.ts";
import { EditDialog } from "./writing-dialogs.tsx";

const DIALOGS = { accept: AcceptDialog, redo: RedoDialog, drop: DropDialog, edit: EditDialog };
const NEEDS_CONSENT = ["confirmation_required", "sensitive_content"];

interface Question {
  dialog: keyof typeof DIALOGS;
  /** The backlog as it was when the service asked. */
  tasks?: readonly Task[];
}

interface Props {
  cwd: string;
  task: TaskDetail;
  tasks: readonly Task[];
  view: TasksView;
  /** Its diff is on the screen, or cannot be shown. Nothing is accepted before that. */
  shown: { digest: string | undefined } | undefined;
}

/** Each decision takes one key, and asks only when it would reach further than what is on the screen. */
function useDecisions({ cwd, task, tasks, view, shown }: Props, ask: (question: Question) => void) {
  const { id, status } = task;

  async function through(ids: string[], act: () => Promise<unknown>): Promise<void> {
    const moveOn = view.leaving(ids);
    await act();
    moveOn();
  }

  const accept = useAction(async () => {
    // Only the service knows whether all of it has been seen by now, and what was decided about those before it.
    await through([id], () => decide(cwd, { kind: "accept", tasks: [id], expect: shown?.digest })).catch(
      async (error) => {
        if (!NEEDS_CONSENT.includes(error.code)) throw error;
        ask({ dialog: "accept", tasks: (await call("GET /api/tasks", { query: { cwd } })).items });
      },
    );
  });
  const drop = useAction(async () => {
    // A redo brings these back as they were, and would set any other to work.
    const canUndo = status === "staged" || status === "held";
    if (!canUndo || openRelatives(tasks, id, "later").length > 0) return ask({ dialog: "drop" });
    await through([id], () => decide(cwd, { kind: "drop", tasks: [id] }));
    toast(t("task.drop.done", { task: id }), () => call("POST /api/tasks/{id}/redo", { id, body: { cwd } }));
  });
  const approve = useAction(() => through([id], () => call("POST /api/tasks/{id}/approve", { id, body: { cwd } })));
  return { through, accept, drop, approve, isBusy: accept.isPending || drop.isPending || approve.isPending };
}

export function TaskActions(props: Props) {
  const { cwd, task, tasks, view, shown } = props;
  const { status, sessionId, waitsFor, blockedBy, work } = task;
  const navigate = useNavigate();
  const [open, setOpen] = useState<Question>();
  const { through, accept, drop, approve, isBusy } = useDecisions(props, setOpen);
  const isOpen = !isDeciding(task) && status !== "accepted";
  const hasEnded = isOpen && ["staged", "held", "failed", "blocked", "dropped"].includes(status) && !blockedBy;
  const canAccept = isOpen && (status === "staged" || (status === "held" && work?.size.files !== 0));

  const acceptLabel = t(status === "held" ? "task.acceptAnyway" : "task.accept");
  const decisions: (UiCommand | false)[] = [
    canAccept && { label: acceptLabel, keys: "Y", run: () => shown && !isBusy && accept.mutate() },
    waitsFor?.kind === "proposal" && { label: t("task.approve"), keys: "Y", run: () => isBusy || approve.mutate() },
    hasEnded && { label: t("task.redo"), keys: "F", run: () => setOpen({ dialog: "redo" }) },
    isOpen && status !== "dropped" && { label: t("task.drop"), keys: "X", run: () => isBusy || drop.mutate() },
  ];
  const canEdit = sessionId ? hasEnded : isOpen && status !== "running";
  const others: (UiCommand | false)[] = [
    canEdit && { label: t("task.edit"), keys: "E", run: () => setOpen({ dialog: "edit" }) },
    sessionId !== null && {
      label: t("task.session"),
      keys: "O",
      run: () => void navigate({ to: "/sessions/$id", params: { id: sessionId } }),
    },
  ];
  useCommands([...decisions, ...others]);
  const advised = status === "held" || !canAccept ? "F" : "Y";
  const Open = open && DIALOGS[open.dialog];
  return (
    <div className="flex items-center gap-2 px-3 py-2 max-md:order-last max-md:gap-1.5 max-md:border-t max-md:px-2 md:border-b md:pt-0">
      {decisions
        .filter((command) => command !== false)
        .map(({ label, keys = "", run }) => (
          <Button
            key={keys}
            look={keys === (waitsFor ? "Y" : advised) ? "accent" : "plain"}
            className="max-md:h-11! max-md:min-w-0 max-md:shrink! max-md:grow max-md:px-1.5 max-md:whitespace-normal!"
            disabled={keys === "Y" && canAccept && !shown}
            aria-keyshortcuts={keys}
            onClick={run}
          >
            {label}
            <span aria-hidden className="opacity-80 max-md:hidden [&_kbd]:border-current/30 [&_kbd]:text-inherit">
              <Keys keys={keys} />
            </span>
          </Button>
        ))}
      <ActionMenu label={t("task.actions")} entries={others} />
      <p className="ml-auto flex items-center gap-1 text-xs whitespace-nowrap text-muted @max-2xl:hidden">
        <Keys keys="L" /> {t("diff.next.short")} <span className="w-2" /> <Keys keys="M" /> {t("comment.short")}
      </p>
      <IconButton
        label={t("tasks.next")}
        icon={ChevronRightIcon}
        className="ml-auto md:hidden"
        onClick={() => view.move(1)}
      />
      {Open && (
        <Open
          {...{ cwd, task, through }}
          tasks={open.tasks ?? tasks}
          digest={shown?.digest}
          onClose={() => setOpen(undefined)}
        />
      )}
    </div>
  );
}

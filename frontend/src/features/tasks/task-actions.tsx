import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { atLevel } from "../../../../src/contracts/finding-words.ts";
import type { TaskDetail } from "../../../../src/contracts/tasks.ts";
import { Findings } from "../../entities/run/findings.tsx";
import { commentsOf, withComments } from "../../entities/session/review.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { type UiCommand, useCommands } from "../../shared/commands/table.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { Button, type Choice, Keys } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { acceptTasks } from "./accepting.ts";
import { type BacklogDialogProps, EditDialog } from "./writing-dialogs.tsx";

type TaskDialogProps = BacklogDialogProps & { task: TaskDetail };

function RedoDialog({ cwd, task: { id, sessionId }, onClose }: TaskDialogProps) {
  const store = commentsOf(sessionId ?? "");
  const comments = useStore(store);
  async function redo(text: string): Promise<void> {
    const message = withComments(text.trim(), comments) || undefined;
    await call("POST /api/tasks/{id}/redo", { id, body: { cwd, message } });
    store.set([]);
  }
  return (
    <FormDialog
      title={t("task.redo.title", { task: id })}
      action={t("task.redo")}
      fields={[{ name: "message", label: t("task.redo.message"), lines: 5, optional: true }]}
      submit={({ message }) => redo(message)}
      onClose={onClose}
    >
      {comments.length > 0 && <p className="text-sm">{t("task.redo.comments", { count: comments.length })}</p>}
    </FormDialog>
  );
}

export function DropDialog({ cwd, task: { id }, onClose }: TaskDialogProps) {
  return (
    <FormDialog
      title={t("task.drop.title", { task: id })}
      action={t("task.drop")}
      submit={() => call("POST /api/tasks/{id}/drop", { id, body: { cwd } })}
      onClose={onClose}
    >
      <p className="text-sm">{t("task.drop.hint")}</p>
    </FormDialog>
  );
}

function AcceptDialog({ cwd, task: { id, findings }, onClose }: TaskDialogProps) {
  const choices: Choice<string>[] = [
    ["", t("task.acceptAnyway.refuse")],
    ["allow", t("task.acceptAnyway.allow")],
  ];
  const hasSecret = findings.some(({ kind }) => kind === "secret");
  return (
    <FormDialog
      title={t("task.acceptAnyway.title", { task: id })}
      action={t("task.acceptAnyway")}
      fields={hasSecret ? [{ name: "secret", label: t("task.acceptAnyway.secret"), choices }] : []}
      submit={({ secret }) => acceptTasks(cwd, [id], { confirmed: true, allowSecrets: secret === "allow" })}
      onClose={onClose}
    >
      <Findings findings={atLevel(findings, "hold", "look")} />
    </FormDialog>
  );
}

const DIALOGS = { accept: AcceptDialog, redo: RedoDialog, drop: DropDialog, edit: EditDialog };

/** `isShown` says that its diff is on the screen. Nothing is accepted before that. */
export function TaskActions({ cwd, task, isShown }: { cwd: string; task: TaskDetail; isShown: boolean }) {
  const { id, status, sessionId, waitsFor, blockedBy, isFlagged } = task;
  const navigate = useNavigate();
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const accept = useAction(() => acceptTasks(cwd, [id]));
  const approve = useAction(() => call("POST /api/tasks/{id}/approve", { id, body: { cwd } }));
  const hasEnded = ["staged", "held", "failed", "blocked", "dropped"].includes(status) && !blockedBy;
  const isBusy = accept.isPending || approve.isPending;

  const main =
    (isFlagged && { label: t("task.acceptAnyway"), run: () => isShown && setOpen("accept") }) ||
    (status === "staged" && { label: t("task.accept"), run: () => isShown && !isBusy && accept.mutate() }) ||
    (waitsFor?.kind === "proposal" && { label: t("task.approve"), run: () => isBusy || approve.mutate() });
  const offered: (UiCommand | false)[] = [
    main && { ...main, keys: "Y" },
    hasEnded && { label: t("task.redo"), keys: "F", run: () => setOpen("redo") },
    (sessionId ? hasEnded : status !== "running" && status !== "accepted") && {
      label: t("task.edit"),
      keys: "E",
      run: () => setOpen("edit"),
    },
    status !== "accepted" && status !== "dropped" && { label: t("task.drop"), keys: "X", run: () => setOpen("drop") },
    sessionId !== null && {
      label: t("task.session"),
      keys: "O",
      run: () => void navigate({ to: "/sessions/$id", params: { id: sessionId } }),
    },
  ];
  useCommands(offered);
  const Open = open && DIALOGS[open];
  return (
    <div className="flex flex-wrap gap-2">
      {offered
        .filter((command) => command !== false)
        .map(({ label, keys = "", run }) => (
          <Button
            key={keys}
            look={keys === "Y" ? "accent" : "plain"}
            busy={keys === "Y" && isBusy}
            aria-keyshortcuts={keys}
            onClick={run}
          >
            {label}
            <span aria-hidden className="opacity-80 max-md:hidden [&_kbd]:border-current/30 [&_kbd]:text-inherit">
              <Keys keys={keys} />
            </span>
          </Button>
        ))}
      {Open && <Open cwd={cwd} task={task} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

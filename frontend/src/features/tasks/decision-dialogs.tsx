import { useState } from "react";
import { hasWords } from "../../../../src/contracts/comment-words.ts";
import { atLevel } from "../../../../src/contracts/finding-words.ts";
import type { Task } from "../../../../src/contracts/tasks.ts";
import { FindingLines, Findings } from "../../entities/run/findings.tsx";
import { sendWithComments, useComments } from "../../entities/session/comments.ts";
import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import type { Choice } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { Item, List } from "../../shared/ui/layout.tsx";
import { decide } from "./deciding.ts";
import { openRelatives } from "./order.ts";
import { factsOf } from "./task-facts.tsx";
import type { BacklogDialogProps } from "./writing-dialogs.tsx";

const MAX_LISTED = 30;

interface Props extends BacklogDialogProps {
  task: Task;
  tasks: readonly Task[];
  /** Of the diff on screen. */
  digest?: string | undefined;
  /** Carries out a decision about these tasks, and moves on. */
  through?(ids: string[], act: () => Promise<unknown>): Promise<unknown>;
}

const directly: NonNullable<Props["through"]> = (_, act) => act();

/** The other tasks that a decision reaches. */
function Reached({ heading, tasks }: { heading: string; tasks: Task[] }) {
  if (tasks.length === 0) return null;
  return (
    <>
      <p className="text-sm text-warn">{heading}</p>
      <List>
        {tasks.slice(0, MAX_LISTED).map((task) => (
          <Item key={task.id} title={task.title} detail={<FindingLines findings={task.findings} />}>
            <span className="text-xs text-muted">{factsOf(task)?.size}</span>
          </Item>
        ))}
        {tasks.length > MAX_LISTED && <Item title={t("warning.more", { more: tasks.length - MAX_LISTED })} />}
      </List>
    </>
  );
}

export function RedoDialog({ cwd, task: { id, sessionId }, through = directly, onClose }: Props) {
  const comments = useComments(sessionId).filter(hasWords);
  const redo = (text: string) => call("POST /api/tasks/{id}/redo", { id, body: { cwd, message: text || undefined } });
  return (
    <FormDialog
      title={t("task.redo.title", { task: id })}
      action={t("task.redo")}
      fields={[{ name: "message", label: t("task.redo.message"), lines: 5, optional: true }]}
      submit={({ message }) => through([id], () => sendWithComments(sessionId, message.trim(), comments, redo))}
      onClose={onClose}
    >
      {comments.length > 0 && <p className="text-sm">{t("task.redo.comments", { count: comments.length })}</p>}
    </FormDialog>
  );
}

export function DropDialog({ cwd, task: { id }, tasks, through = directly, onClose }: Props) {
  return (
    <FormDialog
      title={t("task.drop.title", { task: id })}
      action={t("task.drop")}
      submit={() => through([id], () => decide(cwd, { kind: "drop", tasks: [id] }))}
      onClose={onClose}
    >
      <p className="text-sm">{t("task.drop.hint")}</p>
      <Reached heading={t("task.drop.blocks")} tasks={openRelatives(tasks, id, "later")} />
    </FormDialog>
  );
}

/** It accepts what it showed when it opened. */
export function AcceptDialog({ cwd, through = directly, onClose, ...latest }: Props) {
  const [{ task, tasks, digest }] = useState(latest);
  const earlier = openRelatives(tasks, task.id, "earlier");
  const all = [...earlier, task];
  const ids = all.map(({ id }) => id);
  const grave = atLevel(task.findings, "hold", "look");
  const choices: Choice<string>[] = [
    ["", t("task.acceptAnyway.refuse")],
    ["allow", t("task.acceptAnyway.allow")],
  ];
  const hasSecret = all.some(({ findings }) => findings.some(({ kind }) => kind === "secret"));
  const accept = (allowSecrets: boolean) =>
    decide(cwd, { kind: "accept", tasks: ids, expect: digest, confirmed: true, allowSecrets });
  return (
    <FormDialog
      title={t(grave.length > 0 ? "task.acceptAnyway.title" : "task.accept.title", { task: task.id })}
      action={earlier.length > 0 ? t("task.accept.all", { count: all.length }) : t("task.acceptAnyway")}
      fields={hasSecret ? [{ name: "secret", label: t("task.acceptAnyway.secret"), choices }] : []}
      submit={({ secret }) => through(ids, () => accept(secret === "allow"))}
      onClose={onClose}
    >
      <Findings findings={grave} />
      <Reached heading={t("task.accept.earlier")} tasks={earlier} />
    </FormDialog>
  );
}

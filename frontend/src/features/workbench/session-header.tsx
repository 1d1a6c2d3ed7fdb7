import { useNavigate } from "@tanstack/react-router";
import {
  ArchiveIcon,
  ArrowRightLeftIcon,
  DownloadIcon,
  GitForkIcon,
  GitMergeIcon,
  PencilIcon,
  PinIcon,
  SquareArrowOutUpRightIcon,
  Trash2Icon,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SessionDetail } from "../../../../src/sessions/api.ts";
import type { RouteInput } from "../../../../src/ui/api.ts";
import { useProjectName } from "../../entities/project/names.ts";
import { reasonOf } from "../../entities/session/actions.ts";
import { titleOf } from "../../entities/session/title.ts";
import { call, urlOf } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { type UiCommand, useCommands } from "../../shared/commands/table.ts";
import { download } from "../../shared/lib/download.ts";
import { t } from "../../shared/lib/preferences.ts";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { Bar } from "../../shared/ui/layout.tsx";
import { ActionMenu, type MenuEntry } from "../../shared/ui/menu.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { NextStep } from "./next-step.tsx";
import { SuccessorDialog } from "./successor-dialog.tsx";

export function SessionHeader({ session, children }: { session: SessionDetail; children: ReactNode }) {
  const { id, pinned, archived } = session;
  const title = titleOf(session);
  const navigate = useNavigate();
  const nameOf = useProjectName();
  const [dialog, setDialog] = useState<"rename" | "delete" | "handoff" | "resolve">();
  const patch = (body: RouteInput<"PATCH /api/sessions/{id}">["body"]) =>
    call("PATCH /api/sessions/{id}", { id, body });
  const pin = useAction(() => patch({ pinned: !pinned }));
  const archive = useAction(async () => {
    await patch({ archived: !archived });
    if (!archived) toast(t("session.archived"), () => patch({ archived: false }));
  });
  const fork = useAction(async () => {
    const copy = await call("POST /api/sessions/{id}/fork", { id, body: {} });
    await navigate({ to: "/sessions/$id", params: { id: copy.id } });
  });
  const edit = useAction(() => call("POST /api/sessions/{id}/editor", { id, body: {} }));
  const update = useAction(() =>
    call("POST /api/sessions/{id}/update", { id, body: {} }).then(
      ({ updated }) => updated || toast(t("update.current")),
      (error) => (error.code === "merge_conflict" ? setDialog("resolve") : Promise.reject(error)),
    ),
  );
  const entries: (MenuEntry & UiCommand)[] = [
    { label: t("session.rename"), icon: PencilIcon, run: () => setDialog("rename") },
    { label: t(pinned ? "session.unpin" : "session.pin"), icon: PinIcon, keys: "P", run: () => pin.mutate() },
    { label: t("editor"), icon: SquareArrowOutUpRightIcon, keys: "O", run: () => edit.mutate() },
    {
      label: t("update"),
      icon: GitMergeIcon,
      unavailable: reasonOf(session.actions.update),
      run: () => update.mutate(),
    },
    { label: t("handoff"), icon: ArrowRightLeftIcon, run: () => setDialog("handoff") },
    { label: t("session.fork"), icon: GitForkIcon, run: () => fork.mutate() },
    {
      label: t("session.export"),
      icon: DownloadIcon,
      run: () => download(urlOf("GET /api/sessions/{id}/export", { id, query: { format: "markdown" } }), `${title}.md`),
    },
    {
      label: t(archived ? "session.unarchive" : "session.archive"),
      icon: ArchiveIcon,
      keys: "E",
      run: () => archive.mutate(),
    },
    { label: t("session.delete"), icon: Trash2Icon, run: () => setDialog("delete") },
  ];
  useCommands(entries.filter(({ unavailable }) => !unavailable));
  const close = (): void => setDialog(undefined);

  return (
    <Bar className="max-sm:flex-wrap max-sm:py-1">
      <span className="shrink-0 pl-1 text-sm text-muted max-lg:hidden">{nameOf(session.project)} /</span>
      <h1 className="truncate font-semibold max-sm:order-last max-sm:basis-full max-sm:p-1">{title}</h1>
      <ActionMenu label={t("session.actions")} entries={entries} />
      <div className="flex flex-1 justify-end max-sm:min-w-0 max-sm:basis-0">
        <NextStep session={session} />
      </div>
      {children}
      {dialog === "rename" && (
        <FormDialog
          title={t("session.rename")}
          action={t("save")}
          fields={[{ name: "title", label: t("name"), initial: title }]}
          submit={patch}
          onClose={close}
        />
      )}
      {dialog === "handoff" && <SuccessorDialog kind="handoff" id={id} onClose={close} />}
      {dialog === "resolve" && (
        <FormDialog
          title={t("update")}
          action={t("update.resolve")}
          submit={() => call("POST /api/sessions/{id}/update", { id, body: { resolve: true } })}
          onClose={close}
        >
          <p className="text-sm text-muted">{t("update.conflict")}</p>
        </FormDialog>
      )}
      {dialog === "delete" && (
        <FormDialog
          title={t("session.delete")}
          action={t("delete")}
          submit={() => call("DELETE /api/sessions/{id}", { id }).then(() => navigate({ to: "/" }))}
          onClose={close}
        >
          <p className="text-sm text-muted">{t("session.delete.warning", { title })}</p>
        </FormDialog>
      )}
    </Bar>
  );
}

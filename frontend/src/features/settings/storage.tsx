import { ArchiveIcon, DownloadIcon, ShieldCheckIcon, Trash2Icon } from "lucide-react";
import { useState } from "react";
import type { CleanUp } from "../../../../src/contracts/clean-up.ts";
import { call, urlOf } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { download } from "../../shared/lib/download.ts";
import { formatBytes, formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { AskButton } from "../../shared/ui/ask-button.tsx";
import { Button, Picker } from "../../shared/ui/controls.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Facts, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded, Problem } from "../../shared/ui/states.tsx";
import { showFailure, toast } from "../../shared/ui/toasts.tsx";

async function verifyBackup(body: { file: string }): Promise<void> {
  const { sessions } = await call("POST /api/backups/verify", { body });
  toast(t("backup.whole", { count: sessions }));
}

function Backups() {
  const create = useAction(() => call("POST /api/backups", { body: {} }), {
    refreshes: ["GET /api/storage", "GET /api/backups"],
  });
  const query = useApi("GET /api/backups");
  const verifying = useAction(verifyBackup);
  return (
    <Section
      title={t("backups")}
      hint={t("backups.hint")}
      actions={
        <>
          <FormButton
            icon={ShieldCheckIcon}
            title={t("backup.verify")}
            action={t("verify")}
            fields={[{ name: "file", label: t("backup.file") }]}
            submit={verifyBackup}
          />
          <Button icon={ArchiveIcon} busy={create.isPending} onClick={() => create.mutate()}>
            {t("backup.create")}
          </Button>
        </>
      }
    >
      {create.data?.warningMessages?.map((warning) => (
        <Problem key={warning.message} error={warning} />
      ))}
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("backups.none")}>
            {items.map(({ file, bytes, createdAt }) => (
              <Item key={file} title={`${formatTime(createdAt)} · ${formatBytes(bytes)}`} detail={file}>
                <Button look="quiet" disabled={verifying.isPending} onClick={() => verifying.mutate({ file })}>
                  {t("verify")}
                </Button>
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

function Offered({ preview }: { preview: CleanUp }) {
  const rows = [
    ...preview.items.map(({ sessionId: id, title, updatedAt, worktreeBytes, logBytes }) => ({
      id,
      title,
      detail: formatTime(updatedAt),
      bytes: worktreeBytes + logBytes,
    })),
    ...preview.others.map(({ id, name, kind, bytes }) => ({ id, title: name, detail: t(`clean.kind.${kind}`), bytes })),
  ];
  return (
    <>
      <List empty={t("clean.none")}>
        {rows.map(({ id, title, detail, bytes }) => (
          <Item key={id} title={title} detail={detail}>
            <span className="text-muted tabular-nums">{formatBytes(bytes)}</span>
          </Item>
        ))}
      </List>
      {preview.leftAlone.map(({ reason, names }) => (
        <p key={reason} className="line-clamp-2 text-xs text-muted wrap-anywhere">
          {t(`clean.left.${reason}`)}: {names.join(", ")}
        </p>
      ))}
    </>
  );
}

function OldWorktrees() {
  const [days, setDays] = useState("14");
  const body = { olderThanDays: Number(days) };
  const preview = useApi("POST /api/clean-up", { body }, { keep: true });
  const confirm = preview.data?.ids ?? [];
  const tasks = preview.data?.others.filter(({ kind }) => kind === "task").length ?? 0;
  const sessions = preview.data?.items.length ?? 0;
  const warnings = [
    sessions > 0 && t("clean.warning", { count: sessions }),
    tasks > 0 && t("clean.warning.tasks", { count: tasks }),
  ].filter(Boolean);
  async function clean(): Promise<void> {
    const { bytes, items, others } = await call("POST /api/clean-up", { body: { ...body, confirm } });
    toast(t("clean.done", { size: formatBytes(bytes) }));
    const failures = [
      ...items.map((item) => item.problem ?? item.teardownFailure),
      ...others.map(({ problem }) => problem),
    ];
    for (const failure of failures) if (failure) showFailure(failure);
  }
  return (
    <Section
      title={t("clean")}
      hint={t("clean.hint")}
      actions={
        <>
          <Picker
            label={t("clean.idle")}
            value={days}
            choices={[0, 3, 14, 60].map((count) => [String(count), `${t("clean.idle")} ${t("days", { count })}`])}
            onChange={setDays}
          />
          <AskButton
            icon={Trash2Icon}
            label={t("clean.free", { size: formatBytes(preview.data?.bytes ?? 0) })}
            subject={t("clean")}
            warning={warnings.join(" ") || t("clean.hint")}
            disabled={confirm.length === 0 || preview.isPlaceholderData}
            act={clean}
            refreshes={["POST /api/clean-up", "GET /api/storage"]}
          />
        </>
      }
    >
      <Loaded query={preview}>{(data) => <Offered preview={data} />}</Loaded>
    </Section>
  );
}

export function StorageSettings() {
  return (
    <>
      <Loaded query={useApi("GET /api/storage")}>
        {({ folder, bytes, damaged }) => (
          <div className="card space-y-3 p-3">
            <Facts
              facts={[
                [t("project.path"), folder],
                [t("sessions"), formatBytes(bytes.sessions)],
                [t("storage.worktrees"), formatBytes(bytes.worktrees)],
                [t("storage.downloads"), formatBytes(bytes.downloads)],
                [t("storage.total"), formatBytes(bytes.total)],
              ]}
            />
            {damaged.length > 0 && (
              <Problem error={{ code: "damaged", message: damaged.join("\n"), remedy: t("storage.damaged") }} />
            )}
          </div>
        )}
      </Loaded>
      <Backups />
      <OldWorktrees />
      <List>
        <Item title={t("support")} detail={t("support.hint")}>
          <Button icon={DownloadIcon} onClick={() => download(urlOf("GET /api/support"), "gigaloom-support.json")}>
            {t("download")}
          </Button>
        </Item>
      </List>
    </>
  );
}

import { EyeIcon } from "lucide-react";
import type { Imported } from "../../../../src/contracts/tasks.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { Item, List } from "../../shared/ui/layout.tsx";
import { Problem } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import type { BacklogDialogProps } from "./writing-dialogs.tsx";

const MAX_PREVIEWED = 100;

function leftOutOf({ leftOutMessages }: Imported): string {
  return leftOutMessages.length > 0 ? t("tasks.leftOut", { parts: leftOutMessages.map(said).join(" ") }) : "";
}

function tellImported(imported: Imported): void {
  const counts = t("tasks.imported", { added: imported.items.length, known: imported.known.length });
  toast([counts, ...imported.account.map(said), leftOutOf(imported)].join(" ").trim());
}

function Reading({ imported }: { imported: Imported }) {
  const { items, known, account } = imported;
  return (
    <>
      <p className="text-sm">
        {t("tasks.import.wouldAdd", { added: items.length, known: known.length })} {account.map(said).join(" ")}
      </p>
      <p className="text-sm text-warn">{leftOutOf(imported)}</p>
      <List>
        {items.slice(0, MAX_PREVIEWED).map(({ id, title, after }) => (
          <Item key={id} title={title} detail={after.length > 0 && t("tasks.after", { tasks: after.join(", ") })} />
        ))}
      </List>
    </>
  );
}

/** Stands inside the form, and reads what that holds now. */
function Preview({ cwd }: { cwd: string }) {
  const reading = useAction(
    (form: FormData) => {
      const source = { name: `${form.get("name")}`, text: `${form.get("text")}` };
      return call("POST /api/backlog/import", { body: { cwd, source, dryRun: true } });
    },
    { inline: true },
  );
  return (
    <div className="space-y-2">
      <Button
        icon={EyeIcon}
        busy={reading.isPending}
        onClick={({ currentTarget }) => reading.mutate(new FormData(currentTarget.form ?? undefined))}
      >
        {t("tasks.import.preview")}
      </Button>
      <Problem error={reading.error} />
      {reading.data && <Reading imported={reading.data} />}
    </div>
  );
}

export function ImportDialog({ cwd, onClose }: BacklogDialogProps) {
  const formats = [
    ["list.md", t("tasks.import.checklist")],
    ["list.yaml", "YAML"],
  ] as const;
  return (
    <FormDialog
      title={t("tasks.import")}
      action={t("add")}
      fields={[
        { name: "text", label: t("tasks.import.text"), lines: 12, placeholder: "- [ ] …" },
        { name: "name", label: t("tasks.import.format"), choices: formats },
      ]}
      submit={(source) => call("POST /api/backlog/import", { body: { cwd, source } }).then(tellImported)}
      after={<Preview cwd={cwd} />}
      onClose={onClose}
    />
  );
}

export function IssuesDialog({ cwd, onClose }: BacklogDialogProps) {
  async function importIssues(label: string): Promise<void> {
    const source = { labels: label ? [label] : [] };
    tellImported(await call("POST /api/backlog/import", { body: { cwd, source } }));
  }
  return (
    <FormDialog
      title={t("tasks.import.issues")}
      action={t("add")}
      fields={[{ name: "label", label: t("tasks.import.label"), optional: true }]}
      submit={({ label }) => importIssues(label.trim())}
      onClose={onClose}
    />
  );
}

import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import { FormDialog, type FormField } from "../../shared/ui/dialog.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

const KINDS = ["agents", "workflows", "evals"] as const;

export function PromoteDialog({ id, onClose }: { id: string; onClose(): void }) {
  async function submit({ kind, name }: Record<"kind" | "name", string>): Promise<void> {
    toast(
      (
        await call("POST /api/runs/{id}/promote", {
          id,
          body: { name, kind: KINDS.find((known) => known === kind) ?? "agents" },
        })
      ).path,
    );
  }
  const fields: FormField<"kind" | "name">[] = [
    { name: "kind", label: t("automation"), choices: KINDS.map((kind) => [kind, t(kind)]) },
    { name: "name", label: t("name") },
  ];
  return (
    <FormDialog
      title={t("promote")}
      action={t("save")}
      fields={fields}
      submit={submit}
      refreshes={["GET /api/definitions/{id}"]}
      onClose={onClose}
    />
  );
}

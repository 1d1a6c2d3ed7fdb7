import { type ReactNode, useState } from "react";
import type { Warning } from "../../../../src/contracts/warnings.ts";
import { Warnings } from "../../entities/session/warnings.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

/** Rewinds to a run at once, with Undo. It asks first only when that would take back a person's own edits. */
export function useRewind(id: string): { start(before: boolean): void; question: ReactNode } {
  const [asking, setAsking] = useState<{ before: boolean; warnings: Warning[] }>();

  async function rewind(before: boolean): Promise<void> {
    const { runIds, undoId } = await call("POST /api/sessions/{id}/rewind", { id, body: { before } });
    const undo = () => call("DELETE /api/sessions/{id}/rewind", { id, query: { undoId } });
    toast(t("rewind.done", { count: runIds.length }), undo);
  }

  const action = useAction(async (before: boolean) => {
    const { warnings } = await call("POST /api/sessions/{id}/rewind", { id, body: { before, dryRun: true } });
    if (warnings.length > 0) setAsking({ before, warnings });
    else await rewind(before);
  });

  const question = asking && (
    <FormDialog
      title={t("rewind.ask")}
      action={t("rewind.anyway")}
      submit={() => rewind(asking.before)}
      onClose={() => setAsking(undefined)}
    >
      <Warnings warnings={asking.warnings} />
    </FormDialog>
  );
  return { start: action.mutate, question };
}

import { type ReactNode, useState } from "react";
import type { Diff } from "../../../../src/review/api.ts";
import { Findings } from "../../entities/run/findings.tsx";
import { marksSent } from "../../entities/session/marks.ts";
import { Warnings } from "../../entities/session/warnings.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

interface Applying {
  start(): void;
  isPending: boolean;
  /** The question about files that were not on the screen, while it is open. */
  question: ReactNode;
}

const unseenIn = ({ files }: Diff): string[] =>
  files.flatMap(({ path, review }) => (review === "reviewed" ? [] : path));

/** `digest` is of the diff on screen, which may be one turn's and so show only some of what would land. */
export function useApply(id: string, digest: string | undefined): Applying {
  const [asking, setAsking] = useState<Diff>();

  async function apply(expect: string | undefined): Promise<void> {
    const { files, undoId, warnings } = await call("POST /api/sessions/{id}/apply", { id, body: { expect } });
    if (!undoId) {
      const isLeftOut = warnings.some(({ code }) => code === "submodule_moved");
      return toast(t(isLeftOut ? "warning.submodule_moved" : "next.nothing"));
    }
    const undo = () => call("DELETE /api/sessions/{id}/apply", { id, query: { undoId } });
    toast(t("note.applied", { count: files.length }), undo);
  }

  const action = useAction(
    async () => {
      await marksSent();
      const pending = await call("GET /api/sessions/{id}/diff", { id, query: { patches: "false" } });
      if (pending.digest === digest && unseenIn(pending).length > 0) setAsking(pending);
      else await apply(digest);
    },
    { refreshes: ["GET /api/sessions/{id}/diff"] },
  );

  const names = asking ? unseenIn(asking) : [];
  const unseen = { code: "not_reviewed" as const, message: "", names, count: names.length };
  const question = asking && (
    <FormDialog
      title={t("apply.unseen")}
      action={t("apply.all", { count: asking.files.length })}
      submit={() => apply(asking.digest)}
      refreshes={["GET /api/sessions/{id}/diff"]}
      onClose={() => setAsking(undefined)}
    >
      <Findings findings={asking.findings} />
      <Warnings warnings={[unseen, ...asking.warnings]} />
    </FormDialog>
  );
  return { start: () => action.mutate(), isPending: action.isPending, question };
}

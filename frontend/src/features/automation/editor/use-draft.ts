import type { ProjectFile } from "../../../../../src/automation/api.ts";
import { call } from "../../../shared/api/client.ts";
import { queryClient, refreshAll, useAction } from "../../../shared/api/queries.ts";
import { t } from "../../../shared/lib/preferences.ts";
import { savedStore, useStore } from "../../../shared/lib/store.ts";
import { toast } from "../../../shared/ui/toasts.tsx";

/** Unsaved text, with the version of the file that it began from. It survives a reload. */
type Draft = Pick<ProjectFile, "text" | "digest"> | null;

export function useDraft(cwd: string, file: ProjectFile) {
  const { path } = file;
  const store = savedStore<Draft>(`file.${cwd}/${path}`, null);
  const draft = useStore(store);
  const { text, digest } = draft ?? file;

  const save = useAction(
    async (expect: string | null) => {
      const saved = await call("PUT /api/project/file", { body: { cwd, path, text, expect } });
      const queryKey = ["GET /api/project/file", { query: { cwd, path } }];
      await queryClient.cancelQueries({ queryKey });
      queryClient.setQueryData(queryKey, saved);
      // What was typed while the request was on its way stays.
      const typed = store.get()?.text ?? text;
      store.set(typed === text ? null : { text: typed, digest: saved.digest });
      toast(t("file.saved", { path }));
      refreshAll();
    },
    { inline: true, refreshes: ["GET /api/project/file"] },
  );

  return {
    text,
    isUnsaved: draft !== null || file.digest === null,
    /** The file has changed on disk since the edit began. */
    isOvertaken: digest !== file.digest && !save.isPending,
    save,
    saveAsBegun: () => save.mutate(digest),
    edit: (typed: string): void => store.set(typed === file.text ? null : { text: typed, digest }),
    revert(): void {
      store.set(null);
      save.reset();
      toast(t("file.reverted"), async () => store.set(draft));
    },
    canRevert: draft !== null,
  };
}

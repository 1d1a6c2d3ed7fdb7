import { FolderGit2Icon, FolderIcon, FolderOpenIcon } from "lucide-react";
import { useState } from "react";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { chosenProject, t } from "../../shared/lib/preferences.ts";
import { Button, type Choice, Picker } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { useUnsent } from "../../shared/ui/unsent.ts";
import { nameAmong, useProjects } from "./names.ts";

const OTHER = "\0other";

/** The project that pages without a session are about: the last one chosen, else the first known. */
export function useProject(): string {
  return useProjects()[0] ?? "";
}

export const chooseProject = chosenProject.set;

function FolderDialog({ start, onClose }: { start: string; onClose(): void }) {
  const unsent = useUnsent("folder");
  const [path, setPath] = useState(unsent.restored?.path ?? (start || "~"));
  const listing = useApi("GET /api/folders", { query: { path } }, { keep: true });
  const { parent, folders = [] } = listing.data ?? {};
  const entries = [...(parent ? [{ name: "..", path: parent, isRepository: false }] : []), ...folders];
  const choose = async (): Promise<void> => {
    const folder = await call("GET /api/folders", { query: { path } });
    chooseProject((await call("GET /api/project", { query: { cwd: folder.path } })).root);
    unsent.forget();
  };
  return (
    <FormDialog title={t("project.choose")} action={t("project.use")} submit={choose} onClose={onClose}>
      <input
        className="field font-mono"
        aria-label={t("project.path")}
        value={path}
        onChange={({ target }) => {
          setPath(target.value);
          unsent.keep({ path: target.value });
        }}
      />
      <div className="h-64 overflow-auto rounded-md border p-1">
        {entries.map((entry) => (
          <button
            key={entry.name}
            type="button"
            className="flex w-full items-center gap-2 rounded px-2 py-1.5 text-sm hover:bg-wash"
            onClick={() => setPath(entry.path)}
          >
            {entry.isRepository ? (
              <FolderGit2Icon size={14} className="text-accent" />
            ) : (
              <FolderIcon size={14} className="text-muted" />
            )}
            <span className="truncate">{entry.name}</span>
          </button>
        ))}
      </div>
    </FormDialog>
  );
}

export function ProjectPicker() {
  const project = useProject();
  const roots = useProjects();
  const [browsing, setBrowsing] = useState(false);
  const choices = roots.map((root): Choice<string> => [root, nameAmong(roots, root)]);
  return (
    <>
      {project ? (
        <Picker
          label={t("project")}
          value={project}
          choices={[...choices, [OTHER, t("project.other")]]}
          onChange={(root) => (root === OTHER ? setBrowsing(true) : chooseProject(root))}
        />
      ) : (
        <Button icon={FolderOpenIcon} onClick={() => setBrowsing(true)}>
          {t("project.choose")}
        </Button>
      )}
      {browsing && <FolderDialog start={project} onClose={() => setBrowsing(false)} />}
    </>
  );
}

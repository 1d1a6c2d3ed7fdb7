import { useNavigate } from "@tanstack/react-router";
import { Command } from "cmdk";
import { useState } from "react";
import { useProjectName } from "../../entities/project/names.ts";
import { useApi } from "../../shared/api/queries.ts";
import { availableCommands } from "../../shared/commands/table.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Keys } from "../../shared/ui/controls.tsx";
import { Dialog } from "../../shared/ui/dialog.tsx";

const ROW =
  "flex cursor-default items-center justify-between gap-3 rounded-md px-2.5 py-2 text-sm data-[selected=true]:bg-wash";
const GROUP =
  "**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:text-muted";

export function Palette({ onClose }: { onClose(): void }) {
  const navigate = useNavigate();
  const nameOf = useProjectName();
  const [q, setQ] = useState("");
  const sessions = useApi("GET /api/sessions", { query: { q, limit: 6 } }, { keep: true }).data?.items ?? [];
  const words = q.toLowerCase().split(/\s+/);
  const commands = availableCommands().filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  const choose = (run: () => unknown) => () => {
    onClose();
    // After the dialog has gone, or a command could not move the focus.
    setTimeout(run);
  };
  return (
    <Dialog bare title={t("palette")} onClose={onClose}>
      <Command label={t("palette")} shouldFilter={false} loop vimBindings={false}>
        <Command.Input
          value={q}
          onValueChange={setQ}
          placeholder={t("palette.hint")}
          className="h-12 w-full border-b px-4 outline-none"
        />
        <Command.List label={t("suggestions")} className="max-h-96 overflow-auto p-1.5">
          <Command.Empty className="p-4 text-center text-sm text-muted">{t("nothing.found")}</Command.Empty>
          {commands.length > 0 && (
            <Command.Group heading={t("palette.commands")} className={GROUP}>
              {commands.map(({ label, keys, run }) => (
                <Command.Item key={label} value={label} className={ROW} onSelect={choose(run)}>
                  {label} {keys && <Keys keys={keys} />}
                </Command.Item>
              ))}
            </Command.Group>
          )}
          {sessions.length > 0 && (
            <Command.Group heading={t("sessions")} className={GROUP}>
              {sessions.map(({ id, title, project }) => (
                <Command.Item
                  key={id}
                  value={id}
                  className={ROW}
                  onSelect={choose(() => navigate({ to: "/sessions/$id", params: { id } }))}
                >
                  <span className="truncate">{title}</span> <span className="text-muted">{nameOf(project)}</span>
                </Command.Item>
              ))}
            </Command.Group>
          )}
        </Command.List>
      </Command>
    </Dialog>
  );
}

export function ShortcutHelp({ onClose }: { onClose(): void }) {
  const inComposer = [
    { label: t("shortcut.send"), keys: "Enter" },
    { label: t("shortcut.steer"), keys: "mod+Enter" },
  ];
  return (
    <Dialog title={t("shortcuts")} onClose={onClose}>
      <ul className="gap-8 text-sm sm:columns-2">
        {[...availableCommands(), ...inComposer].map(
          ({ label, keys }) =>
            keys && (
              <li key={keys} className="flex break-inside-avoid items-center justify-between gap-3 py-1.5">
                {label} <Keys keys={keys} />
              </li>
            ),
        )}
      </ul>
    </Dialog>
  );
}

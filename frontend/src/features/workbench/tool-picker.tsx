import { PlugIcon } from "lucide-react";
import { useState } from "react";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button, Toggle } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import type { Picks } from "./use-picks.ts";

interface Props {
  cwd: string;
  chosen: { mcp: string[]; skills: string[] };
  onPick(picks: Picks): void;
}

function ToolDialog({ cwd, chosen, onPick, onClose }: Props & { onClose(): void }) {
  const [draft, setDraft] = useState(chosen);
  const offered = {
    mcp: useApi("GET /api/mcp").data?.items ?? [],
    skills:
      useApi("POST /api/skills/discover", { body: { cwd: cwd || undefined } }).data?.items.filter(
        ({ problem }) => !problem,
      ) ?? [],
  };
  return (
    <FormDialog title={t("tools.pick")} action={t("save")} submit={async () => onPick(draft)} onClose={onClose}>
      {(["mcp", "skills"] as const).map((kind) => (
        <fieldset key={kind} className="flex flex-col gap-1">
          <legend className="mb-1 text-sm font-medium">{t(kind)}</legend>
          {offered[kind].length === 0 && <p className="text-sm text-muted">{t("mcp.none")}</p>}
          {[...new Set([...offered[kind].map(({ name }) => name), ...chosen[kind]])].map((name) => (
            <Toggle
              key={name}
              label={name}
              checked={draft[kind].includes(name)}
              onChange={(on) =>
                setDraft({
                  ...draft,
                  [kind]: on ? [...draft[kind], name] : draft[kind].filter((other) => other !== name),
                })
              }
            />
          ))}
        </fieldset>
      ))}
    </FormDialog>
  );
}

export function ToolPicker(props: Props) {
  const [open, setOpen] = useState(false);
  const count = props.chosen.mcp.length + props.chosen.skills.length;
  return (
    <>
      <Button
        look="quiet"
        icon={PlugIcon}
        className="relative font-normal"
        title={t("tools.pick")}
        onClick={() => setOpen(true)}
      >
        <span className="sr-only">{t("tools.pick")}</span>
        {count > 0 && count}
      </Button>
      {open && <ToolDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

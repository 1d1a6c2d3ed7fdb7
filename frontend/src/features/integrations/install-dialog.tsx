import { useRef, useState } from "react";
import type { CatalogEntry, ChangePlan } from "../../../../src/integrations/api.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { useProject } from "../../entities/project/picker.tsx";
import { lastName } from "../../shared/lib/format.ts";
import { linesOf } from "../../shared/lib/lines.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Toggle } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { PlanDialog, previewChange } from "./plan-dialog.tsx";

/** Without an entry, it asks what to install. */
export function InstallDialog({ entry, onClose }: { entry?: CatalogEntry | undefined; onClose(): void }) {
  const cwd = useProject();
  const [agents, setAgents] = useState([entry?.kind === "plugin" ? "claude" : "gigaloom"]);
  const [forProject, setForProject] = useState(false);
  const [unverified, setUnverified] = useState(false);
  const [plan, setPlan] = useState<ChangePlan>();
  const previewed = useRef(false);
  const targets = [
    { id: "gigaloom", name: t("install.gigaloom") },
    ...useAgents().filter(({ kind, command }) => kind === "builtin" && command.length > 0),
  ];
  const title = `${t("install")} ${entry?.name ?? ""}`.trim();
  if (plan) return <PlanDialog title={title} plan={plan} onClose={onClose} />;

  async function preview({ names }: { names: string }): Promise<void> {
    const wanted = entry ? [entry.id] : linesOf(names);
    setPlan(
      await previewChange({
        action: "install",
        names: wanted,
        agents,
        unverified,
        scope: forProject ? "project" : "user",
        cwd: cwd || undefined,
      }),
    );
    previewed.current = true;
  }

  return (
    <FormDialog
      title={title}
      action={t("install.preview")}
      fields={entry ? [] : [{ name: "names", label: t("install.names"), lines: 3 }]}
      submit={preview}
      onClose={() => previewed.current || onClose()}
    >
      {entry && <p className="text-sm text-muted">{entry.description}</p>}
      {entry?.kind !== "agent" && (
        <fieldset className="flex flex-col">
          <legend className="text-sm font-medium">{t("install.into")}</legend>
          {targets.map(({ id, name }) => (
            <Toggle
              key={id}
              label={name}
              checked={agents.includes(id)}
              onChange={(on) => setAgents(on ? [...agents, id] : agents.filter((other) => other !== id))}
            />
          ))}
        </fieldset>
      )}
      <div className="flex flex-col border-t pt-2">
        {cwd && entry?.kind !== "agent" && (
          <Toggle label={t("install.project", { name: lastName(cwd) })} checked={forProject} onChange={setForProject} />
        )}
        <Toggle label={t("install.unverified")} checked={unverified} onChange={setUnverified} />
      </div>
    </FormDialog>
  );
}

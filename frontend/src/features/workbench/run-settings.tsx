import { FlaskConicalIcon, SlidersHorizontalIcon } from "lucide-react";
import { useState } from "react";
import type { Usage } from "../../../../src/contracts/execution.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { PROFILES } from "../../entities/run/profiles.ts";
import { WorkerPicker } from "../../entities/run/worker-picker.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { formatCount, formatPercent } from "../../shared/lib/format.ts";
import { linesOf } from "../../shared/lib/lines.ts";
import { t, tOr } from "../../shared/lib/preferences.ts";
import { Button, type Choice, Picker } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { ModelPicker } from "./model-picker.tsx";
import { ToolPicker } from "./tool-picker.tsx";
import { LimitMenu } from "./usage-limit.tsx";
import { MODES, type Picks, type useEffectiveSettings, useWorkbench } from "./use-picks.ts";

interface Props {
  cwd: string;
  effective: ReturnType<typeof useEffectiveSettings>;
  onPick(picks: Picks): void;
}

export function RunSettingsBar({ cwd, effective, onPick }: Props) {
  const saved =
    useApi("GET /api/definitions/{id}", { id: "agents", query: { cwd } }, { enabled: cwd !== "" }).data?.items ?? [];
  const { presets, agent, model, effort, mode, permissions, checks, fixAttempts, reviewer } = effective;
  const agents = useAgents().filter(({ id, status }) => id === agent || (status !== "missing" && id !== "demo"));
  const offer = useWorkbench(agent);
  const efforts = offer?.models.find(({ id }) => id === model)?.efforts ?? offer?.efforts ?? [];
  const [editing, setEditing] = useState(false);
  return (
    <>
      <Picker
        quiet
        label={t("agent")}
        value={effective.chosen ?? ""}
        choices={[
          ...agents.map(({ id, name }): Choice<string> => [id, name]),
          ...saved.map(({ name }): Choice<string> => [name, name]),
          ["auto", t("agent.auto")],
        ]}
        onChange={(id) =>
          onPick({ agent: id, model: undefined, effort: undefined, provider: undefined, account: undefined })
        }
      />
      <ModelPicker effective={effective} onPick={onPick} />
      {efforts.length > 0 && (
        <Picker
          quiet
          label={t("effort")}
          value={effort ?? ""}
          choices={[
            ["", t("effort")],
            ...efforts.map((level): Choice<string> => [level, tOr(`effort.${level}`, level)]),
          ]}
          onChange={(level) => onPick({ effort: level || null })}
        />
      )}
      <Picker
        quiet
        label={t("mode")}
        value={mode}
        choices={MODES.map((name) => [name, t(`mode.${name}`)])}
        onChange={(name) => onPick({ mode: name })}
      />
      <Picker
        quiet
        label={t("permissions")}
        value={permissions}
        choices={PROFILES.map((name) => [name, t(`profile.${name}`)])}
        onChange={(name) => onPick({ permissions: name })}
      />
      <Button
        look="quiet"
        icon={FlaskConicalIcon}
        className="relative font-normal"
        title={t("checks.edit")}
        onClick={() => setEditing(true)}
      >
        <span className="sr-only">{t("checks.edit")}</span>
        {checks.length > 0 && checks.length}
      </Button>
      <LimitMenu effective={effective} onPick={onPick} />
      <WorkerPicker value={effective.on} onChange={(on) => onPick({ on })} />
      <ToolPicker cwd={cwd} chosen={effective.tools} onPick={onPick} />
      {Object.keys(presets).length > 0 && (
        <ActionMenu
          label={t("presets")}
          icon={SlidersHorizontalIcon}
          entries={Object.entries(presets).map(([label, { fix_attempts, ...preset }]) => ({
            label,
            run: () => onPick({ ...preset, fixAttempts: fix_attempts }),
          }))}
        />
      )}
      {editing && (
        <FormDialog
          title={t("checks.edit")}
          action={t("save")}
          fields={[
            {
              name: "checks",
              label: t("checks.commands"),
              initial: checks.join("\n"),
              placeholder: "npm test",
              lines: 3,
              optional: true,
            },
            {
              name: "fixes",
              label: t("setting.fix_attempts"),
              initial: String(fixAttempts),
              choices: [...new Set([0, 1, 2, 3, 5, fixAttempts])].map((n) => [String(n), String(n)]),
            },
            {
              name: "reviewer",
              label: t("reviewer"),
              initial: reviewer ?? "",
              choices: [["", t("reviewer.none")], ...agents.map(({ id, name }) => [id, name] as const)],
            },
          ]}
          submit={async (values) =>
            onPick({
              checks: linesOf(values.checks),
              fixAttempts: Number(values.fixes),
              reviewer: values.reviewer || null,
            })
          }
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}

export function ContextMeter({ usage }: { usage: Usage | undefined }) {
  if (!usage?.contextTokens || !usage.contextWindow) return null;
  const share = Math.min(1, usage.contextTokens / usage.contextWindow);
  const label = t("context", { share: formatPercent(share), size: formatCount(usage.contextWindow) });
  return (
    <svg viewBox="0 0 16 16" className="mx-1 size-4 shrink-0 -rotate-90 fill-none stroke-[2.5]" role="img">
      <title>{label}</title>
      <circle cx="8" cy="8" r="6" className="stroke-line" />
      <circle
        cx="8"
        cy="8"
        r="6"
        pathLength={1}
        strokeDasharray={`${share} 1`}
        className={share > 0.8 ? "stroke-warn" : "stroke-muted"}
      />
    </svg>
  );
}

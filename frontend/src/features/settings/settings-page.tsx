import { useNavigate, useSearch } from "@tanstack/react-router";
import { t } from "../../shared/lib/preferences.ts";
import { Segments } from "../../shared/ui/controls.tsx";
import { PageFrame } from "../../shared/ui/layout.tsx";
import { AgentSettings } from "./agents.tsx";
import { Doctor } from "./doctor.tsx";
import { General } from "./general.tsx";
import { ModelSettings } from "./models.tsx";
import { Permissions } from "./permissions.tsx";
import { ProjectSettings } from "./project.tsx";
import { StorageSettings } from "./storage.tsx";
import { TeamSettings } from "./team.tsx";
import { ToolSettings } from "./tools.tsx";

const SECTIONS = {
  general: General,
  agents: AgentSettings,
  models: ModelSettings,
  tools: ToolSettings,
  permissions: Permissions,
  project: ProjectSettings,
  team: TeamSettings,
  storage: StorageSettings,
  doctor: Doctor,
};
const NAMES = Object.keys(SECTIONS) as (keyof typeof SECTIONS)[];

export function SettingsPage() {
  const { section } = useSearch({ from: "/settings" });
  const navigate = useNavigate({ from: "/settings" });
  const name = NAMES.find((known) => known === section) ?? "general";
  const Content = SECTIONS[name];
  return (
    <PageFrame title={t("settings")}>
      <Segments
        label={t("settings")}
        value={name}
        choices={NAMES.map((known) => [known, t(known)])}
        onChange={(chosen) => void navigate({ search: { section: chosen } })}
      />
      <Content />
    </PageFrame>
  );
}

import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { FolderOpenIcon } from "lucide-react";
import type { Automation } from "../../../../src/automation/api.ts";
import { ProjectPicker, useProject } from "../../entities/project/picker.tsx";
import { TrustCard } from "../../entities/project/trust.tsx";
import { StatusMark } from "../../entities/run/status.tsx";
import { chosenLabel, WorkerPicker } from "../../entities/run/worker-picker.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { formatTime } from "../../shared/lib/format.ts";
import { automationName, t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { Segments } from "../../shared/ui/controls.tsx";
import { Item, List, PageFrame, Section } from "../../shared/ui/layout.tsx";
import { Empty } from "../../shared/ui/states.tsx";
import { Arenas, Evaluations, Workflows } from "./definitions.tsx";
import { Schedules } from "./schedules.tsx";

const TABS = {
  workflows: [Workflows, ({ kind }: Automation) => kind === "workflow"],
  schedules: [Schedules, ({ schedule }: Automation) => schedule !== null],
  arena: [Arenas, ({ kind }: Automation) => kind === "arena"],
  evals: [Evaluations, ({ kind }: Automation) => kind === "eval" || kind === "mining"],
} as const;
const NAMES = Object.keys(TABS) as (keyof typeof TABS)[];

export function AutomationPage() {
  const { section } = useSearch({ from: "/automation" });
  const navigate = useNavigate({ from: "/automation" });
  const cwd = useProject();
  const name = NAMES.find((known) => known === section) ?? "workflows";
  const [Content, belongs] = TABS[name];
  const started =
    useApi("GET /api/automations", { query: { cwd, limit: 200 } }, { enabled: cwd !== "" }).data?.items.filter(
      belongs,
    ) ?? [];
  return (
    <PageFrame
      title={t("automation")}
      actions={
        <>
          <WorkerPicker value={useStore(chosenLabel)} onChange={(label) => chosenLabel.set(label ?? "")} />
          <ProjectPicker />
        </>
      }
    >
      <Segments
        label={t("automation")}
        value={name}
        choices={NAMES.map((known) => [known, t(known)])}
        onChange={(chosen) => void navigate({ search: { section: chosen } })}
      />
      <TrustCard cwd={cwd} />
      {cwd ? <Content cwd={cwd} /> : <Empty icon={FolderOpenIcon} title={t("project.choose")} />}
      <Section title={t("runs.history")}>
        <List empty={t("runs.none")}>
          {started.map(({ id, name: title, status, createdAt, done, total }) => (
            <Item
              key={id}
              title={
                <Link to="/automation/$id" params={{ id }} className="hover:underline">
                  {automationName(title)}
                </Link>
              }
              detail={`${formatTime(createdAt)} · ${done}/${total}`}
            >
              <StatusMark status={status} labelled />
            </Item>
          ))}
        </List>
      </Section>
    </PageFrame>
  );
}

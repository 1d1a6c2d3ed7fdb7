import { EditLink } from "../../entities/project/edit-link.tsx";
import { ProjectPicker, useProject } from "../../entities/project/picker.tsx";
import { TrustCard } from "../../entities/project/trust.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Facts, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { Instructions, ProjectInit, ProjectMemory, Receipts } from "./project-context.tsx";

export function ProjectSettings() {
  const cwd = useProject();
  const query = useApi("GET /api/project", { query: { cwd } }, { enabled: cwd !== "" });
  return (
    <>
      <Section
        title={t("project")}
        hint={t("project.hint")}
        actions={
          <>
            <ProjectPicker />
            {cwd && <EditLink project={cwd} label={t("project.edit")} />}
          </>
        }
      >
        {cwd && (
          <Loaded query={query}>
            {({ root, branch, config }) => (
              <div className="card p-3">
                <Facts
                  facts={[
                    [t("project.path"), root],
                    [t("branch"), branch],
                    [t("agent"), config.agent],
                    [t("permissions"), config.permissions && t(`profile.${config.permissions}`)],
                    [t("verb.setup"), config.setup],
                    [t("project.teardown"), config.teardown],
                    [t("tab.checks"), config.checks.join(", ")],
                    [t("tab.preview"), config.preview],
                  ]}
                />
              </div>
            )}
          </Loaded>
        )}
        <TrustCard cwd={cwd} always />
      </Section>
      {cwd && [ProjectInit, ProjectMemory, Instructions, Receipts].map((Part, index) => <Part key={index} cwd={cwd} />)}
    </>
  );
}

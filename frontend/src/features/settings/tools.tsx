import { CheckIcon, Trash2Icon } from "lucide-react";
import { useState } from "react";
import type { RouteName } from "../../../../src/ui/api.ts";
import { ProjectPicker, useProject } from "../../entities/project/picker.tsx";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { describe, t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { IconButton } from "../../shared/ui/controls.tsx";
import { FormButton, FormDialog } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { McpServers } from "./mcp-servers.tsx";

const refreshes: RouteName[] = ["POST /api/skills/discover"];

function Skills() {
  const query = useApi("POST /api/skills/discover", { body: { cwd: useProject() || undefined } });
  const [doomed, setDoomed] = useState<string>();
  const add = (
    <FormButton
      title={t("skill.add")}
      action={t("add")}
      fields={[
        { name: "source", label: t("skill.source") },
        { name: "commit", label: t("skill.commit"), optional: true },
        { name: "path", label: t("skill.path"), optional: true },
      ]}
      submit={({ commit, ...rest }) => call("POST /api/skills", { body: { ...rest, commit: commit || undefined } })}
      refreshes={refreshes}
    />
  );
  return (
    <Section
      title={t("skills")}
      hint={t("skills.hint")}
      actions={
        <>
          <ProjectPicker />
          <FormButton
            icon={CheckIcon}
            title={t("skill.check")}
            action={t("install.verify")}
            fields={[{ name: "folder", label: t("project.path") }]}
            submit={async (body) =>
              toast(t("skill.valid", await call("POST /api/skills/check", { body }).then(({ name }) => ({ name }))))
            }
          />
          {add}
        </>
      }
    >
      <Loaded query={query}>
        {({ items }) => (
          <List>
            {items.map(({ name, folder, origin, description, problem, problemMessage }) => (
              <Item
                key={folder ?? name}
                title={name}
                detail={problemMessage ? said(problemMessage) : describe(origin === "built-in", name, description)}
              >
                <Badge tone={problem ? "bad" : "muted"}>{t(`skill.${origin}`)}</Badge>
                {origin === "added" && (
                  <IconButton label={t("delete")} icon={Trash2Icon} onClick={() => setDoomed(name)} />
                )}
              </Item>
            ))}
          </List>
        )}
      </Loaded>
      {doomed && (
        <FormDialog
          title={doomed}
          action={t("delete")}
          submit={() => call("DELETE /api/skills/{id}", { id: doomed })}
          refreshes={refreshes}
          onClose={() => setDoomed(undefined)}
        >
          <p className="text-sm text-muted">{t("skill.warning")}</p>
        </FormDialog>
      )}
    </Section>
  );
}

export function ToolSettings() {
  return (
    <>
      <McpServers />
      <Skills />
    </>
  );
}

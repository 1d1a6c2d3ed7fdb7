import type { Rule, StoredRule } from "../../../../src/contracts/permissions.ts";
import { EditLink } from "../../entities/project/edit-link.tsx";
import { useProjectName, useProjects } from "../../entities/project/names.ts";
import { ProjectPicker, useProject } from "../../entities/project/picker.tsx";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { RemoveButton } from "../../shared/ui/ask-button.tsx";
import type { Choice } from "../../shared/ui/controls.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

const EFFECTS = ["allow", "ask", "deny"] as const;
const ACTIONS = ["command", "edit", "read", "network", "tool"] as const;
const TONES = { allow: "good", ask: "warn", deny: "bad" } as const;

function scopeOf({ sessionId, project, expiresAt }: StoredRule, nameOf: (root: string) => string): string {
  const projects = project ? nameOf(project) : t("any.project");
  const place = sessionId ? t("rule.session") : projects;
  return expiresAt ? `${place} · ${t("rule.until", { time: formatTime(expiresAt) })}` : place;
}

function ProjectRules({ cwd }: { cwd: string }) {
  const query = useApi("GET /api/project", { query: { cwd } });
  const actions = (
    <>
      <ProjectPicker />
      <EditLink project={cwd} label={t("edit")} />
    </>
  );
  return (
    <Section title={t("rules.project")} hint={t("rules.project.hint")} actions={actions}>
      <Loaded query={query}>
        {({ config }) => (
          <List empty={t("rules.none")}>
            {config.rules.map(({ effect, action, pattern }, index) => (
              <Item
                key={index}
                title={<code className="code font-normal">{pattern}</code>}
                detail={t(`verb.${action}`)}
              >
                <Badge tone={TONES[effect]}>{t(`effect.${effect}`)}</Badge>
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

export function Permissions() {
  const rules = useApi("GET /api/rules");
  const audit = useApi("GET /api/audit", { query: {} });
  const projects = useProjects();
  const nameOf = useProjectName();
  const chosen = useProject();

  return (
    <>
      <Section
        title={t("rules")}
        hint={t("rules.hint")}
        actions={
          <FormButton
            title={t("rule.add")}
            action={t("add")}
            fields={[
              { name: "effect", label: t("rule.effect"), choices: EFFECTS.map((name) => [name, t(`effect.${name}`)]) },
              { name: "action", label: t("rule.action"), choices: ACTIONS.map((name) => [name, t(`verb.${name}`)]) },
              { name: "pattern", label: t("rule.pattern"), placeholder: "npm test *" },
              {
                name: "cwd",
                label: t("project"),
                choices: [["", t("any.project")], ...projects.map((root): Choice<string> => [root, nameOf(root)])],
              },
            ]}
            submit={({ cwd, ...rule }) =>
              call("POST /api/rules", { body: { ...(rule as Rule), cwd: cwd || undefined } })
            }
            refreshes={["GET /api/rules"]}
          />
        }
      >
        <Loaded query={rules}>
          {({ items }) => (
            <List empty={t("rules.none")}>
              {items.map((rule) => (
                <Item
                  key={rule.id}
                  title={<code className="code font-normal">{rule.pattern}</code>}
                  detail={`${t(`verb.${rule.action}`)} · ${scopeOf(rule, nameOf)}`}
                >
                  <Badge tone={TONES[rule.effect]}>
                    {t(rule.origin === "grant" ? "rule.grant" : `effect.${rule.effect}`)}
                  </Badge>
                  <RemoveButton
                    subject={rule.pattern}
                    warning={t("rule.remove.warning")}
                    act={() => call("DELETE /api/rules/{id}", { id: rule.id })}
                    refreshes={["GET /api/rules"]}
                  />
                </Item>
              ))}
            </List>
          )}
        </Loaded>
      </Section>
      {chosen && <ProjectRules cwd={chosen} />}
      <Section title={t("audit")}>
        <Loaded query={audit}>
          {({ items }) => (
            <List empty={t("audit.none")}>
              {items.map(({ time, runId, action, decision }) => (
                <Item
                  key={time + runId + action.target}
                  title={<code className="code line-clamp-2 font-normal">{action.target.slice(0, 400)}</code>}
                  detail={`${t(`verb.${action.kind}`)} · ${decision.person ?? t(`by.${decision.by}`)} · ${formatTime(time)}`}
                >
                  <Badge tone={decision.allowed ? "good" : "bad"}>
                    {t(decision.allowed ? "audit.allowed" : "call.denied")}
                  </Badge>
                </Item>
              ))}
            </List>
          )}
        </Loaded>
      </Section>
    </>
  );
}

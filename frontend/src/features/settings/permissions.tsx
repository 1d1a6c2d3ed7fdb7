import { Trash2Icon } from "lucide-react";
import type { Rule, StoredRule } from "../../../../src/contracts/permissions.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { formatTime, lastName } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { type Choice, IconButton } from "../../shared/ui/controls.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

const EFFECTS = ["allow", "ask", "deny"] as const;
const ACTIONS = ["command", "edit", "read", "network", "tool"] as const;
const TONES = { allow: "good", ask: "warn", deny: "bad" } as const;

function placeOf({ sessionId, project }: StoredRule): string {
  if (sessionId) return t("rule.session");
  return project ? lastName(project) : t("any.project");
}

function scopeOf(rule: StoredRule): string {
  if (!rule.expiresAt) return placeOf(rule);
  return `${placeOf(rule)} · ${t("rule.until", { time: formatTime(rule.expiresAt) })}`;
}

export function Permissions() {
  const rules = useApi("GET /api/rules");
  const audit = useApi("GET /api/audit", { query: {} });
  const projects = useApi("GET /api/projects").data?.items ?? [];
  const remove = useAction((id: string) => call("DELETE /api/rules/{id}", { id }), { refreshes: ["GET /api/rules"] });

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
                choices: [
                  ["", t("any.project")],
                  ...projects.map(({ root }): Choice<string> => [root, lastName(root)]),
                ],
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
                  detail={`${t(`verb.${rule.action}`)} · ${scopeOf(rule)}`}
                >
                  <Badge tone={TONES[rule.effect]}>
                    {t(rule.origin === "grant" ? "rule.grant" : `effect.${rule.effect}`)}
                  </Badge>
                  <IconButton label={t("remove")} icon={Trash2Icon} onClick={() => remove.mutate(rule.id)} />
                </Item>
              ))}
            </List>
          )}
        </Loaded>
      </Section>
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

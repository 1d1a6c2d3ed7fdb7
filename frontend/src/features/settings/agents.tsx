import { AddAgent, AgentList, useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import { RemoveButton } from "../../shared/ui/ask-button.tsx";
import { Section, Table } from "../../shared/ui/layout.tsx";
import { Conformance } from "./conformance.tsx";

export function AgentSettings() {
  const agents = useAgents().filter(({ kind }) => kind !== "scripted");
  return (
    <>
      <Section title={t("agents")} hint={t("agents.hint")} actions={<AddAgent />}>
        <AgentList
          actions={({ id, kind }) =>
            kind === "added" && (
              <RemoveButton
                subject={id}
                warning={t("agent.remove.warning")}
                act={() => call("DELETE /api/harnesses/{id}", { id })}
                refreshes={["GET /api/harnesses", "POST /api/harnesses/probe"]}
              />
            )
          }
        />
      </Section>
      <Section title={t("enforced")} hint={t("enforced.hint")}>
        <Table
          label={t("enforced")}
          columns={[t("agent"), t("enforced.rules"), t("enforced.sandbox"), t("features.missing")]}
        >
          {agents.map(({ id, name, capabilities, features = [] }) => (
            <tr key={id}>
              <td>{name}</td>
              <td className="text-muted">
                {capabilities.enforces.map((kind) => t(`verb.${kind}`)).join(", ") || t("enforced.nothing")}
              </td>
              <td className="text-muted">{t(capabilities.sandbox ? "yes" : "no")}</td>
              <td className="text-warn">
                {features.flatMap((feature) => (feature.present ? [] : feature.name)).join(", ")}
              </td>
            </tr>
          ))}
        </Table>
      </Section>
      <Conformance agents={agents} />
    </>
  );
}

import { PlayIcon } from "lucide-react";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";

export function Conformance({ agents }: { agents: { id: string; name: string }[] }) {
  const reports = useApi("GET /api/conformance").data?.reports ?? [];
  const start = (
    <FormButton
      icon={PlayIcon}
      title={t("conformance.run")}
      action={t("doctor.start")}
      fields={[{ name: "id", label: t("agent"), choices: agents.map(({ id, name }) => [id, name]) }]}
      submit={({ id }) => call("POST /api/harnesses/{id}/conformance", { id, body: {} })}
      refreshes={["GET /api/conformance"]}
    />
  );
  return (
    <Section title={t("conformance")} hint={t("conformance.hint")} actions={start}>
      <List empty={t("conformance.none")}>
        {reports.map(({ agent, version, results }) => (
          <Item
            key={agent}
            title={`${agent} ${version ?? ""}`}
            detail={results.flatMap(({ problem }) => problem ?? []).join("; ")}
          >
            {results.map(({ name, problem }) => (
              <Badge key={name} tone={problem ? "bad" : "good"}>
                {problem ? "✗" : "✓"} {t(`case.${name}`)}
              </Badge>
            ))}
          </Item>
        ))}
      </List>
    </Section>
  );
}

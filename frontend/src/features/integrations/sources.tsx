import type { CatalogSource } from "../../../../src/integrations/api.ts";
import type { RouteName } from "../../../../src/ui/api.ts";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { RemoveButton } from "../../shared/ui/ask-button.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { SyncButton } from "./catalog.tsx";

const FORMATS = ["marketplace", "mcp-registry", "acp-registry", "skills"] as const;
const refreshes: RouteName[] = [
  "GET /api/catalog/sources",
  "GET /api/catalog",
  "GET /api/plugins",
  "GET /api/harnesses",
];

function Plugins() {
  const query = useApi("GET /api/plugins");
  const add = (
    <FormButton
      title={t("plugin.add")}
      action={t("add")}
      fields={[{ name: "package", label: t("plugin.package") }]}
      submit={(body) => call("POST /api/plugins", { body })}
      refreshes={refreshes}
    />
  );
  return (
    <Section title={t("plugins")} hint={t("plugins.hint")} actions={add}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("plugins.none")}>
            {items.map(({ name, version, harnesses, catalogs, problem, problemMessage }) => (
              <Item
                key={name}
                title={`${name} ${version}`}
                detail={
                  problem ? (
                    <span className="text-bad">{said(problemMessage ?? problem)}</span>
                  ) : (
                    [...harnesses, ...catalogs].join(", ")
                  )
                }
              >
                <RemoveButton
                  subject={name}
                  warning={t("plugin.remove.warning")}
                  act={() => call("DELETE /api/plugins/{id}", { id: name })}
                  refreshes={refreshes}
                />
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

export function Sources() {
  const query = useApi("GET /api/catalog/sources");
  const actions = (
    <>
      <SyncButton />
      <FormButton
        title={t("source.add")}
        action={t("add")}
        fields={[
          { name: "id", label: t("name") },
          { name: "format", label: t("source.format"), choices: FORMATS.map((format) => [format, format]) },
          { name: "url", label: t("source.url") },
        ]}
        submit={({ format, ...rest }) =>
          call("POST /api/catalog/sources", {
            body: { ...rest, format: format as CatalogSource["format"] },
            onlyNew: true,
          })
        }
        refreshes={refreshes}
      />
    </>
  );
  return (
    <>
      <Section title={t("sources")} hint={t("sources.hint")} actions={actions}>
        <Loaded query={query}>
          {({ items }) => (
            <List>
              {items.map(({ id, url, entries, fetchedAt, stale, problem, problemMessage }) => (
                <Item
                  key={id}
                  title={id}
                  detail={problem ? <span className="text-bad">{said(problemMessage ?? problem)}</span> : url}
                >
                  <span className="text-muted">{t("source.entries", { count: entries })}</span>
                  {(fetchedAt || stale) && (
                    <Badge tone={stale ? "warn" : "good"}>
                      {fetchedAt ? formatTime(fetchedAt) : t("source.never")}
                    </Badge>
                  )}
                  {url && (
                    <RemoveButton
                      subject={id}
                      warning={t("source.remove.warning")}
                      act={() => call("DELETE /api/catalog/sources/{id}", { id })}
                      refreshes={refreshes}
                    />
                  )}
                </Item>
              ))}
            </List>
          )}
        </Loaded>
      </Section>
      <Plugins />
    </>
  );
}

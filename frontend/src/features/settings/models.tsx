import { CopyIcon, PencilIcon, Trash2Icon } from "lucide-react";
import { useState } from "react";
import type { Provider } from "../../../../src/providers/api.ts";
import type { RouteName } from "../../../../src/ui/api.ts";
import { useAgentName } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { refresh, useAction, useApi } from "../../shared/api/queries.ts";
import { formatCost } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button, IconButton } from "../../shared/ui/controls.tsx";
import { FormButton, FormDialog } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Remedy } from "../../shared/ui/remedy.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { AddProvider, EditProvider } from "./provider-form.tsx";

function ProviderRow({ provider }: { provider: Provider }) {
  const { id, protocol, baseUrl, secret } = provider;
  // As it was when the form opened, since the form sends only what the user changes.
  const [editing, setEditing] = useState<Provider>();
  const test = useAction(async () =>
    toast(
      t("provider.works", { count: (await call("POST /api/providers/{id}/models", { id, body: {} })).items.length }),
    ),
  );
  const remove = useAction(
    async () => {
      const { items } = await call("GET /api/providers");
      const dependents = items.filter(({ fallback }) => fallback?.startsWith(`${id}/`));
      const body = await call("DELETE /api/providers/{id}", { id });
      const names = dependents.map((other) => other.id).join(", ");
      toast(names ? t("provider.removedFallback", { names }) : t("provider.removed"), async () => {
        await call("POST /api/providers", { body, onlyNew: true });
        for (const { id: other, fallback } of dependents) {
          await call("PATCH /api/providers/{id}", { id: other, body: { fallback } });
        }
        refresh("GET /api/providers");
      });
    },
    { refreshes: ["GET /api/providers"] },
  );
  return (
    <Item title={id} detail={[baseUrl, ...Object.values(secret ?? {})].join(" · ")}>
      <Badge>{protocol}</Badge>
      <Button busy={test.isPending} onClick={() => test.mutate()}>
        {t("verify")}
      </Button>
      <IconButton label={t("edit")} icon={PencilIcon} onClick={() => setEditing(provider)} />
      <IconButton label={t("remove")} icon={Trash2Icon} onClick={() => remove.mutate()} />
      {editing && <EditProvider provider={editing} onClose={() => setEditing(undefined)} />}
    </Item>
  );
}

function Accounts() {
  const query = useApi("POST /api/accounts/probe", { body: {} });
  const nameOf = useAgentName();
  const [doomed, setDoomed] = useState<{ agent: string; name: string }>();
  const refreshes: RouteName[] = ["POST /api/accounts/probe"];
  const add = (
    <FormButton
      title={t("account.add")}
      action={t("add")}
      fields={[
        {
          name: "agent",
          label: t("agent"),
          choices: [...new Set(query.data?.items.map(({ agent }) => agent))].map((id) => [id, nameOf(id)]),
        },
        { name: "name", label: t("name"), placeholder: "work" },
      ]}
      submit={(body) => call("POST /api/accounts", { body })}
      refreshes={refreshes}
    />
  );
  return (
    <Section title={t("accounts")} hint={t("accounts.hint")} actions={add}>
      <Loaded query={query}>
        {({ items }) => (
          <List>
            {items.map(({ agent, name, status }) => (
              <Item
                key={`${agent} ${name}`}
                title={`${nameOf(agent)} · ${name ?? t("account.own")}`}
                detail={
                  status === "signed-out" && (
                    <Remedy text={t("account.login", { words: `${agent} ${name ?? ""}`.trim() })} />
                  )
                }
              >
                <Badge tone={status === "ready" ? "good" : "muted"}>{t(`agent.${status}`)}</Badge>
                {name && (
                  <IconButton label={t("delete")} icon={Trash2Icon} onClick={() => setDoomed({ agent, name })} />
                )}
              </Item>
            ))}
          </List>
        )}
      </Loaded>
      {doomed && (
        <FormDialog
          title={doomed.name}
          action={t("delete")}
          submit={() => call("DELETE /api/accounts/{id}", { id: doomed.name, query: doomed })}
          refreshes={refreshes}
          onClose={() => setDoomed(undefined)}
        >
          <p className="text-sm text-muted">{t("account.warning")}</p>
        </FormDialog>
      )}
    </Section>
  );
}

export function ModelSettings() {
  const providers = useApi("GET /api/providers");
  const gateway = useApi("POST /api/gateway", { body: {} }).data;
  const copy = useAction(() => navigator.clipboard.writeText(gateway?.key ?? "").then(() => toast(t("copied"))));
  return (
    <>
      <Section
        title={t("providers")}
        hint={t("providers.hint")}
        actions={<AddProvider presets={providers.data?.presets ?? []} />}
      >
        <Loaded query={providers}>
          {({ items }) => (
            <List empty={t("providers.none")}>
              {items.map((provider) => (
                <ProviderRow key={provider.id} provider={provider} />
              ))}
            </List>
          )}
        </Loaded>
      </Section>
      <Accounts />
      <Section title={t("gateway")} hint={t("gateway.hint")}>
        <List>
          <Item title={gateway?.url}>
            <Button icon={CopyIcon} onClick={() => copy.mutate()}>
              {t("gateway.copy")}
            </Button>
          </Item>
          {gateway?.usage.map(({ provider, inputTokens, outputTokens, costUsd }) => (
            <Item
              key={provider}
              title={provider}
              detail={`${t("tokens", { count: inputTokens + outputTokens })} · ${costUsd === null ? t("cost.unknown") : formatCost(costUsd)}`}
            />
          ))}
        </List>
      </Section>
    </>
  );
}

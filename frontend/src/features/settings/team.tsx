import { BanIcon } from "lucide-react";
import { useState } from "react";
import type { RouteName } from "../../../../src/ui/api.ts";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { AskButton } from "../../shared/ui/ask-button.tsx";
import { Dialog, FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded, WithCode } from "../../shared/ui/states.tsx";
import { SettingList } from "./setting-list.tsx";

const REFRESH_MS = 3000;
const refreshes: RouteName[] = ["GET /api/workers", "GET /api/team/people"];

function Workers() {
  const query = useApi("GET /api/workers", undefined, { every: REFRESH_MS });
  const [token, setToken] = useState<string>();
  const add = (
    <FormButton
      title={t("worker.add")}
      action={t("add")}
      fields={[{ name: "name", label: t("name"), placeholder: "build-1" }]}
      submit={async (body) => setToken((await call("POST /api/workers", { body })).token)}
      refreshes={refreshes}
    />
  );
  return (
    <Section title={t("workers")} hint={t("workers.hint")} actions={add}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("workers.none")}>
            {items.map(({ name, labels, online, runIds, slots }) => (
              <Item key={name} title={name} detail={labels.join(", ")}>
                <Badge tone={online ? "good" : "muted"}>
                  {online ? t("worker.load", { busy: runIds.length, slots }) : t("worker.offline")}
                </Badge>
                <FormButton
                  look="quiet"
                  icon={BanIcon}
                  title={t("worker.revoke")}
                  action={t("worker.revoke")}
                  submit={() => call("DELETE /api/workers/{id}", { id: name })}
                  refreshes={refreshes}
                >
                  <p className="text-sm text-muted">{t("worker.revoke.warning")}</p>
                </FormButton>
              </Item>
            ))}
          </List>
        )}
      </Loaded>
      {token && (
        <Dialog title={t("worker.add")} onClose={() => setToken(undefined)}>
          <p className="text-sm text-muted">
            <WithCode text={t("worker.token")} />
          </p>
          <p className="code select-all wrap-anywhere">{token}</p>
        </Dialog>
      )}
    </Section>
  );
}

function People() {
  const query = useApi("GET /api/team/people");
  return (
    <Section title={t("team.people")} hint={t("team.hint")}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("team.none")}>
            {items.map(({ name, role }) => (
              <Item key={name} title={name} detail={t(`role.${role}`)}>
                <AskButton
                  label={t("team.revoke")}
                  subject={name}
                  warning={t("team.revoke.warning")}
                  act={() => call("DELETE /api/team/people/{id}", { id: name })}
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

export function TeamSettings() {
  return (
    <>
      <Workers />
      <Section title="Temporal" hint={t("temporal.hint")}>
        <SettingList table="cluster" />
      </Section>
      <People />
    </>
  );
}

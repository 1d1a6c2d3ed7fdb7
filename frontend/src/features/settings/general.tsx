import type { ReactNode } from "react";
import type { Setting } from "../../../../src/projects/api.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { language, notifications, t, theme, tOr } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { Button, type Choice, isPlainEnter, Picker, Segments, Toggle } from "../../shared/ui/controls.tsx";
import { Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

function SettingRow({ setting: { key, value, choices, description, default: fallback } }: { setting: Setting }) {
  const agents = useAgents().map(({ id, name }): Choice<string> => [id, name]);
  const change = useAction(
    (text: string) => call("PUT /api/settings/{id}", { id: key, body: { value: text === "" ? null : text } }),
    { refreshes: ["GET /api/settings"] },
  );
  const label = tOr(`setting.${key}`, description);
  const shown = String(value ?? "");
  const options =
    key === "agent" ? agents : choices?.map((choice): Choice<string> => [choice, tOr(`profile.${choice}`, choice)]);
  return (
    <Item title={<span className="font-normal">{label}</span>}>
      {options ? (
        <Picker label={label} value={shown} choices={[["", t("default")], ...options]} onChange={change.mutate} />
      ) : (
        <input
          key={shown}
          className="field w-40! tabular-nums"
          aria-label={label}
          defaultValue={shown}
          placeholder={String(fallback ?? t("default"))}
          onBlur={({ target }) => target.value !== shown && change.mutate(target.value)}
          onKeyDown={(event) => isPlainEnter(event) && event.currentTarget.blur()}
        />
      )}
    </Item>
  );
}

async function setNotifications(on: boolean): Promise<void> {
  const granted = on && (await Notification.requestPermission()) === "granted";
  notifications.set(granted);
  if (on && !granted) toast(t("notify.blocked"));
}

export function General() {
  const query = useApi("GET /api/settings");
  const signOut = useAction(() => call("DELETE /api/cockpit/browsers"));
  const rows = (service: boolean): ReactNode => (
    <Loaded query={query}>
      {({ items }) => (
        <List>
          {items
            .filter(({ key }) => (service ? key.startsWith("service.") : !key.includes(".")))
            .map((setting) => (
              <SettingRow key={setting.key} setting={setting} />
            ))}
        </List>
      )}
    </Loaded>
  );
  return (
    <>
      <Section title={t("appearance")}>
        <List>
          <Item title={t("theme")}>
            <Segments
              label={t("theme")}
              value={useStore(theme)}
              choices={(["system", "light", "dark"] as const).map((name) => [name, t(`theme.${name}`)])}
              onChange={theme.set}
            />
          </Item>
          <Item title={t("language")}>
            <Segments
              label={t("language")}
              value={language.get()}
              choices={[
                ["en", "English"],
                ["ru", "Русский"],
              ]}
              onChange={language.set}
            />
          </Item>
          <Item title={t("notify")} detail={t("notify.hint")}>
            <Toggle label={t("on")} checked={useStore(notifications)} onChange={setNotifications} />
          </Item>
        </List>
      </Section>
      <Section title={t("defaults")} hint={t("defaults.hint")}>
        {rows(false)}
      </Section>
      <Section
        title={t("service")}
        hint={t("service.hint")}
        actions={<Button onClick={() => signOut.mutate()}>{t("signOut")}</Button>}
      >
        {rows(true)}
      </Section>
    </>
  );
}

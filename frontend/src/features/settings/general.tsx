import { call } from "../../shared/api/client.ts";
import { language, notifications, t, theme } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { AskButton } from "../../shared/ui/ask-button.tsx";
import { Segments, Toggle } from "../../shared/ui/controls.tsx";
import { Item, List, Section } from "../../shared/ui/layout.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { SettingList } from "./setting-list.tsx";

async function setNotifications(on: boolean): Promise<void> {
  const granted = on && (await Notification.requestPermission()) === "granted";
  notifications.set(granted);
  if (on && !granted) toast(t("notify.blocked"));
}

export function General() {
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
        <SettingList table="" />
      </Section>
      <Section title={t("settings.limits")} hint={t("settings.limits.hint")}>
        <SettingList table="limits" />
      </Section>
      <Section
        title={t("service")}
        hint={t("service.hint")}
        actions={
          <AskButton
            label={t("signOut")}
            warning={t("signOut.warning")}
            act={() => call("DELETE /api/cockpit/browsers")}
          />
        }
      >
        <SettingList table="service" />
      </Section>
    </>
  );
}

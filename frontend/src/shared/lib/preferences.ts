import { isMessageKey, type Language, type MessageKey, type Translate, translate } from "../../i18n/translate.ts";
import { savedStore } from "./store.ts";

export const theme = savedStore<"system" | "light" | "dark">("theme", "system");
export const language = savedStore<Language>("language", navigator.language.startsWith("ru") ? "ru" : "en");
export const chosenProject = savedStore("project", "");
export const notifications = savedStore("notifications", false);

/** The app is mounted anew when the language changes, so this needs no hook. */
export const t: Translate = (key, ...values) => translate(language.get(), key, ...values);

/** For a key that is made from the service's data, which a newer service may extend. */
export function tOr(key: string, fallback: string): string {
  return isMessageKey(key) ? (t as (key: MessageKey) => string)(key) : fallback;
}

/** The service names a few automations itself. The others have their files' names. */
export const automationName = (name: string): string => tOr(`automation.named.${name}`, name);

/** What GigaLoom ships is described in the reader's language. Anything else keeps its author's words. */
export function describe(isBuiltIn: boolean, name: string, description: string): string {
  return isBuiltIn ? tOr(`about.${name}`, description) : description;
}

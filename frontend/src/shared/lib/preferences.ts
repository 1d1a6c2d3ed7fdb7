import { ENGLISH } from "../../i18n/service/english.ts";
import { createReworder } from "../../i18n/service/sentences.ts";
import { isMessageKey, type Language, type MessageKey, type Translate, translate } from "../../i18n/translate.ts";
import { createStore, savedStore } from "./store.ts";

export const theme = savedStore<"system" | "light" | "dark">("theme", "system");
export const language = savedStore<Language>("language", navigator.language.startsWith("ru") ? "ru" : "en");
export const notifications = savedStore("notifications", false);

/** The app is mounted anew when the language changes, so this needs no hook. */
export const t: Translate = (key, ...values) => translate(language.get(), key, ...values);

/** For a key that is made from the service's data, which a newer service may extend. */
export function tOr(key: string, fallback: string): string {
  return isMessageKey(key) ? (t as (key: MessageKey) => string)(key) : fallback;
}

const inEnglish = createReworder(ENGLISH);

/** The Russian for the service's sentences is large, so it is fetched only for those who read Russian. */
export const serviceRussian = createStore<((text: string) => string) | undefined>(undefined);

export async function loadServiceRussian(): Promise<void> {
  const loaded = await import("../../i18n/service/russian.ts").catch(() => undefined);
  serviceRussian.set(loaded?.inRussian ?? inEnglish);
}

/** An error, a remedy or a notice from the service, in the reader's language. */
export function said(text: string): string {
  const reword = language.get() === "ru" ? serviceRussian.get() : undefined;
  return (reword ?? inEnglish)(text);
}

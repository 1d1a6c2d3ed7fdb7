import { MESSAGES } from "./messages.ts";

export type Language = "en" | "ru";
export type MessageKey = keyof typeof MESSAGES;

type Placeholders<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Placeholders<Rest> : never;
type Names<Key extends MessageKey> = Placeholders<(typeof MESSAGES)[Key][0]>;
type Values<Key extends MessageKey> = [Names<Key>] extends [never] ? [] : [Record<Names<Key>, string | number>];

/** The order of the forms that `|` separates in a message with a `{count}`. */
const PLURAL_FORMS: Record<Language, string[]> = { en: ["one", "other"], ru: ["one", "few", "many"] };
const plurals = { en: new Intl.PluralRules("en"), ru: new Intl.PluralRules("ru") };

export function translate<Key extends MessageKey>(language: Language, key: Key, ...[given]: Values<Key>): string {
  const values: Record<string, string | number> = given ?? {};
  const forms = MESSAGES[key][language === "en" ? 0 : 1].split("|");
  const form = forms[PLURAL_FORMS[language].indexOf(plurals[language].select(Number(values.count)))] ?? forms.at(-1);
  return (form ?? "").replace(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString(language) ?? "");
}

export type Translate = <Key extends MessageKey>(key: Key, ...values: Values<Key>) => string;

export function isMessageKey(key: string): key is MessageKey {
  return Object.hasOwn(MESSAGES, key);
}

import type { Session } from "../../../../src/sessions/api.ts";
import { translate } from "../../i18n/translate.ts";
import { t } from "../../shared/lib/preferences.ts";

/** The service begins the title of a session of its own with fixed words. The rest is a person's. */
export function titleOf({ title, purpose }: Pick<Session, "title" | "purpose">): string {
  if (purpose === "work") return title;
  const key = `session.opening.${purpose}` as const;
  const english = translate("en", key);
  return title.startsWith(english) ? t(key) + title.slice(english.length) : title;
}

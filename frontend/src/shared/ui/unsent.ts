import { useState } from "react";
import { chosenProject } from "../lib/preferences.ts";
import { mayHoldSecret } from "../lib/secrets.ts";

const STORAGE_KEY = "gigaloom.unsent";
/** The tab's storage is small, and requests need room in it too. */
const MAX_STORED_LENGTH = 100_000;

/** By field. */
type Texts = Record<string, string>;

/** By form. */
const unsent = new Map<string, Texts>(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]"));

/** A browser may write the tab's storage to disk, so what may hold a secret stays in memory only. */
function storable(texts: Texts): Texts {
  const fields = Object.entries(texts);
  return Object.fromEntries(fields.filter(([, text]) => text.length <= MAX_STORED_LENGTH && !mayHoldSecret(text)));
}

const isFilled = (texts: Texts): boolean => Object.keys(texts).length > 0;

function keep(form: string, texts: Texts): void {
  if (isFilled(texts)) unsent.set(form, texts);
  else unsent.delete(form);
  const stored = [...unsent].map(([key, all]) => [key, storable(all)] as const).filter(([, kept]) => isFilled(kept));
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(stored));
}

/** What was typed into a form and not sent, also before a reload. A form is known by its page, its project and `names`. */
export function useUnsent(...names: (string | undefined)[]) {
  const [key] = useState(() => JSON.stringify([location.pathname, chosenProject.get(), ...names]));
  const [restored, setRestored] = useState(unsent.get(key));
  return {
    restored,
    keep: (texts: Texts): void => keep(key, texts),
    forget(): void {
      keep(key, {});
      setRestored(undefined);
    },
  };
}

/** The same for a field on its own, which is known by `id` on every page. */
export function useUnsentText(id: string): [string, (text: string) => void] {
  const [text, setText] = useState(unsent.get(id)?.text ?? "");
  function change(typed: string): void {
    setText(typed);
    keep(id, typed ? { text: typed } : {});
  }
  return [text, change];
}

export const forgetUnsentText = (id: string): void => keep(id, {});

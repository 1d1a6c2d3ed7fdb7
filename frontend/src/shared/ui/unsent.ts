import { useState } from "react";
import { chosenProject } from "../lib/preferences.ts";

/** By form, and then by field. It is kept in this tab's memory only, so none of it reaches the disk. */
const unsent = new Map<string, Record<string, string>>();

/** What was typed into a form that closed without being sent. A form is known by its page, its project and `names`. */
export function useUnsent(...names: (string | undefined)[]) {
  const [key] = useState(() => JSON.stringify([location.pathname, chosenProject.get(), ...names]));
  const [restored, setRestored] = useState(unsent.get(key));
  return {
    restored,
    keep(texts: Record<string, string>): void {
      if (Object.keys(texts).length > 0) unsent.set(key, texts);
      else unsent.delete(key);
    },
    forget(): void {
      unsent.delete(key);
      setRestored(undefined);
    },
  };
}

import { createStore, type Store, savedStore } from "../../shared/lib/store.ts";

/** The composer's text, by session. The start page's is under "new". */
export const draftOf = (key: string): Store<string> => savedStore(`draft.${key}`, "");

export function addToDraft(key: string, text: string): void {
  const draft = draftOf(key);
  draft.set([draft.get(), text].filter(Boolean).join("\n\n"));
}

/** Counts the messages that this tab has sent, so that the conversation can go to its end. */
export const messagesSent = createStore(0);

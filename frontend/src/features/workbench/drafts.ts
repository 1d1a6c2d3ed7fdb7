import type { Attachment } from "../../../../src/contracts/attachments.ts";
import { createStore, type Store, savedStore } from "../../shared/lib/store.ts";

/** The composer's text, by session. The start page's is under "new". */
export const draftOf = (key: string): Store<string> => savedStore(`draft.${key}`, "");

export function addToDraft(key: string, text: string, files: readonly Attachment[] = []): void {
  attach(key, files);
  const draft = draftOf(key);
  draft.set([draft.get(), text].filter(Boolean).join("\n\n"));
}

export const attachmentsOf = (key: string): Store<Attachment[]> => savedStore(`attachments.${key}`, []);

export function detach(key: string, files: readonly Attachment[]): void {
  const store = attachmentsOf(key);
  store.set(store.get().filter(({ hash, name }) => !files.some((file) => file.hash === hash && file.name === name)));
}

export function attach(key: string, files: readonly Attachment[]): void {
  detach(key, files);
  attachmentsOf(key).set([...attachmentsOf(key).get(), ...files]);
}

/** Counts the messages that this tab has sent, so that the conversation can go to its end. */
export const messagesSent = createStore(0);

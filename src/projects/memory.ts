import { join } from "node:path";
import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { idRange, newId, theOnly } from "../core/ids.ts";
import { openJsonStore } from "../core/json-store.ts";
import { say } from "../core/messages/say.ts";
import { complaint } from "../core/problems.ts";
import { createRedactor } from "../core/redaction.ts";
import { sha256 } from "../core/security.ts";

const MAX_NOTES = 500;

export const NewNote = z.object({
  text: z.string().trim().min(1, complaint("complaint.empty")).max(4000),
  tags: z
    .array(
      z
        .string()
        .trim()
        .toLowerCase()
        .regex(/^[\p{L}\p{N}_-]{1,40}$/u, complaint("complaint.oneWord")),
    )
    .max(20)
    .default([]),
});
export const Note = NewNote.extend({ id: z.string(), createdAt: z.string() });
export type Note = z.infer<typeof Note>;

/** Notes about a project that go to its agents. They are the user's own, and stay out of the repository. */
export interface Memory {
  /** Those with any of the tags; all without. */
  list(root: string, tags?: readonly string[]): Note[];
  add(root: string, note: z.infer<typeof NewNote>): Note;
  remove(root: string, typed: string): Note;
}

export function createMemory(folder: string): Memory {
  const storeOf = (root: string) => openJsonStore(join(folder, `${sha256(root).slice(0, 24)}.json`), z.array(Note), []);
  return {
    list: (root, tags) =>
      storeOf(root)
        .read()
        .filter((note) => !tags || tags.some((tag) => note.tags.includes(tag.toLowerCase()))),
    add(root, given) {
      const store = storeOf(root);
      const note = { id: newId("note"), createdAt: new Date().toISOString(), ...given };
      if (createRedactor([]).text(note.text) !== note.text) {
        throw new GigaError("sensitive_content", say("projects.noteHoldsSecret"));
      }
      if (store.read().length >= MAX_NOTES) {
        throw new GigaError("too_large", say("projects.tooManyNotes", { max: MAX_NOTES }));
      }
      store.write([...store.read(), note]);
      return note;
    },
    remove(root, typed) {
      const store = storeOf(root);
      const matches = store.read().filter(({ id }) => id.startsWith(idRange("note", typed)[0]));
      const note = theOnly(matches, () => say("projects.unknownNote", { typed }));
      store.write(store.read().filter(({ id }) => id !== note.id));
      return note;
    },
  };
}

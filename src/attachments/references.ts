import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { GigaError } from "../core/errors.ts";
import { isFile } from "../core/files.ts";
import { say } from "../core/messages/say.ts";
import { requireSize, type Upload, uploadOf } from "./storage.ts";

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|([^\s"]+))/g;
const MAX_MENTIONS = 200;

/** The files that a prompt names as `@path` or `@"a path"`, looked for in each folder in turn. Any other @word is text. */
export function mentionedFiles(prompt: string, folders: readonly string[]): { name: string; path: string }[] {
  const words = new Set(Array.from(prompt.matchAll(MENTION), ([, quoted, bare]) => quoted ?? bare ?? ""));
  return [...words].slice(0, MAX_MENTIONS).flatMap((word) => {
    // A mention can end a sentence, or point at a line.
    const names = [word, word.replace(/[.,;:!?)]{1,4}$/, "").replace(/:\d{1,9}(-\d{1,9})?$/, "")];
    const candidates = names.flatMap((name) => folders.map((folder) => ({ name, path: resolve(folder, name) })));
    return candidates.find(({ path }) => isFile(path)) ?? [];
  });
}

export function readUpload(name: string, path: string): Upload {
  if (!isFile(path)) {
    throw new GigaError("not_found", say("sessions.attachmentNotFile", { path }));
  }
  requireSize(name, statSync(path).size);
  return uploadOf(name, readFileSync(path));
}

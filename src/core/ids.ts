import { createHash, randomBytes } from "node:crypto";
import { GigaError } from "./errors.ts";
import type { Advice } from "./messages/say.ts";

// Crockford's base 32, which leaves out the letters that read as digits.
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

export type IdKind =
  "ses" | "run" | "ask" | "rule" | "msg" | "call" | "proc" | "note" | "auto" | "term" | "land" | "pull";

const spell = (kind: IdKind, bytes: Buffer): string =>
  `${kind}_${Array.from(bytes, (byte) => ALPHABET[byte % 32]).join("")}`;

/** Random from the first character on, so that a short prefix is already unique. */
export function newId(kind: IdKind): string {
  return spell(kind, randomBytes(12));
}

/** The random part of an id. */
export function bareId(id: string): string {
  return id.slice(id.indexOf("_") + 1);
}

/** The range of ids that start with what a user typed, with or without the kind. */
export function idRange(kind: IdKind, typed: string): [from: string, to: string] {
  const prefix = typed.includes("_") ? typed : `${kind}_${typed}`;
  return [prefix, `${prefix}~`];
}

/** Whether what a user typed is the start of this id, with or without the kind. */
export function isNamedBy(id: string, typed: string): boolean {
  return id.startsWith(typed) || bareId(id).startsWith(typed);
}

/** The same id for the same thing, so that recording it twice makes no duplicate. */
export function derivedId(kind: IdKind, source: string): string {
  return spell(kind, createHash("sha256").update(source).digest().subarray(0, 12));
}

/** The one thing that what a user typed can mean. `why` says that it means nothing, or more than one thing. */
export function theOnly<T>(matches: readonly T[], why: (isAmbiguous: boolean) => Advice): T {
  const [found, other] = matches;
  if (found !== undefined && other === undefined) return found;
  throw new GigaError(found === undefined ? "not_found" : "ambiguous_id", why(found !== undefined));
}

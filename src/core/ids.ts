import { randomBytes } from "node:crypto";

// Crockford's base 32, which leaves out the letters that read as digits.
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

export type IdKind = "ses" | "run" | "ask" | "rule" | "msg" | "call" | "proc" | "note" | "auto";

/** Random from the first character on, so that a short prefix is already unique. */
export function newId(kind: IdKind): string {
  return `${kind}_${Array.from(randomBytes(12), (byte) => ALPHABET[byte % 32]).join("")}`;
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

import { existsSync, readdirSync } from "node:fs";
import type { NativeMessage } from "../contracts/native.ts";
import { Reason } from "../core/errors.ts";
import { isRecord } from "../core/json-codec.ts";
import { say } from "../core/messages/say.ts";
import { truncate } from "../core/text.ts";

export type Row = Record<string, unknown>;

/** Reads one agent's own history. Nothing here writes to it. */
export interface Connector {
  /** The files that may belong to this folder, or to one inside it. */
  files(home: string, folder: string): string[];
  /** Where the first row says that it ran, when the file's place does not tell. */
  folderIn?(first: Row): string | undefined;
  /** Whether a row can matter. The others are not even parsed. */
  wanted?: RegExp;
  /** Throws for a format that it does not know. */
  read(rows: Row[], path: string): { id: string; folder?: string | undefined; messages: NativeMessage[] };
}

export const unknownFormat = (): Reason => new Reason(say("native.unknownFormat"));

export function entriesOf(folder: string, options: { recursive?: boolean } = {}): string[] {
  return existsSync(folder)
    ? readdirSync(folder, { ...options, encoding: "utf8" }).map((name) => `${folder}/${name}`)
    : [];
}

// What agents put in the user's role although no user typed it.
const INJECTED =
  /^\s*(<(system-reminder|session_context|environment_context|user_instructions|turn_aborted|command-\w+|local-command-\w+)\b|\[Request interrupted|# AGENTS\.md instructions)/;

/** A message from its text, or from a list of parts of which some have text. */
export function messageFrom(role: NativeMessage["role"], content: unknown, when: unknown): NativeMessage[] {
  const parts = [content].flat().map((part) => (isRecord(part) ? part.text : part));
  const text = parts
    .filter((part) => typeof part === "string" && !(role === "user" && INJECTED.test(part)))
    .join("\n")
    .trim();
  const time = new Date(typeof when === "string" || typeof when === "number" ? when : Number.NaN).toJSON();
  return text && time ? [{ role, text, time }] : [];
}

export const callFrom = (name: unknown, input: unknown, when: unknown): NativeMessage[] =>
  messageFrom(
    "tool",
    truncate(`${name} ${typeof input === "string" ? input : JSON.stringify(input ?? {})}`, 500),
    when,
  );

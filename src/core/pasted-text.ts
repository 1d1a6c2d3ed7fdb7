import { isRecord } from "./json-codec.ts";

// What comes along when a file is copied from a chat or a web page.

const COMMAND_FIELD = /^(run|command|checks|setup|preview)$/;
const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"/gs;

/** The line of the first fence, counting from 1, or 0 when there is none. */
export function fenceLine(lines: readonly string[]): number {
  return lines.findIndex((line) => /^(```|~~~)/.test(line)) + 1;
}

function hasUnquotedNoBreakSpace(command: unknown): boolean {
  return typeof command === "string" && /[\u00a0\u2007\u202f]/.test(command.replace(QUOTED, ""));
}

/** The path to the first shell command in a settings or automation file that such a space would break. */
export function commandWithNoBreakSpace(value: unknown, path: string[] = []): string[] | undefined {
  if (!isRecord(value) && !Array.isArray(value)) return undefined;
  for (const [key, field] of Object.entries(value)) {
    // A list under `run` is a program and its arguments, which no shell splits.
    const isCommand = COMMAND_FIELD.test(key) || path.at(-1) === "checks";
    if (isCommand && hasUnquotedNoBreakSpace(field)) return [...path, key];
    const found = commandWithNoBreakSpace(field, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

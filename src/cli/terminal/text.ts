import { duration } from "../../core/text.ts";

// Escape sequences, and then any control or direction character that could move the cursor or reorder a line.
// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it finds
const COLOUR = /\x1b\[[\d;]*m/g;
const HAZARD = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Shows control characters as symbols, for text that a person is about to judge. */
export function visible(text: string): string {
  return text.replace(HAZARD, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}

/** Makes an agent's or a user's text harmless in a terminal. */
export function plain(text: string): string {
  return visible(text.replace(COLOUR, "").replace(/\r(?=\n|$)/g, ""));
}

export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, " ").trim();
}

export function indent(text: string, prefix = "  "): string {
  return text.replace(/^/gm, prefix);
}

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Paint = Record<keyof typeof CODES, (text: string) => string>;

export function paintFor(stream: { isTTY?: boolean }, env: NodeJS.ProcessEnv): Paint {
  const enabled = stream.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  const entries = Object.entries(CODES).map(([name, [on, off]]) => [
    name,
    (text: string) => (enabled ? `\x1b[${on}m${text}\x1b[${off}m` : text),
  ]);
  return Object.fromEntries(entries);
}

function widthOf(cell = ""): number {
  const text = cell.replace(COLOUR, "");
  if (/^[ -~]*$/.test(text)) return text.length;
  // Loading it takes 3 ms, which every command would otherwise pay.
  const library: typeof import("fast-string-width") = require("fast-string-width");
  return library.default(text);
}

/** Columns padded to line up. The last is free text and is left as it is. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths =
    rows[0]?.slice(0, -1).map((_, column) => rows.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0)) ??
    [];
  const pad = (cell: string, column: number): string => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => [...row.slice(0, -1).map(pad), row.at(-1)].join("  ").trimEnd()).join("\n");
}

export function ago(time: string): string {
  return `${duration(Math.round((Date.now() - Date.parse(time)) / 1000) * 1000).replace(".0", "")} ago`;
}

/** A time to come, by the local clock and by how far off it is. */
export function upcoming(time: string): string {
  const wait = Date.parse(time) - Date.now();
  const weekday = wait > 12 * 3_600_000 ? "short" : undefined;
  const clock = new Date(time).toLocaleString("en-GB", { weekday, hour: "2-digit", minute: "2-digit" });
  return `${clock} (in ${duration(wait)})`;
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB"][power]}`;
}

/** A name and its value on each line. */
export function showFacts(facts: readonly (readonly string[])[], paint: Paint): string {
  return table(facts.map(([name = "", value = ""]) => [paint.dim(name), oneLine(value)]));
}

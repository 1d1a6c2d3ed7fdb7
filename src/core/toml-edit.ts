import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { isRecord } from "./json-codec.ts";

export type TomlScalar = string | number | boolean;

const HEADER = /^\s*\[\[?([^\]]+)\]\]?\s*(#.*)?$/;
const ASSIGNMENT = /^(\s*([\w."'\s-]+?)\s*=\s*)("(?:[^"\\]|\\.)*"|'[^']*'|[^\s#]+)(.*)$/;

const bare = (key: string): string => key.replace(/["'\s]/g, "");

/** Every value by its dotted key, so that an empty table and a missing one compare equal. */
export function flattenTables(table: object, prefix = ""): Record<string, unknown> {
  const entries = Object.entries(table).flatMap(([name, value]) =>
    isRecord(value) ? Object.entries(flattenTables(value, `${prefix}${name}.`)) : [[prefix + name, value]],
  );
  return Object.fromEntries(entries);
}

function editLines(lines: string[], key: string, literal: string | undefined): string[] {
  let table = "";
  // Where a new line for the key could go: after the last line of the closest table that holds it.
  let place = { table, index: 0 };
  for (const [index, line] of lines.entries()) {
    const header = HEADER.exec(line)?.[1];
    if (header) table = `${bare(header)}.`;
    const [, start, name = "", , rest] = ASSIGNMENT.exec(line) ?? [];
    if (start && table + bare(name) === key) {
      return lines.toSpliced(index, 1, ...(literal === undefined ? [] : [start + literal + rest]));
    }
    if (key.startsWith(table) && table.length >= place.table.length && /^\s*[^\s#]/.test(line)) {
      place = { table, index: index + 1 };
    }
  }
  if (literal === undefined) return lines;
  const name = key.slice(place.table.length);
  const dot = name.lastIndexOf(".");
  const hasDottedSibling = lines.some((line) => bare(line).startsWith(name.slice(0, dot + 1)));
  if (dot === -1 || hasDottedSibling) return lines.toSpliced(place.index, 0, `${name} = ${literal}`);
  const gap = lines.at(-1) ? [""] : [];
  return [...lines, ...gap, `[${place.table}${name.slice(0, dot)}]`, `${name.slice(dot + 1)} = ${literal}`];
}

/**
 * Sets a dotted key, or removes it when the value is null, and leaves every other line as it was.
 * Gives nothing when the text is laid out so that an edit of one line cannot do it.
 */
export function editToml(text: string, key: string, value: TomlScalar | null): string | undefined {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
  const edited = editLines(lines, key, value === null ? undefined : JSON.stringify(value))
    .map((line) => line + newline)
    .join("");
  const { [key]: _, ...others } = flattenTables(parse(text));
  try {
    const wanted = value === null ? others : { ...others, [key]: value };
    return isDeepStrictEqual(flattenTables(parse(edited)), wanted) ? edited : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces or removes a whole table, and leaves every other line as it was. Gives nothing when that cannot be done. */
export function editTomlTable(text: string, key: readonly string[], table: unknown): string | undefined {
  const name = key.join(".");
  const isOurs = (dotted: string): boolean => dotted === name || dotted.startsWith(`${name}.`);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  let inside = false;
  const kept = text.split(/(?<=\n)/).filter((line) => {
    const header = HEADER.exec(line.trimEnd())?.[1];
    if (header) inside = isOurs(bare(header));
    return !inside || /^\s*(#|$)/.test(line);
  });
  const nested = key.reduceRight((inner, part) => ({ [part]: inner }), table);
  const added = table === undefined ? "" : stringify(nested).trim();
  const edited = [kept.join("").trimEnd(), added.replaceAll("\n", newline)]
    .filter(Boolean)
    .map((part) => part + newline)
    .join(newline);
  const others = Object.entries(flattenTables(parse(text))).filter(([dotted]) => !isOurs(dotted));
  try {
    const wanted = { ...Object.fromEntries(others), ...flattenTables(parse(added)) };
    return isDeepStrictEqual(flattenTables(parse(edited)), wanted) ? edited : undefined;
  } catch {
    return undefined;
  }
}

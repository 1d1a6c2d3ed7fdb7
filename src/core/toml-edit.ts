import { isDeepStrictEqual } from "node:util";
import type { TomlDocument } from "@decimalturn/toml-patch";
import { parse, stringify } from "smol-toml";
import { isRecord } from "./json-codec.ts";

export type TomlScalar = string | number | boolean;

type Block = TomlDocument["cst"][number];

/** A table's header or an assignment, and the lines that it is written on. */
interface Entry {
  key: string[];
  first: number;
  last: number;
}

/** This parser keeps positions and comments. It is large, so it loads only for an edit or an error. */
function parseDocument(text: string): TomlDocument {
  const library: typeof import("@decimalturn/toml-patch") = require("@decimalturn/toml-patch");
  return library.parseDocument(text);
}

const startsWith = (key: readonly string[], start: readonly string[]): boolean =>
  start.every((part, index) => key[index] === part);

/** Every value by its dotted key, so that an empty table and a missing one compare equal. */
export function flattenTables(table: object, prefix = ""): Record<string, unknown> {
  const entries = Object.entries(table).flatMap(([name, value]) =>
    isRecord(value) ? Object.entries(flattenTables(value, `${prefix}${name}.`)) : [[prefix + name, value]],
  );
  return Object.fromEntries(entries);
}

function entriesOf(blocks: readonly Block[], table: string[] = []): Entry[] {
  const repeats = new Map<string, number>();
  return blocks.flatMap((block): Entry[] => {
    if ("raw" in block) return [];
    const first = block.loc.start.line;
    if ("value" in block) return [{ key: [...table, ...block.key.value], first, last: block.loc.end.line }];
    const name = block.key.item.value;
    const index = repeats.get(name.join(".")) ?? 0;
    repeats.set(name.join("."), index + 1);
    const key = block.type === "TableArray" ? [...name, String(index)] : name;
    return [{ key, first, last: first }, ...entriesOf(block.items, key)];
  });
}

/** The line where a field is written, or else the closest table or value that holds it. */
export function lineOf(text: string, field: readonly string[]): number {
  const entries = entriesOf(parseDocument(text).cst);
  const entry =
    entries.find(({ key }) => startsWith(key, field)) ?? entries.findLast(({ key }) => startsWith(field, key));
  return entry?.first ?? 1;
}

/** The library's own removal also takes the comments above an entry, which are the user's. */
function without(text: string, name: readonly string[]): string {
  const entries = entriesOf(parseDocument(text).cst).filter(({ key }) => startsWith(key, name));
  const isRemoved = (line: number): boolean => entries.some(({ first, last }) => first <= line && line <= last);
  return text
    .split(/(?<=\n)/)
    .filter((_, index) => !isRemoved(index + 1))
    .join("");
}

function withValue(table: unknown, [name, ...rest]: readonly string[], value: unknown): unknown {
  if (name === undefined) return value;
  const others = isRecord(table) ? table : {};
  return { ...others, [name]: withValue(others[name], rest, value) };
}

/** Gives the edited text only if it says what the old one did, apart from this key. */
function verified(text: string, key: readonly string[], value: unknown, edit: () => string): string | undefined {
  const wanted = flattenTables(withValue(parse(text), key, value ?? {}) ?? {});
  try {
    const edited = edit();
    return isDeepStrictEqual(flattenTables(parse(edited)), wanted) ? edited : undefined;
  } catch {
    return undefined;
  }
}

/** Sets a value, or removes it when that is null, and leaves the rest as it was. Gives nothing when that cannot be done. */
export function editToml(text: string, key: readonly string[], value: TomlScalar | null): string | undefined {
  return verified(text, key, value, () => {
    if (value === null) return without(text, key);
    const document = parseDocument(text || "\n");
    document.patch(withValue(document.toJsObject, key, value));
    return document.toTomlString;
  });
}

/** The same for a whole table, which goes at the end. Undefined removes it. */
export function editTomlTable(text: string, key: readonly string[], table: unknown): string | undefined {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const added = table === undefined ? "" : stringify(withValue({}, key, table)).trim();
  return verified(text, key, table, () =>
    [without(text, key).trimEnd(), added.replaceAll("\n", newline)]
      .filter(Boolean)
      .map((part) => part + newline)
      .join(newline),
  );
}

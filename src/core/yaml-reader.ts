import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  parseDocument,
} from "yaml";
import type * as z from "zod";
import { GigaError, messageOf } from "./errors.ts";
import { isRecord } from "./json-codec.ts";
import { commandWithNoBreakSpace, FENCE, fenceLine, NO_BREAK_SPACE } from "./pasted-text.ts";

const MAX_LENGTH = 4_000_000;
const MAX_KEYS = 1000;
const MAX_ALIASES = 10_000;
const MAX_DEPTH = 50;
/** What a value counts for beside its text, so that a great many empty ones reach the limit too. */
const VALUE_LENGTH = 4;

const count = (limit: number): string => limit.toLocaleString("en");

type Refuse = (node: unknown, problem: string, remedy?: string) => GigaError;

function checkKeys(pairs: readonly { key: unknown }[], refuse: Refuse): void {
  const seen = new Set<string>();
  for (const { key } of pairs) {
    if (seen.size === MAX_KEYS) {
      throw refuse(key, `a mapping can have at most ${count(MAX_KEYS)} keys.`, "Split it, or use a list.");
    }
    const name = String(key);
    if (seen.has(name) && name !== "<<") throw refuse(key, `${name} is given twice.`, "Keep one of them.");
    seen.add(name);
  }
}

/** Visits each node once, and refuses what would be too large or endless with its aliases written out. */
function checkLimits(document: Document, refuse: Refuse): void {
  const anchors = new Map<string, { length?: number }>();
  let aliases = 0;

  function lengthOf(node: unknown, depth: number): number {
    if (isPair(node)) return lengthOf(node.key, depth) + lengthOf(node.value, depth);
    if (!isNode(node)) return 0;
    if (depth > MAX_DEPTH) throw refuse(node, `this is nested more than ${MAX_DEPTH} deep.`);
    if (isAlias(node)) {
      aliases += 1;
      if (aliases > MAX_ALIASES) throw refuse(node, `a file can have at most ${count(MAX_ALIASES)} aliases.`);
      const length = anchors.get(node.source)?.length;
      if (length !== undefined) return length;
      throw refuse(node, `*${node.source} refers to no finished anchor above it.`, "Quote text that starts with *.");
    }

    const anchor: { length?: number } = {};
    if (node.anchor) anchors.set(node.anchor, anchor);
    if (isMap(node)) checkKeys(node.items, refuse);
    let length = VALUE_LENGTH + (isScalar(node) ? String(node.value).length : 0);
    for (const item of isCollection(node) ? node.items : []) length += lengthOf(item, depth + 1);
    if (length > MAX_LENGTH) {
      const problem = `with its aliases written out, this is longer than ${count(MAX_LENGTH)} characters.`;
      throw refuse(node, problem, "Use fewer aliases, or split the file.");
    }
    anchor.length = length;
    return length;
  }
  lengthOf(document.contents, 0);
}

function dropEmptyFields(value: unknown): void {
  if (!isRecord(value)) return;
  for (const key of Object.keys(value)) if (value[key] === null) delete value[key];
}

/** A field with nothing after its colon reads as null. Where the schema has no use for that, it counts as left out. */
function validate<T>(value: unknown, schema: z.ZodType<T>): z.ZodSafeParseResult<T> {
  const result = schema.safeParse(value);
  if (result.success) return result;
  for (const { path } of result.error.issues.filter(({ code }) => code.startsWith("invalid_"))) {
    let holder = value;
    for (const key of path.slice(0, -1)) holder = Object(holder)[key];
    const field = String(path.at(-1));
    if (!isRecord(holder)) continue;
    if (holder[field] === null) delete holder[field];
    // A union reports its choices' faults at its own path.
    else dropEmptyFields(holder[field]);
  }
  return schema.safeParse(value);
}

/** The node at a path or, when the file stops short of it, the nearest one above. */
function nodeAt(document: Document, path: readonly PropertyKey[]): unknown {
  for (let length = path.length; length > 0; length--) {
    const node = document.getIn(path.slice(0, length), true);
    if (isNode(node)) return node;
  }
  return document.contents;
}

function explain(document: Document, issue: z.core.$ZodIssue | undefined, refuse: Refuse): GigaError {
  const path = issue?.path ?? [];
  const node = nodeAt(document, path);
  if (issue?.code === "unrecognized_keys") {
    const [name] = issue.keys;
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === name) : undefined;
    return refuse(pair?.key ?? node, `${[...path, name].join(".")}: no such field`);
  }
  const isEmpty = isScalar(node) && node.value === null;
  return refuse(node, `${path.join(".") || "the file"}: ${isEmpty ? "is empty" : issue?.message}`);
}

function plainValue(document: Document, refuse: Refuse): unknown {
  try {
    return document.toJS({ maxAliasCount: -1 }) ?? {};
  } catch (error) {
    throw refuse(document.contents, messageOf(error), "Correct the file.");
  }
}

export function readYaml<T>(name: string, text: string, schema: z.ZodType<T>): T {
  const refuseLine = (line: number, problem: string, remedy = "Correct that line."): GigaError =>
    new GigaError("invalid_config", { message: `${name}:${line}: ${problem}`, remedy });
  if (text.length > MAX_LENGTH) {
    throw refuseLine(1, `a file can have at most ${count(MAX_LENGTH)} characters.`, "Split it.");
  }

  const lines = text.split(/\r\n?|\n/);
  const lineCounter = new LineCounter();
  const refuse: Refuse = (node, problem, remedy) =>
    refuseLine(lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line || 1, problem, remedy);
  // The parser's own search for a repeated key compares each with every other, so `checkKeys` does that.
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, merge: true, logLevel: "silent" } as const;
  const document = parseDocument(lines.join("\n"), options);

  /** What pasting left in the file is the likelier cause of any fault, so it is named first. */
  function pastingFault(): GigaError | undefined {
    const fence = fenceLine(lines);
    if (fence > 0) return refuseLine(fence, FENCE.problem, FENCE.remedy);
    const spaced = lines.findIndex((line) => /^[ -]*([\w-]+:)?\u00a0/.test(line)) + 1;
    if (spaced === 0) return undefined;
    return refuseLine(spaced, "this has a no-break space, which YAML reads as text.", "Replace it with a plain space.");
  }

  const [error] = document.errors;
  if (error) {
    const remedy = "Correct that line. Indent with spaces, and quote text that holds a colon or starts with {{.";
    throw pastingFault() ?? refuseLine(lineCounter.linePos(error.pos[0]).line, error.message, remedy);
  }
  checkLimits(document, refuse);
  const value = plainValue(document, refuse);
  const result = validate(value, schema);
  if (!result.success) throw pastingFault() ?? explain(document, result.error.issues[0], refuse);
  const command = commandWithNoBreakSpace(value);
  if (!command) return result.data;
  throw refuse(nodeAt(document, command), `${command.join(".")}: ${NO_BREAK_SPACE.problem}`, NO_BREAK_SPACE.remedy);
}

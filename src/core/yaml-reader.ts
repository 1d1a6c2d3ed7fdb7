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
import { faultAt, type GigaError, messageOf } from "./errors.ts";
import { isRecord } from "./json-codec.ts";
import { type Advice, joined, type Message, say } from "./messages/say.ts";
import { commandWithNoBreakSpace, fenceLine } from "./pasted-text.ts";
import { complaintOf } from "./problems.ts";

const MAX_LENGTH = 4_000_000;
const MAX_KEYS = 1000;
const MAX_ALIASES = 10_000;
const MAX_DEPTH = 50;
/** What a value counts for beside its text, so that a great many empty ones reach the limit too. */
const VALUE_LENGTH = 4;

type Refuse = (node: unknown, problem: Advice) => GigaError;

function checkKeys(pairs: readonly { key: unknown }[], refuse: Refuse): void {
  const seen = new Set<string>();
  for (const { key } of pairs) {
    if (seen.size === MAX_KEYS) {
      throw refuse(key, say("input.tooManyKeys", { max: MAX_KEYS }));
    }
    const name = String(key);
    if (seen.has(name) && name !== "<<") throw refuse(key, say("input.keyTwice", { name }));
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
    if (depth > MAX_DEPTH) throw refuse(node, say("input.tooDeep", { max: MAX_DEPTH }));
    if (isAlias(node)) {
      aliases += 1;
      if (aliases > MAX_ALIASES) throw refuse(node, say("input.tooManyAliases", { max: MAX_ALIASES }));
      const length = anchors.get(node.source)?.length;
      if (length !== undefined) return length;
      throw refuse(node, say("input.noAnchor", { name: node.source }));
    }

    const anchor: { length?: number } = {};
    if (node.anchor) anchors.set(node.anchor, anchor);
    if (isMap(node)) checkKeys(node.items, refuse);
    let length = VALUE_LENGTH + (isScalar(node) ? String(node.value).length : 0);
    for (const item of isCollection(node) ? node.items : []) length += lengthOf(item, depth + 1);
    if (length > MAX_LENGTH) {
      throw refuse(node, say("input.aliasesTooLong", { max: MAX_LENGTH }));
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
    return refuse(pair?.key ?? node, say("input.noSuchField", { field: [...path, name].join(".") }));
  }
  const isEmpty = isScalar(node) && node.value === null;
  const field = path.join(".") || say("input.wholeFile");
  const problem = isEmpty ? say("complaint.empty") : complaintOf(issue);
  return refuse(node, say("input.wrongField", { field, problem }));
}

function plainValue(document: Document, refuse: Refuse): unknown {
  try {
    return document.toJS({ maxAliasCount: -1 }) ?? {};
  } catch (error) {
    throw refuse(document.contents, joined([messageOf(error), say("input.correctFile")]));
  }
}

export function readYaml<T>(name: string | Message, text: string, schema: z.ZodType<T>): T {
  if (text.length > MAX_LENGTH) throw faultAt(name, 1, say("input.fileTooLong", { max: MAX_LENGTH }));

  const lines = text.split(/\r\n?|\n/);
  const lineCounter = new LineCounter();
  const refuse: Refuse = (node, problem) =>
    faultAt(name, lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line || 1, problem);
  // The parser's own search for a repeated key compares each with every other, so `checkKeys` does that.
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, merge: true, logLevel: "silent" } as const;
  const document = parseDocument(lines.join("\n"), options);

  /** What pasting left in the file is the likelier cause of any fault, so it is named first. */
  function pastingFault(): GigaError | undefined {
    const fence = fenceLine(lines);
    if (fence > 0) return faultAt(name, fence, say("input.codeFence"));
    const spaced = lines.findIndex((line) => /^[ -]*([\w-]+:)?\u00a0/.test(line)) + 1;
    if (spaced === 0) return undefined;
    return faultAt(name, spaced, say("input.noBreakSpaceInYaml"));
  }

  const [error] = document.errors;
  if (error) {
    const problem = say("input.yamlSyntax", { code: error.code, text: error.message, braces: "{{" });
    throw pastingFault() ?? faultAt(name, lineCounter.linePos(error.pos[0]).line, problem);
  }
  checkLimits(document, refuse);
  const value = plainValue(document, refuse);
  const result = validate(value, schema);
  if (!result.success) throw pastingFault() ?? explain(document, result.error.issues[0], refuse);
  const command = commandWithNoBreakSpace(value);
  if (!command) return result.data;
  throw refuse(nodeAt(document, command), say("input.noBreakSpaceInCommand", { field: command.join(".") }));
}

import { dirname, isAbsolute } from "node:path";
import { MAX_PROMPT_LENGTH } from "../../../../contracts/execution.ts";
import { MAX_TASKS, TaskId } from "../../../../contracts/tasks.ts";
import { GigaError } from "../../../../core/errors.ts";
import { listed, type Message, say } from "../../../../core/messages/say.ts";
import { listOf, quoteLines, truncate } from "../../../../core/text.ts";
import { wholeTitleFrom } from "../../../../sessions/api.ts";
import type { Found, ListFile, Reading } from "../found.ts";
import { groupBy } from "../grouping.ts";
import { afterBullet, type Block, blocksOf, textOf } from "./blocks.ts";
import { type Entry, type Selection, selectEntries } from "./entries.ts";
import { marksOf } from "./marks.ts";
import { orderOf } from "./order.ts";
import { descendantsOf, isNode, linesOf, type Node, outlineOf } from "./outline.ts";

/** Of the text under one heading, which each of its tasks repeats. */
const MAX_CONTEXT_LENGTH = 4000;
const MAX_INDENT = 200;

const linesText = (lines: readonly number[]): string => listOf(lines.map(String));
const unclear = (file: string, cause: Message) =>
  new GigaError("invalid_config", say("lists.unclear", { file, cause }));

/** Gives the headings and items that a task stands under, each with the text that opens it. */
function createContexts({ entries }: Selection, file: ListFile) {
  const work = new Set(entries.flatMap(({ node, parents }) => [node, ...parents]));
  const openings = new Map<Node, string>();
  const used = new Set<number>();
  const cut: number[] = [];

  function openingOf(node: Node): string {
    const end = node.parts.findIndex((part) => isNode(part) && (work.has(part) || isHeading(part)));
    const lines = linesOf(node.parts.slice(0, end < 0 ? undefined : end));
    for (const { number } of lines) used.add(number);
    const text = [node.kind === "section" ? node.line.text : node.text, textOf(lines)].filter(Boolean).join("\n");
    if (text.length > MAX_CONTEXT_LENGTH) cut.push(node.line.number || 1);
    openings.set(node, truncate(text, MAX_CONTEXT_LENGTH));
    return truncate(text, MAX_CONTEXT_LENGTH);
  }

  const folder = isAbsolute(file.path) ? "." : dirname(file.path);
  const list = folder === "." || folder.startsWith(".git") ? "a list" : `a list in the folder ${folder}`;
  function contextOf({ parents }: Entry): string {
    const text = parents.map((node) => openings.get(node) ?? openingOf(node)).filter(Boolean);
    const origin = `This task is one item of ${list}. Do only this item.`;
    if (text.length === 0) return list === "a list" ? "" : origin;
    return `${origin} For context, it stands under:\n\n${quoteLines(text.join("\n\n"))}`;
  }
  return { contextOf, used, cut };
}

const isHeading = ({ kind, depth }: Node): boolean => kind === "section" && depth <= 6;

function foundOf(file: ListFile, entry: Entry, context: string): Found {
  const { id, node, parents, firstLine, title, details } = entry;
  const text = [firstLine, textOf(details)].filter(Boolean).join("\n\n");
  const prompt = [text, context].filter(Boolean).join("\n\n");
  const refuse = (problem: Message): GigaError =>
    new GigaError("invalid_config", say("tasks.wrongItem", { file: file.path, line: node.line.number, problem }));
  if (!entry.omission && id !== undefined && !TaskId.safeParse(id).success) throw refuse(say("tasks.wrongId"));
  if (prompt.length > MAX_PROMPT_LENGTH) throw refuse(say("tasks.itemTooLong", { max: MAX_PROMPT_LENGTH }));
  const items = [...parents, ...(node.kind === "section" ? descendantsOf(node) : [])];
  return {
    id,
    prompt,
    text,
    title: wholeTitleFrom(title || text),
    source: `${file.name} 1 ${truncate(text.split("\n", 1)[0] ?? "", 500)}`,
    key: truncate(title || text, 500),
    place: parents.map((parent) => parent.text).join("\n"),
    relatives: items.filter(({ kind }) => kind === "item").map((item) => marksOf(item, []).firstLine),
    isLeftOut: entry.omission !== undefined,
  };
}

function requireReadable(file: string, blocks: readonly Block[]): void {
  const open = blocks.find((block) => "isClosed" in block && !block.isClosed && block.lines.some(isItemLine));
  if (open) throw unclear(file, say("lists.unclosed", { line: open.first.number, isCode: open.kind === "code" }));
  const deep = blocks.find(({ kind, first }) => kind === "item" && first.indent > MAX_INDENT);
  if (deep) throw unclear(file, say("lists.tooDeep", { line: deep.first.number }));
}

const isItemLine = ({ text }: { text: string }): boolean => afterBullet(text) !== undefined;

/** All that is in no task's prompt. `used` has the lines that are. */
function leftOutOf({ omitted, sections }: Selection, blocks: readonly Block[], used: ReadonlySet<number>): Message[] {
  const items = [...omitted].flatMap(([omission, all]) => {
    const lines = ["boxless", "table", "text"].includes(omission) ? all.filter((line) => !used.has(line)) : all;
    return lines.length > 0 ? say("lists.omitted", { omission, count: lines.length, lines: linesText(lines) }) : [];
  });
  const whole = (["finished", "postponed", "notes"] as const).flatMap((purpose) => {
    const those = sections.filter((one) => one.purpose === purpose && !used.has(one.node.line.number));
    const names = those.map(({ node }) =>
      say("lists.section", { name: truncate(node.text, 60), line: node.line.number }),
    );
    return names.length > 0 ? say("lists.sections", { purpose, sections: listed(names, 20) }) : [];
  });
  const hidden = blocks
    .filter(({ kind, first }) => kind === "comment" || (kind === "code" && !used.has(first.number)))
    .flatMap(({ lines }) => lines.filter(({ text }) => afterBullet(text)?.startsWith("[ ]")))
    .map(({ number }) => number);
  const samples = say("lists.omitted", { omission: "hidden", count: hidden.length, lines: linesText(hidden) });
  return [...items, ...whole, ...(hidden.length > 0 ? [samples] : [])];
}

/** Reads a Markdown file as its author meant it, or refuses it. `isKnown` asks the backlog for an id. */
export function readMarkdown(file: ListFile, source: string, isKnown: (id: string) => boolean): Reading {
  const { blocks, hasFrontMatter } = blocksOf(file.path, source);
  requireReadable(file.path, blocks);
  const selection = selectEntries(outlineOf(blocks));
  const { entries, hasBoxes, doubt } = selection;
  if (doubt) throw unclear(file.path, doubt);
  if (entries.length === 0) {
    const isFenced = blocks.some(({ kind, lines }) => kind === "code" && lines.some(isItemLine));
    throw new GigaError("invalid_config", say("tasks.noList", { file: file.path, isFenced }));
  }
  const tasks = entries.filter(({ omission }) => !omission);
  if (tasks.length > MAX_TASKS) {
    throw new GigaError("too_large", say("tasks.tooMany", { count: tasks.length, max: MAX_TASKS }));
  }

  const { contextOf, used, cut } = createContexts(selection, file);
  const found = new Map(entries.map((entry) => [entry, foundOf(file, entry, entry.omission ? "" : contextOf(entry))]));
  const ownLines = new Set(entries.flatMap(({ node, details }) => [node.line, ...details]));
  for (const { number } of ownLines) used.add(number);
  const prose = blocks.flatMap(({ lines }) => lines).filter((line) => !ownLines.has(line));
  const order = orderOf(entries, { file: file.path, prose, isKnown });
  for (const [entry, draft] of found) {
    const earlier = [...(order.after.get(entry) ?? [])];
    draft.after = earlier.filter((one) => typeof one === "string");
    draft.follows = earlier.flatMap((one) => (typeof one === "string" ? [] : (found.get(one) ?? [])));
  }

  const shapes = [...groupBy(tasks, ({ node }) => (node.kind === "item" && hasBoxes ? "box" : node.kind))];
  const hasContext = [...found.values()].some(({ prompt, text }) => prompt !== text);
  return {
    found: [...found.values()],
    account: [
      ...shapes.map(([shape, { length }]) => say("lists.shape", { shape, count: length })),
      ...(hasContext ? [say("lists.context")] : []),
      ...order.account,
    ],
    leftOut: [
      ...leftOutOf(selection, blocks, used),
      ...order.leftOut,
      ...(hasFrontMatter ? [say("lists.frontMatter")] : []),
      ...(cut.length > 0 ? [say("lists.contextCut", { max: MAX_CONTEXT_LENGTH, lines: linesText(cut) })] : []),
    ],
  };
}

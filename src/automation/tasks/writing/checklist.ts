import { MAX_PROMPT_LENGTH } from "../../../contracts/execution.ts";
import { TaskId } from "../../../contracts/tasks.ts";
import { GigaError } from "../../../core/errors.ts";
import { type Message, say } from "../../../core/messages/say.ts";
import { listOf, truncate } from "../../../core/text.ts";
import { wholeTitleFrom } from "../../../sessions/api.ts";
import type { Found } from "./adding.ts";

// People indent lists more loosely than Markdown allows, so this goes by one rule: whatever is indented further than
// an item belongs to it.

const ITEM = /^(?:[-*+•]|\d{1,9}[.)])(?:\s+|$|(?=\[))(?:\[\s?([xX✓✔-]?)\s?\](?![(:[])\s*)?(.*)$/s;
const BARE_BOX = /^\[([xX]?) ?\]\s+(.*)$/s;
const FENCE = /^(`{3,}|~{3,})/;
const RULE = /^([-*_])(\s*\1){2,}$/;
const FIELD = /^(?:[-*+]\s+)?(id|after):\s*(.+)$/;
const TRAILING_FIELD = /\s\((id|after):\s*([^()]+)\)$/;

interface Line {
  number: number;
  indent: number;
  /** Without its indentation. */
  text: string;
  isCode: boolean;
}

interface Item {
  line: Line;
  box: "open" | "ticked" | undefined;
  title: string;
  details: Line[];
}

export interface Reading {
  drafts: Found[];
  leftOut: Message[];
}

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  let inComment = false;
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const content = raw.trim();
    const indent = raw.slice(0, raw.length - raw.trimStart().length).replaceAll("\t", "    ").length;
    if (inComment || (!fence && content.startsWith("<!--"))) {
      inComment = !content.includes("-->");
      continue;
    }
    const mark = FENCE.exec(content)?.[1];
    lines.push({ number: index + 1, indent, text: content, isCode: Boolean(fence ?? mark) });
    if (!fence) fence = mark;
    else if (content === mark && mark.startsWith(fence)) fence = undefined;
  }
  return lines;
}

function itemAt(line: Line): Item | undefined {
  if (line.isCode || RULE.test(line.text)) return undefined;
  const [whole, tick, title = ""] = ITEM.exec(line.text) ?? BARE_BOX.exec(line.text) ?? [];
  if (whole === undefined) return undefined;
  if (tick === undefined) return { line, box: undefined, title, details: [] };
  return { line, box: tick ? "ticked" : "open", title, details: [] };
}

/** A sentence that was wrapped, or a block of code, goes on right under its item without being indented. */
function continues(item: Item, line: Line, previous: Line | undefined): boolean {
  if (line.text === "" || line.indent > item.line.indent) return true;
  const isOwnBlock = !line.isCode && (itemAt(line) || /^#{1,6}\s/.test(line.text) || RULE.test(line.text));
  return !isOwnBlock && (previous?.text !== "" || previous.isCode);
}

/** The items that no task holds. A ticked item, and a plain one in a checklist, is only a heading for those under it. */
function itemsOf(lines: readonly Line[], isTask: (item: Item) => boolean): Item[] {
  const items: Item[] = [];
  let open: Item | undefined;
  for (const [index, line] of lines.entries()) {
    const item = itemAt(line);
    const isUnder = open && continues(open, line, lines[index - 1]);
    if (open && isUnder && (isTask(open) || !item?.box)) {
      open.details.push(line);
    } else {
      if (item) items.push(item);
      open = item;
    }
  }
  return items;
}

function splitFields({ title, details }: Item): { title: string; details: Line[]; id?: string; after: string[] } {
  const fields: Record<string, string[]> = { id: [], after: [] };
  const take = (name = "", value = ""): void => {
    fields[name]?.push(...value.split(/[\s,`[\]]+/).filter(Boolean));
  };
  let rest = title;
  for (let field = TRAILING_FIELD.exec(rest); field; field = TRAILING_FIELD.exec(rest)) {
    take(field[1], field[2]);
    rest = rest.slice(0, field.index);
  }
  const others = details.filter(({ text, isCode }) => {
    const field = isCode ? null : FIELD.exec(text);
    if (field) take(field[1], field[2]);
    return !field;
  });
  return { title: rest.trim(), details: others, id: fields.id?.join(" ") || undefined, after: fields.after ?? [] };
}

function textOf(details: readonly Line[]): string {
  const margin = details.reduce((least, { text, indent }) => (text ? Math.min(least, indent) : least), Infinity);
  const lines = details.map(({ text, indent }) => (text ? " ".repeat(indent - margin) + text : ""));
  return lines.join("\n").trim();
}

function draftOf(file: string, item: Item): Omit<Found, "source"> {
  const { title, details, id, after } = splitFields(item);
  const prompt = [title, textOf(details)].filter(Boolean).join("\n\n");
  const refuse = (problem: Message): GigaError =>
    new GigaError("invalid_config", say("tasks.wrongItem", { file, line: item.line.number, problem }));
  if (id !== undefined && !TaskId.safeParse(id).success) throw refuse(say("tasks.wrongId"));
  if (prompt.length > MAX_PROMPT_LENGTH) throw refuse(say("tasks.itemTooLong", { max: MAX_PROMPT_LENGTH }));
  return { id, after, prompt, title: wholeTitleFrom(prompt) };
}

/** Each unticked item is a task. In a file with no boxes at all, each item of a list is. */
export function readChecklist(file: string, text: string): Reading & { finished: string[] } {
  const lines = linesOf(text);
  const hasBoxes = lines.some((line) => itemAt(line)?.box);
  const isTask = ({ box }: Item): boolean => !hasBoxes || box === "open";
  const items = itemsOf(lines, isTask);
  if (items.length === 0) {
    const isFenced = lines.some(({ isCode, text: code }) => isCode && ITEM.test(code));
    throw new GigaError("invalid_config", say("tasks.noList", { file, isFenced }));
  }

  const repeats = new Map<string, number>();
  const drafts = items
    .filter(isTask)
    .map((item) => draftOf(file, item))
    .filter(({ prompt }) => prompt !== "")
    .map((draft) => {
      const [firstLine = ""] = draft.prompt.split("\n", 1);
      const repeat = (repeats.get(firstLine) ?? 0) + 1;
      repeats.set(firstLine, repeat);
      return { ...draft, source: `${file} ${repeat} ${truncate(firstLine, 500)}` };
    });

  const ticked = items.filter(({ box }) => box === "ticked");
  const isHeading = ({ line }: Item, index: number): boolean => (items[index + 1]?.line.indent ?? 0) > line.indent;
  const plain = items.filter((item, index) => hasBoxes && !item.box && !isHeading(item, index));
  const describe = (those: Item[], id: "tasks.tickedItems" | "tasks.boxlessItems"): Message[] =>
    those.length > 0
      ? [say(id, { count: those.length, lines: listOf(those.map(({ line }) => `${line.number}`)) })]
      : [];
  return {
    drafts,
    finished: ticked.flatMap((item) => splitFields(item).id ?? []),
    leftOut: [...describe(ticked, "tasks.tickedItems"), ...describe(plain, "tasks.boxlessItems")],
  };
}

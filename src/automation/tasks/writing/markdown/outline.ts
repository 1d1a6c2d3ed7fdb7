import type { Block, Line } from "./blocks.ts";
import { isPhase, purposeOf, standingOf } from "./words.ts";

const BOX = /^(?:\[\s?([xX✓✔хХ~/>!?-]?)\s?\](?![(:]|\[[^\]]*\]\S)(\\?\*(?=\s))?|(☐)|[☑☒])\s*/u;
const STRUCK = /^(?:~~.+~~|[✓✔✅])/u;
const CAPTION = /^(?:[^.!?]{1,60}:\W{0,2}|\*\*[^*]{1,60}\*\*|(?:<details>)?<summary>.*<\/summary>)$/;
const TASK_COLUMN = /^\W*(?:task|title|to-?do|item|what|description|задача)\W*$/i;
const STATUS_COLUMN = /^\W*(?:status|state|done|статус)\W*$/i;
/** Below the deepest heading. */
const CAPTION_DEPTH = 7;

export type Box = "open" | "ticked" | "optional" | "marked";

/** A heading, a list's item or a table's row, with all that stands under it. */
export interface Node {
  kind: "section" | "item" | "row";
  line: Line;
  /** Its first line, without bullet or box. */
  text: string;
  box: Box | undefined;
  /** Its text is struck out, or its status says that it is not to be done. */
  isStruck: boolean;
  depth: number;
  /** What stands directly under it, in order. */
  parts: (Node | Block)[];
}

export const isNode = (part: Node | Block): part is Node => "parts" in part;
export const childrenOf = (node: Node): Node[] => node.parts.filter(isNode);
export const descendantsOf = (node: Node): Node[] =>
  childrenOf(node).flatMap((child) => [child, ...descendantsOf(child)]);

export function linesOf(parts: readonly (Node | Block)[]): Line[] {
  return parts.flatMap((part) => {
    if (!isNode(part)) return part.kind === "rule" ? [] : part.lines;
    return part.kind === "row" ? [part.line] : [part.line, ...linesOf(part.parts)];
  });
}

function boxOf([, mark, star, empty]: RegExpExecArray): Box {
  if (mark === "" || empty) return star ? "optional" : "open";
  return mark && "~/>!?-".includes(mark) ? "marked" : "ticked";
}

function nodeOf(kind: Node["kind"], line: Line, written: string, depth: number): Node {
  const box = BOX.exec(written);
  const text = written.slice(box?.[0].length ?? 0);
  const isStruck = kind !== "section" && STRUCK.test(text);
  return { kind, line, text, box: box ? boxOf(box) : undefined, isStruck, depth, parts: [] };
}

const textBlock = (first: Line, lines = [first]): Block => ({ kind: "text", first, lines });

/** The rows of a table of tasks. The other cells of a row are its details. */
function rowsOf({ header, rows, lines, first }: Block & { kind: "table" }): Node[] | undefined {
  const hasBoxes = rows.some((cells) => cells.some((cell) => BOX.test(cell)));
  const named = header.findIndex((name) => TASK_COLUMN.test(name));
  const column = named < 0 && hasBoxes ? (rows[0] ?? []).findIndex((cell) => /\p{L}{2}/u.test(cell)) : named;
  const status = header.findIndex((name) => STATUS_COLUMN.test(name));
  if (column < 0 || (!hasBoxes && status < 0 && !/task|to-?do|задача/i.test(header[column] ?? ""))) return undefined;
  const label = header.findIndex((name) => /^(?:id|#|№)$/i.test(name));

  return rows.map((cells, index) => {
    const line = lines[index + 2] ?? first;
    const box = cells.map((cell) => BOX.exec(cell)?.[0].trim()).find(Boolean);
    const title = (cells[column] ?? "").replace(BOX, "");
    const row = nodeOf("row", line, [box, cells[label]?.replace(/^\d+$/, "#$&"), title].filter(Boolean).join(" "), 0);
    const details = cells.flatMap((cell, at) =>
      at === column || at === label || !cell.replace(BOX, "") ? [] : { ...line, text: `${header[at]}: ${cell}` },
    );
    const isStruck = STRUCK.test(title) || standingOf(cells[status] ?? "") !== undefined;
    return { ...row, isStruck, parts: [textBlock(line, details)] };
  });
}

/** A line such as "Later:" that stands right above a list heads it, as a heading would. */
function splitCaptions(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block, index): Block[] => {
    const last = block.lines.at(-1);
    const canEndInOne = block.kind === "text" || (block.kind === "item" && block.lines.length > 1);
    if (!canEndInOne || !last || last.indent > 0 || blocks[index + 1]?.kind !== "item") return [block];
    const isAlone = block.lines.length === 1 && last.text.length < 30;
    const isNamed = isAlone && (purposeOf(last.text) !== undefined || isPhase(last.text));
    const headsDetails = block.kind === "item" && (blocks[index + 1]?.first.indent ?? 0) > block.first.indent;
    if (headsDetails || !(CAPTION.test(last.text) || isNamed)) return [block];
    const caption: Block = { kind: "heading", first: last, lines: [last], text: last.text, depth: CAPTION_DEPTH };
    return block.lines.length > 1 ? [{ ...block, lines: block.lines.slice(0, -1) }, caption] : [caption];
  });
}

/** Nests the blocks: under a heading by its depth, and under an item whatever is indented further than it. */
export function outlineOf(blocks: readonly Block[]): Node {
  const root = nodeOf("section", { number: 0, indent: 0, text: "", isQuoted: false }, "", 0);
  const sections = [root];
  const items: Node[] = [];
  let previous: Block | undefined;

  for (const block of splitCaptions(blocks.filter(({ kind }) => kind !== "comment"))) {
    const { first } = block;
    // Code or a sentence can go on right under its item without being indented.
    const goesOn = ["code", "text"].includes(block.kind) && previous?.lines.at(-1)?.number === first.number - 1;
    while (!goesOn && (items.at(-1)?.line.indent ?? -1) >= first.indent) items.pop();
    previous = block;

    if (block.kind === "heading" && items.length === 0) {
      while ((sections.at(-1)?.depth ?? 0) >= block.depth) sections.pop();
      const section = nodeOf("section", first, block.text, block.depth);
      sections.at(-1)?.parts.push(section);
      sections.push(section);
      continue;
    }
    if (block.kind !== "item" && items.length === 0 && sections.at(-1)?.depth === CAPTION_DEPTH) sections.pop();
    const { parts } = items.at(-1) ?? sections.at(-1) ?? root;
    if (block.kind === "item") {
      const item = nodeOf("item", first, block.text, 0);
      const [, second, ...others] = block.lines;
      if (second) item.parts.push(textBlock(second, [second, ...others]));
      parts.push(item);
      items.push(item);
    } else {
      const rows = block.kind === "table" && items.length === 0 ? rowsOf(block) : undefined;
      for (const part of rows ?? [block]) parts.push(part);
    }
  }
  return root;
}

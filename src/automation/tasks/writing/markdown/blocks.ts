import { Marked, type MarkedToken } from "marked";
import { GigaError } from "../../../../core/errors.ts";
import { say } from "../../../../core/messages/say.ts";

// People indent and mark lists more loosely than Markdown allows. So the parser is given the lines without their
// indentation and with regular bullets, and says what each is. What belongs to what is left to the indentation.

const BULLET = /^(?:(?:[-*+•]|\d{1,9}[.)])(?:\s+|$|(?=\[.?\]))|(?=\[[ xX]?\]\s|[☐☑☒]))/;
const RULE = /^([-*_])(?:\s*\1){2,}$/;
const QUOTE = /^(?:> ?)+/;
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n\s*(?:#.*\n\s*)?[\w-]+ ?[:=][\s\S]*?\n(?:\1|\.\.\.)[ \t]*(?=\n|$)/;

/** The time to parse a paragraph grows with the square of its length. */
const MAX_PARAGRAPH_LINES = 2000;

export interface Line {
  number: number;
  indent: number;
  /** Without its indentation. */
  text: string;
  isQuoted: boolean;
}

export type Block = { first: Line; lines: Line[] } & (
  | { kind: "text" | "rule" }
  | { kind: "code" | "comment"; isClosed: boolean }
  | { kind: "item"; text: string }
  | { kind: "heading"; text: string; depth: number }
  | { kind: "table"; header: string[]; rows: string[][] }
);

// Other HTML, and a link's definition, would swallow the items that follow them.
const parser = new Marked({
  tokenizer: { html: (source) => (source.startsWith("<!--") ? false : undefined), def: () => undefined },
});

function lineOf(raw: string, index: number): Line {
  const unquoted = raw.replace(QUOTE, "");
  const indent = unquoted.slice(0, unquoted.length - unquoted.trimStart().length).replaceAll("\t", "    ").length;
  return { number: index + 1, indent, text: unquoted.trim(), isQuoted: unquoted !== raw };
}

/** What follows the bullet, if the line has one. */
export const afterBullet = (text: string): string | undefined =>
  BULLET.test(text) && !RULE.test(text) ? text.replace(BULLET, "") : undefined;

function blockOf(token: MarkedToken, first: Line, lines: Line[]): Block {
  const place = { first, lines };
  switch (token.type) {
    case "list_item":
      return { ...place, kind: "item", text: afterBullet(first.text) ?? first.text };
    case "heading":
      return first.indent < 4
        ? { ...place, kind: "heading", text: token.text, depth: token.depth }
        : { ...place, kind: "text" };
    case "code":
      return { ...place, kind: "code", isClosed: lines.length > 1 && /^[`~]{3,}$/.test(lines.at(-1)?.text ?? "") };
    case "html":
      return { ...place, kind: "comment", isClosed: token.raw.includes("-->") };
    case "table": {
      const [header = [], ...rows] = [token.header, ...token.rows].map((cells) => cells.map(({ text }) => text));
      return { ...place, kind: "table", header, rows };
    }
    default:
      return { ...place, kind: token.type === "hr" ? "rule" : "text" };
  }
}

function requireShortParagraphs(file: string, lines: readonly Line[]): void {
  let start = 0;
  for (const { number, text } of lines) {
    if (text === "" || BULLET.test(text) || text.startsWith("|")) start = number;
    if (number - start <= MAX_PARAGRAPH_LINES) continue;
    const problem = say("lists.longParagraph", { max: MAX_PARAGRAPH_LINES });
    throw new GigaError("too_large", say("tasks.wrongItem", { file, line: start + 1, problem }));
  }
}

/** The file's blocks in their order, without its front matter. */
export function blocksOf(file: string, source: string): { blocks: Block[]; hasFrontMatter: boolean } {
  const whole = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const body = whole.replace(FRONT_MATTER, (matter) => matter.replace(/[^\n]/g, ""));
  const lines = body.split("\n").map(lineOf);
  requireShortParagraphs(file, lines);
  const plain = lines.map(({ text }) => {
    if (afterBullet(text) !== undefined) return text.includes("-->") ? "- item -->" : "- item";
    return text.startsWith(">") ? "quotation" : text;
  });
  const tokens = new parser.Lexer(parser.defaults).blockTokens(plain.join("\n")) as MarkedToken[];

  const blocks: Block[] = [];
  let next = 0;
  for (const token of tokens.flatMap((one): MarkedToken[] => (one.type === "list" ? one.items : [one]))) {
    const count = token.raw.split("\n").filter((text) => text.trim()).length;
    while (plain[next] === "") next += 1;
    const start = next;
    for (let taken = 0; taken < count; next += 1) if (plain[next] !== "") taken += 1;
    const first = lines[start];
    if (first && count > 0) blocks.push(blockOf(token, first, lines.slice(start, next)));
  }
  return { blocks, hasFrontMatter: body !== whole };
}

/** The lines as they were written, less the indentation that they share. */
export function textOf(lines: readonly Line[]): string {
  const margin = lines.reduce((least, { text, indent }) => (text ? Math.min(least, indent) : least), Infinity);
  const written = lines.map(({ number, indent, text }, index) => {
    const gap = number - (lines[index - 1]?.number ?? number) > 1 ? "\n" : "";
    return text ? gap + " ".repeat(indent - margin) + text : "";
  });
  return written.join("\n").trim();
}

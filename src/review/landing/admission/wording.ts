import { truncate } from "../../../core/text.ts";

// Words a change's one commit. Nothing here reads git or a session.

const WIDTH = 72;
/** A batch's messages share one command line. */
const MAX_MESSAGE_LENGTH = 16_000;
const MAX_SUMMARY_LENGTH = 4000;

const PROPOSAL = /^(`{3,})commit[^\S\n]*\n([\s\S]*?)^\1/gm;
const TRAILER = /^([\w-]+|BREAKING CHANGE): \S|^\s+\S/;
const FIX_UP = /^(fixup|squash|amend)! /;
const SAYS_NOTHING = /^(done|ok)[.!]?$/i;

export interface Material {
  title: string;
  /** The messages of the commits on the session's branch, oldest first. */
  commits: readonly string[];
  /** What its agent said of the turns that made the change. */
  summaries: readonly string[];
  /** All its answers, oldest first. One may propose a message, as it is asked to when a hook has refused one. */
  answers: readonly string[];
  /** The subjects of the messages that a hook has refused. */
  refused: readonly string[];
}

export const subjectOf = (message: string): string => message.split("\n", 1).join();

export const withSubject = (message: string, subject: string | null | undefined): string =>
  subject ? subject.replace(/\s+/g, " ") + message.slice(subjectOf(message).length) : message;

const linesIn = (message: string): string => [...new Set(message.split("\n").filter(Boolean))].join("\n");

/** An agent's own message has been through the hooks already, and one that appends a line would do so twice. */
export const withoutRepeats = (given: string, left: string): string =>
  linesIn(given) === linesIn(left) ? given : left;

const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");

/** Breaks between words, and indents the rest of a list's item under its text. */
function wrapLine(line: string): string {
  const [marker = ""] = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?/.exec(line) ?? [];
  const lines: string[] = [];
  let current = marker;
  for (const word of line.slice(marker.length).split(/ +/)) {
    const isFirst = current.length === marker.length;
    if (isFirst || current.length + word.length < WIDTH) {
      current += isFirst ? word : ` ${word}`;
    } else {
      lines.push(current);
      current = " ".repeat(marker.length) + word;
    }
  }
  return [...lines, current].join("\n").trimEnd();
}

/** To git, a line that begins with `#` is a comment, and one of dashes ends the message of a mailed patch. */
function asBody(markdown: string): string {
  let isCode = false;
  const lines = markdown.split(/\r?\n/).flatMap((line) => {
    const isFence = /^\s*```/.test(line);
    if (isFence) isCode = !isCode;
    if (isFence || /^-{3,}\s*$/.test(line)) return [];
    return isCode ? `    ${line}`.trimEnd() : wrapLine(line.replace(/^#+\s+/, ""));
  });
  return lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
}

function splitTrailers(message: string): { text: string; trailers: string[] } {
  const gap = message.lastIndexOf("\n\n");
  const last = message.slice(gap + 2);
  const hasTrailers = gap !== -1 && /^\S/.test(last) && last.split("\n").every((line) => TRAILER.test(line));
  return hasTrailers
    ? { text: message.slice(0, gap), trailers: last.split(/\n(?=\S)/) }
    : { text: message, trailers: [] };
}

/** The first commit says what the change is. The later ones follow as a list, and all trailers come last. */
function squash(messages: readonly string[]): string {
  const parts = messages.map(splitTrailers);
  const [first = "", ...later] = parts.map(({ text }) => text);
  const listed = later.filter((text) => !FIX_UP.test(text)).map((text) => `* ${text}`);
  return paragraphs(first, ...listed, [...new Set(parts.flatMap(({ trailers }) => trailers))].join("\n"));
}

function choose({ title, commits, summaries, answers, refused }: Material): string {
  const isUntried = (message: string): boolean => !refused.includes(subjectOf(message));
  const proposals = answers.flatMap((answer) =>
    Array.from(answer.matchAll(PROPOSAL), ([, , text = ""]) => text.trim()),
  );
  const proposal = proposals.findLast(Boolean);
  const untried = commits.filter(isUntried);
  if (proposal && (isUntried(proposal) || untried.length === 0)) return proposal;
  if (commits.length > 0) return squash(untried.length > 0 ? untried : commits);
  const said = summaries.map((text) => text.trim()).filter((text) => !SAYS_NOTHING.test(text));
  return paragraphs(title, ...new Set(said.map((text) => asBody(truncate(text, MAX_SUMMARY_LENGTH)))));
}

/** The agent's own message if it wrote one, and else the title with its summary. */
export function wordCommit(material: Material): string {
  const { text, trailers } = splitTrailers(choose(material).replaceAll("\0", ""));
  return truncate(paragraphs(truncate(text, MAX_MESSAGE_LENGTH), trailers.join("\n")), 2 * MAX_MESSAGE_LENGTH);
}

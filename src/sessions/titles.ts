import { MAX_TITLE_LENGTH } from "../contracts/execution.ts";

const MAX_DERIVED_LENGTH = 60;

function firstLineOf(prompt: string): string {
  const line = /\S.{0,400}/u.exec(prompt)?.[0] ?? "";
  const text = line
    .replace(/^#+\s+/, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return text || "Untitled";
}

/** The prompt's first line, cut between words where it has any, and never inside a character. */
export function titleFromPrompt(prompt: string): string {
  const text = firstLineOf(prompt);
  if (text.length <= MAX_DERIVED_LENGTH) return text;

  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  if (characters.length <= MAX_DERIVED_LENGTH) return text;
  const cut = characters.slice(0, MAX_DERIVED_LENGTH).join("");
  const lastSpace = cut.lastIndexOf(" ");
  return `${lastSpace > cut.length / 2 ? cut.slice(0, lastSpace) : cut}…`;
}

/** The prompt's first line, uncut. Of one that is a whole paragraph, its first sentence. */
export function wholeTitleFrom(prompt: string): string {
  const line = firstLineOf(prompt);
  if (line.length <= MAX_TITLE_LENGTH) return line;
  const [sentence] = new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(line);
  const title = sentence?.segment.trim().replace(/\.$/, "") ?? line;
  return title.length <= MAX_TITLE_LENGTH ? title : titleFromPrompt(prompt);
}

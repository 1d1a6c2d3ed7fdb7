const MAX_DERIVED_LENGTH = 60;

/** The prompt's first line, cut between words where it has any, and never inside a character. */
export function titleFromPrompt(prompt: string): string {
  const line = /\S.{0,400}/u.exec(prompt)?.[0] ?? "";
  const text = line
    .replace(/^#+\s+/, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  if (text.length <= MAX_DERIVED_LENGTH) return text || "Untitled";

  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  if (characters.length <= MAX_DERIVED_LENGTH) return text;
  const cut = characters.slice(0, MAX_DERIVED_LENGTH).join("");
  const lastSpace = cut.lastIndexOf(" ");
  return `${lastSpace > cut.length / 2 ? cut.slice(0, lastSpace) : cut}…`;
}

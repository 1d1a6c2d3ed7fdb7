// The Cockpit imports this file too, so it has no schemas.

interface Quotable {
  path: string;
  line: number;
  removed: boolean;
  isOutdated?: boolean | undefined;
  code: string;
  text: string;
}

export const hasWords = ({ text }: Pick<Quotable, "text">): boolean => text.trim() !== "";

export function quoteComment({ path, line, removed, isOutdated, code, text }: Quotable): string {
  const remark = (removed && " (removed line)") || (isOutdated && " (the line has changed since)") || "";
  return `${path}:${line}${remark}\n> ${code}\n${text}`;
}

/** What the agent reads: the message, and then each comment under its line. */
export function withComments(text: string, comments: readonly Quotable[]): string {
  const notes = comments.length > 0 ? ["Review comments:", ...comments.map(quoteComment)] : [];
  return [text, ...notes].filter(Boolean).join("\n\n");
}

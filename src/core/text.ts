/** The nearest index at or before `index` that does not split a surrogate pair. */
export function characterBoundary(text: string, index: number): number {
  const before = text.charCodeAt(index - 1);
  return before >= 0xd800 && before <= 0xdbff ? index - 1 : index;
}

export function truncate(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, characterBoundary(text, limit - 1))}…`;
}

export function keepEnd(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(characterBoundary(text, text.length - limit));
}

export function quoteLines(text: string): string {
  return text.replace(/^/gm, "> ");
}

/** A program and its arguments as a person would type them, and as a shell reads them back. */
export function commandLineOf(words: readonly string[]): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map(quoted).join(" ");
}

export function countOf(count: number, noun: string): string {
  // Loading the locale's data would be a tenth of a quick command's time.
  return `${count < 1000 ? count : count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** "a, b, c and 4 more" */
export function listOf(items: readonly string[], limit = 10): string {
  const shown = items.slice(0, limit).join(", ");
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds) / 1000;
  if (seconds < 10) return `${seconds.toFixed(1)}s`;
  if (seconds < 120) return `${Math.round(seconds)}s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)}h` : `${Math.round(seconds / 86_400)}d`;
}

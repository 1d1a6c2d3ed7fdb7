/** Text of agents and issues must not become markup, a link, or a mention of somebody. */
export function asMarkdownText(text: string): string {
  const parts = text.replace(/[\s\p{Cc}]+/gu, " ").split(/(`[^`|\\]+`)/);
  const escaped = (part: string): string =>
    part.replace(/[\\`*_[\]<>|~&#!]/g, "\\$&").replace(/@|:(?=\/\/)/g, "$&\u200b");
  return parts.map((part, index) => (index % 2 === 1 ? part : escaped(part))).join("");
}

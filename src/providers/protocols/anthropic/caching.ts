const MAX_MARKS = 4;

/** A tool's definition, or a block of content. */
export interface Markable {
  type?: string;
  cache_control?: unknown;
  [field: string]: unknown;
}

interface Prompt {
  tools: Markable[];
  system: Markable[];
  messages: { role: string; content: Markable[] }[];
}

/**
 * Anthropic caches a prompt only up to a mark, and the other protocols have none. So the instructions are marked,
 * which other conversations share; the end, for the next request; and the previous request's end, because the
 * provider looks back only 20 blocks from a mark. A client's own marks are kept, and ours only follow them.
 */
export function markForCache({ tools, system, messages }: Prompt): void {
  const blocks = [...tools, ...system, ...messages.flatMap(({ content }) => content)];
  const marked = blocks.filter((block) => block.cache_control);
  for (const block of marked.slice(0, -MAX_MARKS)) block.cache_control = undefined;
  // Writing to the cache costs extra, which a single question would never earn back.
  if (tools.length === 0 && messages.length < 2) return;

  const ends = messages.filter(({ role }) => role === "user").map(({ content }) => content.at(-1));
  const lastMarked = blocks.findLastIndex((block) => block.cache_control);
  let room = MAX_MARKS - marked.length;
  for (const block of [ends.at(-1), ends.at(-2), system.at(-1) ?? tools.at(-1)]) {
    if (!block || room <= 0 || blocks.lastIndexOf(block) <= lastMarked) continue;
    block.cache_control = { type: "ephemeral" };
    room -= 1;
  }
}

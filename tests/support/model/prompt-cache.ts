import { createHash } from "node:crypto";
import { blocksOf } from "./strictness.ts";

const LOOK_BACK = 20;
const MIN_TOKENS = 1024;

/** The tokens of a request that were read from the cache, and those that were written to it. */
export interface CacheUse {
  read: number;
  written: number;
}

/** Anthropic's prompt cache: a mark stores the prompt up to it, and finds a stored one up to 20 blocks before it. */
export function createPromptCache(): (body) => CacheUse {
  const stored = new Set<string>();
  return (body) => {
    const hash = createHash("sha256").update(body.model ?? "");
    let tokens = 0;
    const prefixOf = ({ cache_control, ...block }) => {
      const text = JSON.stringify(block);
      tokens += Math.floor(text.length / 4);
      return { key: hash.update(text).copy().digest("hex"), tokens, isMarked: Boolean(cache_control) };
    };
    const prefixes = [...(body.tools ?? []), ...blocksOf(body.system)].map(prefixOf);
    // A change of these keeps the tools and instructions, and loses the messages.
    hash.update(JSON.stringify([body.thinking, body.tool_choice, body.output_config?.effort]));
    prefixes.push(...(body.messages ?? []).flatMap(({ content }) => blocksOf(content)).map(prefixOf));

    const marks = prefixes.filter((prefix) => prefix.isMarked && prefix.tokens >= MIN_TOKENS);
    const inReach = marks.flatMap((mark) => prefixes.slice(0, prefixes.indexOf(mark) + 1).slice(-LOOK_BACK));
    const read = Math.max(0, ...inReach.filter(({ key }) => stored.has(key)).map((prefix) => prefix.tokens));
    for (const { key } of marks) stored.add(key);
    return { read, written: (marks.at(-1)?.tokens ?? 0) - read };
  };
}

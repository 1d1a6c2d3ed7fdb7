import type { UsageReport } from "../../contracts/harness.ts";
import type { AcpDescriptor } from "./descriptor.ts";
import type { PromptResult } from "./protocol.ts";

/** Our input includes the cache, and our output the reasoning. Agents differ in both, and their total shows how. */
export function tokensOf(
  usage: NonNullable<PromptResult["usage"]>,
  { countsThoughtsApart }: Pick<AcpDescriptor, "countsThoughtsApart">,
): UsageReport {
  const cachedTokens = usage.cachedReadTokens ?? 0;
  const cache = cachedTokens + (usage.cachedWriteTokens ?? 0);
  const thoughts = usage.thoughtTokens ?? 0;
  const unexplained = (usage.totalTokens ?? 0) - usage.inputTokens - usage.outputTokens;
  const isCacheApart = unexplained === cache || unexplained === cache + thoughts;
  const areThoughtsApart = countsThoughtsApart || unexplained === thoughts + (isCacheApart ? cache : 0);
  return {
    inputTokens: usage.inputTokens + (isCacheApart ? cache : 0),
    outputTokens: usage.outputTokens + (areThoughtsApart ? thoughts : 0),
    cachedTokens,
  };
}

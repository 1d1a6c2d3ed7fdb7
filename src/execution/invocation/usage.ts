import type { Usage } from "../../contracts/execution.ts";
import type { UsageReport } from "../../contracts/harness.ts";
import type { MeteredRequest, Pricer } from "../../contracts/providers.ts";

/** What an agent says its whole conversation has cost: before this run, and by its latest report. */
export interface ConversationCost {
  before: number;
  now: number | undefined;
}

export function withContext(usage: Usage, { contextTokens, contextWindow }: UsageReport): Usage {
  return {
    ...usage,
    contextTokens: contextTokens || usage.contextTokens,
    contextWindow: contextWindow || usage.contextWindow,
  };
}

/** One request without a price makes the whole cost unknown. */
export function addMetered(usage: Usage, { costUsd, ...tokens }: MeteredRequest): Usage {
  const before = usage.inputTokens + usage.outputTokens === 0 ? 0 : usage.costUsd;
  return {
    ...addUsage(usage, tokens, { before: 0, now: undefined }),
    costUsd: before === null || costUsd === null ? null : Number((before + costUsd).toFixed(9)),
  };
}

function addUsage(usage: Usage, report: UsageReport, cost: ConversationCost): Usage {
  cost.now = report.conversationCostUsd ?? cost.now;
  // A total below the earlier one means that the agent started counting again.
  const spent = cost.now === undefined ? null : cost.now - (cost.now >= cost.before ? cost.before : 0);
  return {
    ...withContext(usage, report),
    inputTokens: usage.inputTokens + (report.inputTokens ?? 0),
    cachedTokens: usage.cachedTokens + (report.cachedTokens ?? 0),
    outputTokens: usage.outputTokens + (report.outputTokens ?? 0),
    costUsd: spent === null ? null : Number(spent.toFixed(6)),
  };
}

/** The agent's own figure wins. One that does not know a model's price reports none, or 0. */
export function addPriced(usage: Usage, report: UsageReport, cost: ConversationCost, pricer?: Pricer): Usage {
  const added = addUsage(usage, report, cost);
  if (!pricer || cost.now) return added;
  const { inputTokens = 0, cachedTokens = 0, outputTokens = 0 } = report;
  const price = pricer({ inputTokens, cachedTokens, outputTokens });
  return { ...added, costUsd: Number(((usage.costUsd ?? 0) + price).toFixed(9)) };
}

/** A part that used tokens at an unknown price makes the whole cost unknown. */
export function sumOf(earlier: Usage | undefined, later: Usage): Usage {
  if (!earlier) return later;
  const costs = [earlier, later].filter((part) => part.inputTokens + part.outputTokens > 0).map((part) => part.costUsd);
  const isKnown = costs.length > 0 && !costs.includes(null);
  return {
    ...addUsage(earlier, later, { before: 0, now: undefined }),
    costUsd: isKnown ? Number(((earlier.costUsd ?? 0) + (later.costUsd ?? 0)).toFixed(9)) : null,
  };
}

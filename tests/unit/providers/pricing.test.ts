import { expect, test } from "vitest";
import { NO_USAGE } from "../../../src/contracts/execution.ts";
import { addPriced } from "../../../src/execution/invocation/usage.ts";
import { pricerFor } from "../../../src/providers/pricing.ts";

const TOKENS = { inputTokens: 100_000, cachedTokens: 50_000, outputTokens: 1000 };
const at = (baseUrl, prices = {}) => ({ baseUrl, prices });
const priceOf = async (model, provider?, own = {}) => (await pricerFor(model, provider, own))?.(TOKENS);

test("tokens are priced by the provider, else by the user, else by the vendor's list", async () => {
  const own = { "gpt-5": { input: 2, cached: 1, output: 10 } };
  const listed = 0.05 * 1.25 + 0.05 * 0.125 + 0.001 * 10;

  expect(await priceOf("gpt-5", at("http://127.0.0.1:1", { "gpt-5": { input: 1, output: 0 } }), own)).toBe(0.1);
  expect(await priceOf("gpt-5", undefined, own)).toBe(0.16);
  expect(await priceOf("gpt-5")).toBeCloseTo(listed, 6);
  expect(await priceOf("openai/gpt-5")).toBeCloseTo(listed, 6);
  expect(await priceOf("gpt-5", at("http://127.0.0.1:1"))).toBeUndefined();
  for (const unknown of ["auto", "constructor", "home/made"]) expect(await priceOf(unknown)).toBeUndefined();
});

test("an agent's own cost wins over a price", () => {
  const cost = { before: 0, now: undefined };
  const add = (usage, report) => addPriced(usage, report, cost, ({ outputTokens }) => outputTokens / 1000);
  const priced = add(add(NO_USAGE, TOKENS), { ...TOKENS, conversationCostUsd: 0 });

  expect(priced.costUsd).toBe(2);
  expect(add(priced, { conversationCostUsd: 0.5 }).costUsd).toBe(0.5);
});

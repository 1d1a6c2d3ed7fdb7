import type { Price, Pricer } from "../contracts/providers.ts";
import { costOf, type Provider } from "./profiles.ts";

/** A provider's list prices are looked up by its address, so a model that is served locally gets none. */
export async function pricerFor(
  model: string,
  provider: Provider | undefined,
  own: Record<string, Price>,
): Promise<Pricer | undefined> {
  const prices = { ...own, ...provider?.prices };
  if (Object.hasOwn(prices, model)) {
    return ({ inputTokens: input, cachedTokens: cached, outputTokens: output }) =>
      costOf({ prices }, model, { input, cached, output }) ?? 0;
  }
  const { calcPrice } = await import("@pydantic/genai-prices");
  // An agent that speaks to several vendors names a model as VENDOR/MODEL.
  const [, providerId, name = model] = (provider ? undefined : /^([^/]+)\/(.+)$/.exec(model)) ?? [];
  const options = { providerId, providerApiUrl: provider?.baseUrl };
  if (!calcPrice({ input_tokens: 1 }, name, options)) return undefined;
  return ({ inputTokens, cachedTokens, outputTokens }) => {
    const cached = Math.min(cachedTokens, inputTokens);
    const usage = { input_tokens: inputTokens, cache_read_tokens: cached, output_tokens: outputTokens };
    return calcPrice(usage, name, options)?.total_price ?? 0;
  };
}

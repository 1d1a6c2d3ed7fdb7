import * as z from "zod";
import { Price } from "../contracts/providers.ts";
import { SecretReference } from "../contracts/secrets.ts";
import { complaint } from "../core/problems.ts";

export const Protocol = z.enum(["openai-chat", "openai-responses", "anthropic", "gemini", "gigachat"]);
export type Protocol = z.infer<typeof Protocol>;

export const Slug = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, complaint("complaint.slug"));

const Address = z
  .url({ protocol: /^https?$/, error: complaint("complaint.webAddress") })
  .refine((url) => !/\/\/[^/]*@/.test(url), complaint("complaint.passwordInUrl"));

export const Provider = z.strictObject({
  id: Slug,
  protocol: Protocol,
  baseUrl: Address,
  secret: SecretReference.optional(),
  model: z.string().optional().describe("For runs that name none"),
  prices: z.record(z.string(), Price).default({}),
  concurrency: z.int().min(1).max(10_000).optional().describe("More requests wait their turn"),
  maxOutputTokens: z.int().positive().optional().describe("A client that asks for more gets this"),
  fallback: z
    .string()
    .regex(/^[^/]+\/.+/, complaint("complaint.providerAndModel"))
    .optional()
    .describe("Tried when this one is down or rate limited"),
  caFile: z.string().optional(),
  proxy: Address.optional(),
  authUrl: Address.optional().describe("GigaChat's OAuth endpoint"),
  scope: z.string().optional().describe("GigaChat's OAuth scope"),
});
export type Provider = z.infer<typeof Provider>;

export const NewProvider = Provider.partial()
  .required({ id: true })
  .extend({ preset: z.string().optional().describe("By default, the one named like the id") });

const { shape } = Provider;

/** Null clears a field. */
export const ProviderChanges = z
  .strictObject({
    protocol: shape.protocol,
    baseUrl: shape.baseUrl,
    secret: shape.secret.nullable(),
    model: shape.model.nullable(),
    prices: shape.prices.unwrap().nullable(),
    concurrency: shape.concurrency.nullable(),
    maxOutputTokens: shape.maxOutputTokens.nullable(),
    fallback: shape.fallback.nullable(),
    caFile: shape.caFile.nullable(),
    proxy: shape.proxy.nullable(),
    authUrl: shape.authUrl.nullable(),
    scope: shape.scope.nullable(),
  })
  .partial();

export const PRESETS: Record<string, Omit<Provider, "id" | "prices">> = {
  openai: { protocol: "openai-responses", baseUrl: "https://api.openai.com/v1", secret: { env: "OPENAI_API_KEY" } },
  anthropic: { protocol: "anthropic", baseUrl: "https://api.anthropic.com", secret: { env: "ANTHROPIC_API_KEY" } },
  gemini: {
    protocol: "gemini",
    baseUrl: "https://generativelanguage.googleapis.com",
    secret: { env: "GEMINI_API_KEY" },
  },
  gigachat: {
    protocol: "gigachat",
    baseUrl: "https://api.giga.chat/v1",
    authUrl: "https://ngw.devices.sberbank.ru:9443/api/v2/oauth",
    secret: { env: "GIGACHAT_CREDENTIALS" },
    concurrency: 1,
  },
  openrouter: {
    protocol: "openai-chat",
    baseUrl: "https://openrouter.ai/api/v1",
    secret: { env: "OPENROUTER_API_KEY" },
  },
  ollama: { protocol: "openai-chat", baseUrl: "http://127.0.0.1:11434/v1" },
  "llama-cpp": { protocol: "openai-chat", baseUrl: "http://127.0.0.1:8080/v1" },
};

// What Anthropic charges to write to its five-minute cache, as a multiple of the price of input.
const CACHE_WRITE_RATE = 1.25;

export function costOf(
  { prices }: Pick<Provider, "prices">,
  model: string,
  { input, cached, written = 0, output }: { input: number; cached: number; written?: number; output: number },
): number | null {
  const price = Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (!price) return null;
  const fresh = (input - cached - written) * price.input;
  const cache = cached * (price.cached ?? price.input) + written * price.input * CACHE_WRITE_RATE;
  return (fresh + cache + output * price.output) / 1e6;
}

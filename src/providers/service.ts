import type { IncomingMessage, ServerResponse } from "node:http";
import * as z from "zod";
import type { ModelAccess, RouteGrant } from "../contracts/providers.ts";
import type { DataFolder } from "../core/data-folder.ts";
import { type Environment, pickEnvironment } from "../core/environment.ts";
import { GigaError, messageOf } from "../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../core/files.ts";
import type { Logger } from "../core/instrumentation.ts";
import { joined, say } from "../core/messages/say.ts";
import {
  type NetworkSettings,
  networkSettingsOf,
  networkVariables,
  withDirectLoopback,
} from "../core/network-settings.ts";
import { createRedactor } from "../core/redaction.ts";
import { resolveSecret } from "../core/secrets.ts";
import { newToken, sha256, tokensMatch } from "../core/security.ts";
import { type Accounts, createAccounts } from "./accounts.ts";
import type { ProxyDeps } from "./gateway/proxy.ts";
import { pricerFor } from "./pricing.ts";
import type { Provider } from "./profiles.ts";
import { createProviderRegistry, type ProviderRegistry } from "./registry.ts";

const VENDOR_KEYS =
  /^(OPENAI|CODEX|ANTHROPIC|GEMINI|GOOGLE|OPENROUTER)_(API_KEY|AUTH_TOKEN)$|^(CLAUDE_CODE_OAUTH_TOKEN|GIGACHAT_CREDENTIALS)$/;
// A file or the keychain is read again after this long, so that a changed key is picked up.
const SECRET_CACHE_MS = 5000;

export const GatewayInfo = z.object({
  url: z.string(),
  key: z.string(),
  usage: z
    .array(
      z.object({
        provider: z.string(),
        requests: z.int(),
        fallbacks: z.int(),
        inputTokens: z.number(),
        outputTokens: z.number(),
        costUsd: z.number().nullable(),
      }),
    )
    .describe("Since the service started"),
});
export type GatewayInfo = z.infer<typeof GatewayInfo>;

export interface Providers extends ModelAccess {
  registry: ProviderRegistry;
  accounts: Accounts;
  /** Asks the provider, which also tests the address and the key. */
  models(id: string, env: Environment): Promise<string[]>;
  /** The providers' keys and the proxy in `env` serve the gateway's own key from now on, in memory. */
  gatewayInfo(env: Environment, options: { rotate?: boolean | undefined }): GatewayInfo;
  serveAt(url: string): void;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

interface Deps {
  folder: DataFolder;
  logger: Logger;
  serviceEnvironment(): Promise<Environment>;
}

// The codecs and the HTTP client load on first use, so that a service which routes nothing starts without them.
const loadProxy = () => import("./gateway/proxy.ts");

async function askForModels(provider: Provider, env: Environment): Promise<string[]> {
  const key = provider.secret ? await resolveSecret(provider.secret, env) : "";
  const network = networkSettingsOf(env);
  return (await import("./gateway/upstream.ts")).listModels({ provider, key, network }).catch((error) => {
    const refused = error.status === 401 || error.status === 403;
    const what =
      error.status === 499 ? say("providers.timedOut", { provider: provider.id }) : (error.why ?? messageOf(error));
    const advice = refused
      ? say("providers.checkKey")
      : say("providers.checkAddress", { baseUrl: provider.baseUrl, protocol: provider.protocol });
    const failure = createRedactor(key ? [key] : []).value(joined([what, advice]));
    throw new GigaError(refused ? "provider_unauthorized" : "provider_failed", failure);
  });
}

function createKeyCache(sharedEnvironment: (provider: Provider) => Promise<Environment>): ProxyDeps["keyFor"] {
  const cache = new WeakMap<Provider, { key: string; until: number }>();
  return async (provider, grant) => {
    const { secret } = provider;
    if (!secret) return "";
    if ("env" in secret) return resolveSecret(secret, grant?.env ?? (await sharedEnvironment(provider)));
    const known = cache.get(provider);
    if (known && known.until > performance.now()) return known.key;
    const key = await resolveSecret(secret, {});
    cache.set(provider, { key, until: performance.now() + SECRET_CACHE_MS });
    return key;
  };
}

async function checkRoute(
  provider: Provider,
  { model: named, maxCostUsd }: Parameters<ModelAccess["check"]>[0],
  env: Environment,
): Promise<string> {
  const model = named ?? provider.model;
  if (!model) {
    throw new GigaError("invalid_input", say("providers.noDefaultModel", { provider: provider.id }));
  }
  if (maxCostUsd && !Object.hasOwn(provider.prices, model)) {
    throw new GigaError("unsupported_setting", say("providers.noPrice", { model }));
  }
  if (provider.secret) await resolveSecret(provider.secret, env);
  return model;
}

const variableOf = ({ secret }: Provider): string => (secret && "env" in secret ? secret.env : "");

export function createProviders({ folder, logger, serviceEnvironment }: Deps): Providers {
  const registry = createProviderRegistry(folder.providers);
  const accounts = createAccounts(folder.accounts);
  const grants = new Map<string, RouteGrant>();
  const usage = new Map<string, GatewayInfo["usage"][number]>();
  const networks = new WeakMap<Environment, NetworkSettings>();
  const shared: Environment = {};
  let sharedNetwork: Environment | undefined;
  let url = "";
  let sharedKey = readTextIfPresent(folder.gatewayKey)?.trim();
  let serve: Awaited<ReturnType<typeof loadProxy>> | undefined;

  const deps: ProxyDeps = {
    registry,
    logger,
    admit: (key) => (sharedKey && tokensMatch(key, sharedKey) ? "shared" : grants.get(sha256(key))),
    keyFor: createKeyCache(async (provider) => (shared[variableOf(provider)] ? shared : serviceEnvironment())),
    async networkFor(grant) {
      const env = grant?.env ?? sharedNetwork ?? (await serviceEnvironment());
      const network = networks.get(env) ?? networkSettingsOf(env);
      networks.set(env, network);
      return network;
    },
    meter(provider, { inputTokens, outputTokens, costUsd }, fellBack) {
      const total = usage.get(provider) ?? {
        provider,
        requests: 0,
        fallbacks: 0,
        inputTokens: 0,
        outputTokens: 0,
        costUsd: 0,
      };
      usage.set(provider, total);
      total.requests += 1;
      total.fallbacks += Number(fellBack);
      total.inputTokens += inputTokens;
      total.outputTokens += outputTokens;
      total.costUsd = total.costUsd === null || costUsd === null ? null : total.costUsd + costUsd;
    },
  };

  return {
    registry,
    accounts,
    accountFolder: accounts.folderOf,
    models: (id, env) => askForModels(registry.get(id), env),
    check: (settings, env) => checkRoute(registry.get(settings.provider ?? ""), settings, env),
    pricerFor: (model, id, own) => pricerFor(model, id ? registry.get(id) : undefined, own),
    grant(grant) {
      grants.set(sha256(grant.key), grant);
      return { route: { url, key: grant.key, model: grant.model }, close: () => void grants.delete(sha256(grant.key)) };
    },
    withoutKeys(env) {
      const named = registry.list().map(variableOf);
      return withDirectLoopback(pickEnvironment(env, (name) => !VENDOR_KEYS.test(name) && !named.includes(name)));
    },
    gatewayInfo(env, { rotate }) {
      Object.assign(
        shared,
        pickEnvironment(env, (name) => registry.list().some((provider) => variableOf(provider) === name)),
      );
      const network = networkVariables(env);
      if (Object.keys(network).length > 0) sharedNetwork = network;
      if (!sharedKey || rotate) {
        sharedKey = newToken();
        writeAtomically(folder.gatewayKey, `${sharedKey}\n`);
      }
      return { url, key: sharedKey, usage: [...usage.values()] };
    },
    serveAt(address) {
      url = address;
    },
    async handle(request, response) {
      serve ??= await loadProxy();
      return serve.proxy(deps, request, response);
    },
  };
}

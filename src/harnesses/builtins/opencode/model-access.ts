import { join } from "node:path";
import * as z from "zod";
import type { ModelAccessNeeds } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { awsAccess, googleCloudAccess } from "../../sdk/clouds.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { foldersOf } from "./folders.ts";
import { opencodeLogin } from "./login.ts";
import { type OwnSettings, opencodeSettings, referencesIn } from "./settings.ts";

/** The providers among which it chooses when no model is named. */
const WELL_KNOWN: Record<string, ModelAccessNeeds> = {
  opencode: { keys: ["OPENCODE_API_KEY"], endpoints: ["https://opencode.ai"] },
  anthropic: { keys: ["ANTHROPIC_API_KEY"], endpoints: ["https://api.anthropic.com"] },
  openai: {
    keys: ["OPENAI_API_KEY"],
    endpoints: ["https://api.openai.com", "https://chatgpt.com", "https://auth.openai.com"],
  },
  google: { keys: ["GOOGLE_GENERATIVE_AI_API_KEY"], endpoints: ["https://generativelanguage.googleapis.com"] },
  openrouter: { keys: ["OPENROUTER_API_KEY"], endpoints: ["https://openrouter.ai"] },
  xai: { keys: ["XAI_API_KEY"], endpoints: ["https://api.x.ai", "https://auth.x.ai"] },
};

const Listed = z.object({ env: z.array(z.string()), api: z.string().optional() });

const entryIn = (file: string, id: string): unknown =>
  readOwnSettings(file, JSON.parse, z.record(z.string(), z.unknown()))?.[id];

function accessFor(id: string, env: Environment, settings: readonly OwnSettings[]): ModelAccessNeeds {
  const { apiKey, region, profile, location } =
    settings.findLast(({ provider }) => provider[id])?.provider[id]?.options ?? {};
  const choice = { agent: "OpenCode", env, hasKey: Boolean(apiKey || entryIn(opencodeLogin.file(env), id)) };
  if (id === "amazon-bedrock") {
    const chosen = { ...(profile && { AWS_PROFILE: profile }), ...(region && { AWS_REGION: region }) };
    return awsAccess({ ...choice, env: { ...env, ...chosen } });
  }
  if (id.startsWith("google-vertex")) {
    const named = location || env.GOOGLE_VERTEX_LOCATION || env.GOOGLE_CLOUD_LOCATION || env.VERTEX_LOCATION;
    return googleCloudAccess(choice, [named || "us-central1"]);
  }
  // Its own list of providers tells each one's variables and address.
  const catalog = env.OPENCODE_MODELS_PATH ?? join(foldersOf(env).cacheRoot, "opencode", "models.json");
  const listed = Listed.safeParse(entryIn(catalog, id)).data;
  return { keys: listed?.env ?? [], endpoints: listed?.api ? [listed.api] : [] };
}

export function opencodeModelAccess(env: Environment, model: string | null): ModelAccessNeeds[] {
  const settings = opencodeSettings(env);
  const enabled = settings.findLast((one) => one.enabled_providers)?.enabled_providers;
  const known = Object.entries(WELL_KNOWN).flatMap(([id, needs]) => ((enabled?.includes(id) ?? true) ? needs : []));
  const custom = settings
    .flatMap(({ provider }) => Object.values(provider))
    .map(({ env: keys, options }) => ({
      keys: [...keys, ...referencesIn(options, "env")],
      endpoints: [options.baseURL?.replace(/\{env:(\w+)\}/g, (_, name: string) => env[name] ?? "") ?? []].flat(),
    }));
  const [chosen] = (model ?? settings.findLast((one) => one.model)?.model)?.split("/") ?? enabled ?? [];
  return [...known, ...custom, ...(chosen && !WELL_KNOWN[chosen] ? [accessFor(chosen, env, settings)] : [])];
}

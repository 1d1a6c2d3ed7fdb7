import { join } from "node:path";
import * as z from "zod";
import type { Environment } from "../../../core/environment.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { claudeHome } from "./install-target.ts";

const Settings = z.looseObject({
  env: z.record(z.string(), z.coerce.string()).default({}),
  apiKeyHelper: z.string().optional(),
});

/** What follows CLAUDE_CODE_USE_ in the variables that choose a cloud. */
export const CLOUDS = ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"] as const;

export function claudeSettings(env: Environment): z.infer<typeof Settings> {
  return readOwnSettings(join(claudeHome(env), "settings.json"), JSON.parse, Settings) ?? { env: {} };
}

/** The `env` of its settings wins over the one that it is started with. */
export const effectiveVariables = (env: Environment): Environment => ({ ...env, ...claudeSettings(env).env });

export const isOn = (value = ""): boolean => /^(1|true|yes|on)$/i.test(value.trim());

export const cloudOf = (effective: Environment): (typeof CLOUDS)[number] | undefined =>
  CLOUDS.find((name) => isOn(effective[`CLAUDE_CODE_USE_${name}`]));

/** A key, a token or a cloud comes before the saved login. */
export function usesSavedLogin(env: Environment): boolean {
  const effective = effectiveVariables(env);
  const key = effective.ANTHROPIC_API_KEY || effective.ANTHROPIC_AUTH_TOKEN || effective.CLAUDE_CODE_OAUTH_TOKEN;
  return !key && !claudeSettings(env).apiKeyHelper && !cloudOf(effective);
}

import { join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import type { Environment } from "../../../core/environment.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { codexHome } from "./install-target.ts";

const text = z.string().optional();

const Provider = z.object({
  base_url: text,
  env_key: text,
  env_http_headers: z.record(z.string(), z.string()).default({}),
  auth: z.object({ command: z.string(), args: z.array(z.string()).default([]) }).optional(),
  location: text,
  credential_file: text,
  aws: z.object({ profile: text, region: text }).optional(),
});

const Settings = z.looseObject({
  model: text,
  model_provider: z.string().default("openai"),
  model_providers: z.record(z.string(), Provider).default({}),
  openai_base_url: text,
  chatgpt_base_url: text,
  cli_auth_credentials_store: text,
  model_catalog_json: text,
  model_instructions_file: text,
  experimental_compact_prompt_file: text,
  // Its roles share this table with numbers such as `max_threads`.
  agents: z.record(z.string(), z.object({ config_file: text }).catch({})).default({}),
  skills: z
    .object({ config: z.array(z.object({ path: text, enabled: z.boolean().optional() })) })
    .catch({ config: [] }),
});
export type CodexSettings = z.infer<typeof Settings>;

export function codexSettings(env: Environment): CodexSettings {
  return readOwnSettings(join(codexHome(env), "config.toml"), parse, Settings) ?? Settings.parse({});
}

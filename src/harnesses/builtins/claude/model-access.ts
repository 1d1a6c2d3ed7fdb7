import type { ModelAccessNeeds } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { awsAccess, googleCloudAccess } from "../../sdk/clouds.ts";
import { keyHelperNeeds } from "../../sdk/named-files.ts";
import { claudeSettings, cloudOf, effectiveVariables, isOn } from "./settings.ts";

const KEYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_OAUTH_TOKEN"];
const SERVICE_PRINCIPAL = ["AZURE_TENANT_ID", "AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET"];

function foundryAccess(env: Environment, hasKey: boolean): ModelAccessNeeds {
  const endpoints = [`https://${env.ANTHROPIC_FOUNDRY_RESOURCE}.services.ai.azure.com`];
  if (hasKey) return { endpoints };
  if (SERVICE_PRINCIPAL.every((name) => env[name])) {
    return { keys: SERVICE_PRINCIPAL, endpoints: [...endpoints, "https://login.microsoftonline.com"] };
  }
  throw new GigaError("unsupported_setting", say("agents.foundryInSandbox"));
}

function cloudAccess(cloud: string, env: Environment): ModelAccessNeeds[] {
  const name = cloud.replace("ANTHROPIC_", "");
  const keys = [`ANTHROPIC_${name}_API_KEY`, `ANTHROPIC_${name}_AUTH_TOKEN`];
  const skip = `CLAUDE_CODE_SKIP_${cloud}_AUTH`;
  const hasKey = keys.some((key) => env[key]) || isOn(env[skip]);
  const choice = { agent: "Claude Code", env, hasKey };
  // A company's gateway in front of the cloud takes Anthropic's own kind of key.
  const own = {
    keys: [...keys, skip, "ANTHROPIC_CUSTOM_HEADERS", ...(isOn(env[skip]) ? KEYS : [])],
    endpoints: Object.entries(env).flatMap(([variable, url]) => (/^ANTHROPIC_\w+_BASE_URL$/.test(variable) ? url : [])),
  };
  if (name === "FOUNDRY") return [own, foundryAccess(env, hasKey)];
  if (name !== "VERTEX" && name !== "GOOGLE_CLOUD") return [own, awsAccess(choice)];
  const regions = Object.entries(env).flatMap(([variable, region]) => (/^VERTEX_REGION_/.test(variable) ? region : []));
  const google = googleCloudAccess(choice, [env.CLOUD_ML_REGION || "us-east5", ...regions]);
  return [own, google, { endpoints: ["https://claude.googleapis.com"] }];
}

export function claudeModelAccess(given: Environment): ModelAccessNeeds[] {
  const env = effectiveVariables(given);
  const helper = keyHelperNeeds(claudeSettings(given).apiKeyHelper ?? "", env);
  const cloud = cloudOf(env);
  if (cloud) return [helper, ...cloudAccess(cloud, env)];
  return [helper, { keys: KEYS, endpoints: [env.ANTHROPIC_BASE_URL || "https://api.anthropic.com"] }];
}

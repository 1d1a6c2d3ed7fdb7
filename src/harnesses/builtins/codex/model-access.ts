import type { ModelAccessNeeds } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { awsAccess, googleCloudAccess } from "../../sdk/clouds.ts";
import { keyHelperNeeds } from "../../sdk/named-files.ts";
import { codexLogin } from "./login.ts";
import { codexSettings } from "./settings.ts";

const KEYS = ["OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN"];

export function codexModelAccess(env: Environment): ModelAccessNeeds[] {
  const { model_provider: id, model_providers: providers, ...settings } = codexSettings(env);
  const {
    base_url: url,
    env_key: key,
    env_http_headers: headers = {},
    auth,
    aws,
    location,
    credential_file: file,
  } = providers[id] ?? {};
  const helper = auth ? [auth.command, ...auth.args].map((word) => keyHelperNeeds(word, env)) : [];
  const own = { keys: [...(key ? [key] : []), ...Object.values(headers)], endpoints: url ? [url] : [] };
  const hasKey = Boolean(key || auth);
  if (id.startsWith("amazon-bedrock")) {
    const chosen = {
      ...(aws?.profile && { AWS_PROFILE: aws.profile }),
      ...(aws?.region && { AWS_REGION: aws.region }),
    };
    const isSaved = /"bedrock_\w+":\s*\{/.test(readTextIfPresent(codexLogin.file(env)) ?? "");
    return [own, ...helper, awsAccess({ agent: "Codex", env: { ...env, ...chosen }, hasKey: hasKey || isSaved })];
  }
  if (id === "gcp") {
    const region = location || env.GOOGLE_CLOUD_LOCATION || "global";
    const chosen: Environment = file ? { GOOGLE_APPLICATION_CREDENTIALS: file } : {};
    return [own, ...helper, googleCloudAccess({ agent: "Codex", env: { ...env, ...chosen }, hasKey }, [region])];
  }
  const openai = url ?? settings.openai_base_url ?? env.OPENAI_BASE_URL ?? "https://api.openai.com";
  const endpoints = [openai, settings.chatgpt_base_url ?? "https://chatgpt.com"];
  return [own, ...helper, { keys: key ? [] : KEYS, endpoints }];
}

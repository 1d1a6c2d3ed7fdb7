import { join } from "node:path";
import * as z from "zod";
import type { ModelAccessNeeds } from "../../contracts/sandbox.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { readOwnSettings } from "./own-settings.ts";

// Keys and key files work in the sandbox. A sign-in through a cloud's own program or the machine's identity does not.

const AWS_KEYS = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"];
const AWS_FILE_VARIABLES = ["AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE"];
const GOOGLE_SIGN_IN = ["oauth2", "www", "iamcredentials"].map((name) => `https://${name}.googleapis.com`);
const GoogleKeyFile = z.object({
  type: z.enum(["authorized_user", "service_account", "impersonated_service_account"]),
});

export interface CloudChoice {
  /** The agent's name, for a refusal. */
  agent: string;
  env: Environment;
  /** The agent has a key of its own for the cloud, or needs none. */
  hasKey?: boolean;
}

type Profiles = Map<string, Record<string, string>>;

function profilesIn(files: readonly string[]): Profiles {
  const profiles: Profiles = new Map();
  const sections = files.flatMap((file) => (readTextIfPresent(file) ?? "").split(/^\s*\[/m).slice(1));
  for (const section of sections) {
    const name = /^\s*(?:profile\s+)?"?(.*?)"?\s*\]/.exec(section)?.[1] ?? "";
    const settings = [...section.matchAll(/^[ \t]*(\w+)[ \t]*=[ \t]*(\S+)/gm)].map(([, key, value]) => [key, value]);
    profiles.set(name, { ...profiles.get(name), ...Object.fromEntries(settings) });
  }
  return profiles;
}

/** Whether a profile, or the one from which it takes a role, has a key in the files. */
function endsInKey(profiles: Profiles, name: string, seen: readonly string[] = []): boolean {
  const { aws_access_key_id: key, source_profile: source } = profiles.get(name) ?? {};
  if (!source || seen.includes(name)) return Boolean(key);
  return endsInKey(profiles, source, [...seen, name]);
}

export function awsAccess({ agent, env, hasKey }: CloudChoice): ModelAccessNeeds {
  const folder = join(env.HOME ?? "/", ".aws");
  const files = [
    env.AWS_CONFIG_FILE || join(folder, "config"),
    env.AWS_SHARED_CREDENTIALS_FILE || join(folder, "credentials"),
  ];
  const profiles = profilesIn(files);
  const profile = env.AWS_PROFILE || "default";
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || profiles.get(profile)?.region || "us-east-1";
  const endpoints = [
    ...["bedrock-runtime", "bedrock", "sts"].map((service) => `https://${service}.${region}.amazonaws.com`),
    ...["bedrock-mantle", "aws-external-anthropic"].map((service) => `https://${service}.${region}.api.aws`),
    ...Object.entries(env).flatMap(([name, url]) => (name.startsWith("AWS_ENDPOINT_URL") ? url : [])),
  ];
  const common = { variables: ["AWS_*"], endpoints, env: { AWS_REGION: region, AWS_EC2_METADATA_DISABLED: "true" } };
  if (hasKey || env.AWS_BEARER_TOKEN_BEDROCK) return { ...common, keys: ["AWS_BEARER_TOKEN_BEDROCK"] };
  if (env.AWS_ACCESS_KEY_ID && !env.AWS_PROFILE) return { ...common, keys: AWS_KEYS };
  if (endsInKey(profiles, profile)) return { ...common, keys: AWS_FILE_VARIABLES, reads: files };
  const tokenFile = !env.AWS_PROFILE && env.AWS_WEB_IDENTITY_TOKEN_FILE;
  if (tokenFile) return { ...common, keys: AWS_FILE_VARIABLES, reads: [tokenFile] };
  throw new GigaError("unsupported_setting", say("agents.awsInSandbox", { agent, profile }));
}

function vertexHost(region: string): string {
  if (region === "global") return "aiplatform.googleapis.com";
  return region.includes("-") ? `${region}-aiplatform.googleapis.com` : `aiplatform.${region}.rep.googleapis.com`;
}

export function googleCloudAccess({ agent, env, hasKey }: CloudChoice, regions: readonly string[]): ModelAccessNeeds {
  const gcloud = env.CLOUDSDK_CONFIG || join(env.HOME ?? "/", ".config", "gcloud");
  const file = env.GOOGLE_APPLICATION_CREDENTIALS || join(gcloud, "application_default_credentials.json");
  const common = {
    variables: ["GOOGLE_CLOUD_*", "GOOGLE_VERTEX_*", "GCLOUD_PROJECT", "GCP_PROJECT", "CLOUD_ML_REGION", "VERTEX_*"],
    endpoints: [...["global", ...regions].map((region) => `https://${vertexHost(region)}`), ...GOOGLE_SIGN_IN],
  };
  if (hasKey) return common;
  if (readOwnSettings(file, JSON.parse, GoogleKeyFile)) {
    return {
      ...common,
      reads: [file],
      env: { GOOGLE_APPLICATION_CREDENTIALS: file, METADATA_SERVER_DETECTION: "none" },
    };
  }
  throw new GigaError("unsupported_setting", say("agents.googleCloudInSandbox", { agent, file }));
}

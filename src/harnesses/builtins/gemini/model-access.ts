import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import type { ModelAccessNeeds } from "../../../contracts/sandbox.ts";
import { type Environment, pickEnvironment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { say } from "../../../core/messages/say.ts";
import { googleCloudAccess } from "../../sdk/clouds.ts";
import { geminiHome } from "./install-target.ts";
import { geminiSettings, KEY_LOGIN, ownVariables } from "./login.ts";

const KEYS = ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY_AUTH_MECHANISM", "GEMINI_CLI_CUSTOM_HEADERS"];
const CODE_ASSIST = ["oauth2", "www", "cloudcode-pa"].map((name) => `https://${name}.googleapis.com`);

/** With no `.gemini/.env` it reads `~/.env`, of which only its own variables may go into the sandbox. */
function sharedVariables(env: Environment): Environment {
  if (existsSync(join(geminiHome(env), ".env"))) return {};
  const written = parseEnv(readTextIfPresent(join(geminiHome(env), "..", ".env")) ?? "");
  return pickEnvironment({ ...written }, (name) => /^(GEMINI|GOOGLE)_/.test(name) && env[name] === undefined);
}

/** Where there is no keyring, it keeps the same in a file. */
function refuseKeyring(env: Environment): void {
  if (existsSync(join(geminiHome(env), "gemini-credentials.json"))) return;
  throw new GigaError("unsupported_setting", say("agents.geminiKeyringInSandbox"));
}

function accessFor(login: string | undefined, env: Environment): ModelAccessNeeds[] {
  const cloud = (hasKey: boolean): ModelAccessNeeds =>
    googleCloudAccess({ agent: "Gemini CLI", env, hasKey }, [env.GOOGLE_CLOUD_LOCATION || "global"]);
  if (login === "vertex-ai" || (!login && env.GOOGLE_GENAI_USE_VERTEXAI === "true")) {
    const own = { keys: KEYS, endpoints: [env.GOOGLE_VERTEX_BASE_URL ?? []].flat() };
    return [own, cloud(Boolean(env.GOOGLE_API_KEY))];
  }
  if (login === "oauth-personal") {
    if (env.GEMINI_FORCE_ENCRYPTED_FILE_STORAGE === "true") refuseKeyring(env);
    const own = {
      keys: ["GOOGLE_CLOUD_ACCESS_TOKEN"],
      endpoints: [CODE_ASSIST, env.CODE_ASSIST_ENDPOINT ?? []].flat(),
    };
    const usesKeyFile = env.GOOGLE_APPLICATION_CREDENTIALS && !existsSync(join(geminiHome(env), "oauth_creds.json"));
    return usesKeyFile ? [own, cloud(false)] : [own];
  }
  if (login === "compute-default-credentials" || login === "cloud-shell") {
    throw new GigaError("unsupported_setting", say("agents.geminiMachineLoginInSandbox"));
  }
  if (login === KEY_LOGIN && !env.GEMINI_API_KEY) refuseKeyring(env);
  const model = env.GOOGLE_GEMINI_BASE_URL || "https://generativelanguage.googleapis.com";
  return [{ keys: KEYS, endpoints: [model, ...(login ? [] : CODE_ASSIST)] }];
}

export function geminiModelAccess(given: Environment): ModelAccessNeeds[] {
  const shared = sharedVariables(given);
  const env = { ...shared, ...ownVariables(given), ...given };
  return [{ env: shared }, ...accessFor(geminiSettings(given)?.security?.auth?.selectedType, env)];
}

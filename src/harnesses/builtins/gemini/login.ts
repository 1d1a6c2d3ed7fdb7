import { mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import * as z from "zod";
import { type Environment, pickEnvironment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { parseJsonc } from "../../../core/jsonc.ts";
import { say } from "../../../core/messages/say.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { geminiHome } from "./install-target.ts";
import { SYSTEM_FOLDER } from "./policy.ts";

export const KEY_LOGIN = "gemini-api-key";

const Auth = z.looseObject({ selectedType: z.string().optional(), enforcedType: z.string().optional() });
const Settings = z.looseObject({ security: z.looseObject({ auth: Auth.optional() }).optional() });

const settingsAt = (path: string) => readOwnSettings(path, (text) => parseJsonc(path, text), Settings);

export const geminiSettings = (env: Environment): z.infer<typeof Settings> | undefined =>
  settingsAt(join(geminiHome(env), "settings.json"));

/** Settings that outrank the user's would send the requests past the gateway, if they chose another login. */
export function refuseOtherLogin(path: string): void {
  const { selectedType, enforcedType } = settingsAt(path)?.security?.auth ?? {};
  const other = [enforcedType, selectedType].find((type) => type && type !== KEY_LOGIN);
  if (!other) return;
  throw new GigaError("unsupported_setting", say("agents.geminiSignInForced", { path, method: other }));
}

/**
 * Makes Gemini CLI use the gateway's key. No flag or variable outranks the login in the user's settings, and a system
 * settings file counts only when root owns it. So it gets a home that links to all of the user's but that one file.
 */
export function keyLoginEnvironment(env: Environment, scratch: string): Environment {
  refuseOtherLogin(env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? join(SYSTEM_FOLDER, "settings.json"));
  const real = geminiHome(env);
  const own = geminiSettings(env);
  if (own?.security?.auth?.selectedType === KEY_LOGIN) return {};

  const home = mkdtempSync(join(scratch, "gemini-home-"));
  const linked = join(home, ".gemini");
  mkdirSync(linked, { recursive: true });
  // Its conversations go here, and must outlast this launch.
  mkdirSync(join(real, "tmp"), { recursive: true });
  for (const name of readdirSync(real)) {
    if (name !== "settings.json" && name !== "oauth_creds.json") symlinkSync(join(real, name), join(linked, name));
  }
  symlinkSync(join(dirname(real), ".agents"), join(home, ".agents"));
  const settings = { ...own, security: { ...own?.security, auth: { selectedType: KEY_LOGIN } } };
  writeFileSync(join(linked, "settings.json"), JSON.stringify(settings), { mode: 0o600 });
  return { GEMINI_CLI_HOME: home };
}

/** In a folder that it does not trust, Gemini CLI also skips the user's own `.gemini/.env`, where a key is often kept. */
export function ownVariables(env: Environment): Environment {
  const written = parseEnv(readTextIfPresent(join(geminiHome(env), ".env")) ?? "");
  return pickEnvironment({ ...written }, (name) => env[name] === undefined);
}

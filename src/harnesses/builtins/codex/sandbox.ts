import { join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import type { SandboxSupport } from "../../../contracts/sandbox.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { codexHome } from "./install-target.ts";

const Provider = z.object({
  base_url: z.string().optional(),
  env_key: z.string().optional(),
  env_http_headers: z.record(z.string(), z.string()).default({}),
});
const Settings = z.object({
  model_provider: z.string().default("openai"),
  openai_base_url: z.string().optional(),
  model_providers: z.record(z.string(), Provider).default({}),
});

const SIGN_IN = ["https://chatgpt.com", "https://auth.openai.com"];
const WORKING_FILES = [
  ".sandbox_migration",
  ".tmp",
  "app-server",
  "archived_sessions",
  "cache",
  "goals_",
  "history.jsonl",
  "installation_id",
  "log",
  "memories",
  "models_cache.json",
  "queue_",
  "session",
  "shell_snapshots",
  "state_",
  "thread",
  "tmp",
  "turn_metadata_",
];
const DAY_MS = 24 * 60 * 60 * 1000;

/** A thread's id is a UUID that begins with the time. */
function startOf(threadId: string | null): number[] {
  const time = Number.parseInt(threadId?.replace("-", "").slice(0, 12) ?? "", 16);
  return time <= Date.now() ? [time] : [];
}

/**
 * Codex files a conversation under the local day on which it began, and indexes all that it sees before it starts.
 * So it is shown only the days that this one can be under, in any time zone.
 */
function dayFolders(home: string, threadId: string | null): string[] {
  const moments = [Date.now(), ...startOf(threadId)].flatMap((time) => [time - DAY_MS, time, time + DAY_MS]);
  const days = moments.map((time) => new Date(time).toISOString().slice(0, 10));
  return [...new Set(days)].map((day) => join(home, "sessions", ...day.split("-"), "/"));
}

export const codexSandbox: SandboxSupport = {
  logins: (env) => [codexHome(env)],
  needs({ env, conversationId }) {
    const home = codexHome(env);
    const settings = readOwnSettings(join(home, "config.toml"), parse, Settings);
    const provider = settings?.model_providers[settings.model_provider];
    const model = provider?.base_url ?? settings?.openai_base_url ?? env.OPENAI_BASE_URL ?? "https://api.openai.com";
    const keys = provider?.env_key ? [provider.env_key] : ["OPENAI_API_KEY", "CODEX_API_KEY"];
    return {
      homes: [{ path: home, private: WORKING_FILES }],
      state: [join(home, "auth.json"), ...dayFolders(home, conversationId)],
      keys: [...keys, ...Object.values(provider?.env_http_headers ?? {})],
      variables: ["CODEX_*", "OPENAI_*"],
      endpoints: [model, ...SIGN_IN],
      housekeeping: ["https://ab.chatgpt.com", "https://github.com", "https://api.github.com"],
    };
  },
};

import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { AgentHome, SandboxSupport } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { parseJson } from "../../../core/json-codec.ts";
import { parseJsonc } from "../../../core/jsonc.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";

const Options = z.object({ baseURL: z.string().optional(), apiKey: z.string().optional() });
const Settings = z.object({
  enabled_providers: z.array(z.string()).optional(),
  provider: z.record(z.string(), z.object({ options: Options.optional() })).default({}),
});
type Settings = z.infer<typeof Settings>;

/** Any other provider's host asks once, and its key goes in `sandbox.env`. */
const WELL_KNOWN = [
  { id: "opencode", key: "OPENCODE_API_KEY", endpoints: ["https://opencode.ai"] },
  { id: "anthropic", key: "ANTHROPIC_API_KEY", endpoints: ["https://api.anthropic.com"] },
  {
    id: "openai",
    key: "OPENAI_API_KEY",
    endpoints: ["https://api.openai.com", "https://chatgpt.com", "https://auth.openai.com"],
  },
  { id: "google", key: "GOOGLE_GENERATIVE_AI_API_KEY", endpoints: ["https://generativelanguage.googleapis.com"] },
  { id: "openrouter", key: "OPENROUTER_API_KEY", endpoints: ["https://openrouter.ai"] },
];
// Programs and git folders, which an OpenCode outside would run or obey.
const CODE_IN_DATA = ["bin", "repos", "snapshot", "worktree"];

function foldersOf(env: Environment): Record<"config" | "data" | "state" | "cacheRoot", string> {
  const home = env.HOME ?? "/";
  return {
    config: join(env.XDG_CONFIG_HOME ?? join(home, ".config"), "opencode"),
    data: join(env.XDG_DATA_HOME ?? join(home, ".local", "share"), "opencode"),
    state: join(env.XDG_STATE_HOME ?? join(home, ".local", "state"), "opencode"),
    cacheRoot: env.XDG_CACHE_HOME ?? join(home, ".cache"),
  };
}

/** The user's own settings. A worktree's are left out, since the agent could have written them. */
function settingsOf(env: Environment): Settings[] {
  const { config } = foldersOf(env);
  const files = [join(config, "opencode.json"), join(config, "opencode.jsonc"), env.OPENCODE_CONFIG ?? []].flat();
  const stored = files.map((file) => readOwnSettings(file, (text) => parseJsonc(file, text), Settings));
  const inline = Settings.safeParse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? "")).data;
  return [...stored, inline].filter((settings) => settings !== undefined);
}

/** In a settings folder that it can write, it installs a package at each start. It does not start without a `.gitignore` there. */
const sealed = (path: string): AgentHome => ({ path, private: [], sealedWith: { ".gitignore": ".gitignore\n" } });

function lacksIgnoreFile(folder: string): boolean {
  const isRealFolder = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return isRealFolder && !existsSync(join(folder, ".gitignore"));
}

export const opencodeSandbox: SandboxSupport = {
  logins: (env) => [foldersOf(env).data, foldersOf(env).config],
  needs({ env, cwd }) {
    const otherSettings = [join(cwd, ".opencode"), join(env.HOME ?? "/", ".opencode")];
    const { config, data, state, cacheRoot } = foldersOf(env);
    const settings = settingsOf(env);
    const enabled = settings.findLast((one) => one.enabled_providers)?.enabled_providers;
    const known = WELL_KNOWN.filter(({ id }) => enabled?.includes(id) ?? true);
    const custom = settings.flatMap(({ provider }) => Object.values(provider).flatMap(({ options }) => options ?? []));
    const customKeys = custom.flatMap(({ apiKey = "" }) => /\{env:(\w+)\}/.exec(apiKey)?.[1] ?? []);
    return {
      homes: [
        sealed(config),
        ...otherSettings.filter(lacksIgnoreFile).map(sealed),
        { path: state, private: ["locks"] },
        { path: join(cacheRoot, "opencode"), private: [] },
        ...CODE_IN_DATA.map((name) => ({ path: join(data, name), private: [""] })),
      ],
      state: [join(data, "/")],
      keys: ["OPENCODE_CONFIG_CONTENT", ...known.map(({ key }) => key), ...customKeys],
      variables: ["OPENCODE_*"],
      endpoints: [...known.flatMap(({ endpoints }) => endpoints), ...custom.flatMap(({ baseURL }) => baseURL ?? [])],
      housekeeping: ["https://models.dev", "https://registry.npmjs.org", env.npm_config_registry ?? []].flat(),
      env: { XDG_CACHE_HOME: cacheRoot, OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1" },
    };
  },
};

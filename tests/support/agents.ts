import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const REAL_AGENTS = ["codex", "claude", "gemini", "opencode"] as const;

export const AGENTS_BIN = join(import.meta.dirname, "..", "agents", "node_modules", ".bin");
export const TEST_AGENT = join(import.meta.dirname, "acp-agent.mjs");
export const MADE_UP_KEY = "scripted-not-a-real-key";

export function writeFile(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** A PATH with only the agents that start quickly, for a test in which every installed agent is probed. */
export function quickAgentsPath(root: string): string {
  const bin = join(root, "quick-agents");
  if (!existsSync(bin)) {
    mkdirSync(bin);
    for (const agent of ["codex", "claude"]) symlinkSync(join(AGENTS_BIN, agent), join(bin, agent));
    symlinkSync(process.execPath, join(bin, "node"));
  }
  return `${bin}:/usr/bin:/bin`;
}

function codex(home: string, url: string) {
  const config = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0

[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false
`;
  writeFile(join(home, ".codex", "config.toml"), config);
  return { CODEX_HOME: join(home, ".codex"), SCRIPTED_API_KEY: MADE_UP_KEY };
}

function claude(home: string, url: string) {
  return {
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    // Offers every tool up front, so that @tool finds it.
    ENABLE_TOOL_SEARCH: "false",
    CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
  };
}

function gemini(home: string, url: string) {
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
  };
  writeFile(join(home, ".gemini", "settings.json"), JSON.stringify(settings, null, 2));
  return { GEMINI_CLI_HOME: home, GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: MADE_UP_KEY };
}

function opencode(url: string) {
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: MADE_UP_KEY },
    models: {
      scripted: {
        tool_call: true,
        modalities: { input: ["text", "image"], output: ["text"] },
        limit: { context: 200_000, output: 8000 },
      },
    },
  };
  const config = {
    model: "scripted/scripted",
    enabled_providers: ["scripted"],
    provider: { scripted },
    share: "disabled",
  };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  };
}

/**
 * Writes the agents' settings under `home`, and returns a whole environment in which all of them use the model at `url`.
 * Never merge it with `process.env`: real keys and settings would leak in.
 */
export function agentEnvironment(home: string, url: string): Record<string, string> {
  return {
    HOME: home,
    PATH: [...new Set([AGENTS_BIN, dirname(process.execPath), "/usr/bin", "/bin"])].join(":"),
    LANG: "C.UTF-8",
    NO_COLOR: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    // Whatever an agent would fetch on its own ends at the scripted model, which refuses it.
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1,localhost",
    npm_config_registry: url,
    ...codex(home, url),
    ...claude(home, url),
    ...gemini(home, url),
    ...opencode(url),
  };
}

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { writeFile } from "./agents.ts";
import { ACCOUNT, startSignIn } from "./sign-in.ts";
import type { World } from "./world.ts";

const SCOPES = ["user:inference", "user:profile"];

/** How each agent saves a login, and how its user would start it. `inAccount` is the file's place in a named account. */
const AGENTS = {
  codex: {
    file: ".codex/auth.json",
    inAccount: "auth.json",
    command: ["codex", "exec", "--skip-git-repo-check", "hello"],
    saved: ({ access, refresh }) => ({
      auth_mode: "chatgpt",
      tokens: { id_token: access, access_token: access, refresh_token: refresh, account_id: ACCOUNT },
      last_refresh: new Date().toISOString(),
    }),
  },
  claude: {
    file: ".claude/.credentials.json",
    inAccount: ".credentials.json",
    command: ["claude", "-p", "hello"],
    saved: ({ access, refresh, expiresAt }) => ({
      claudeAiOauth: { accessToken: access, refreshToken: refresh, expiresAt, scopes: SCOPES, subscriptionType: "max" },
    }),
  },
  gemini: {
    file: ".gemini/oauth_creds.json",
    inAccount: ".gemini/oauth_creds.json",
    command: ["gemini", "--skip-trust", "-p", "hello"],
    saved: ({ access, refresh, expiresAt }) => ({
      access_token: access,
      refresh_token: refresh,
      expiry_date: expiresAt,
    }),
  },
  opencode: {
    file: ".local/share/opencode/auth.json",
    inAccount: "opencode/auth.json",
    command: ["opencode", "run", "hello"],
    saved: ({ access, refresh, expiresAt }) => ({
      openai: { type: "oauth", access, refresh, expires: expiresAt, accountId: ACCOUNT },
    }),
  },
};

export const CODEX_WITH_LOGIN =
  'model = "scripted"\n[features]\nplugins = false\napps = false\nenable_request_compression = false\n';

/** Takes away the agents' keys, and has them use their vendors' hosts, as they do by default. */
export async function withoutKeys(world: World, otherHosts: string[] = []) {
  const signIn = await startSignIn(world.root, world.model.url, otherHosts);
  const keys =
    /^(ANTHROPIC_|SCRIPTED_|GEMINI_API_KEY|GOOGLE_|CLAUDE_CODE_MAX_RETRIES|OPENCODE_DISABLE_DEFAULT_PLUGINS)/;
  for (const name of Object.keys(world.env)) if (keys.test(name)) delete world.env[name];
  const opencode = { model: "openai/scripted", provider: { openai: { models: { scripted: { tool_call: true } } } } };
  Object.assign(world.env, signIn.env, { OPENCODE_CONFIG_CONTENT: JSON.stringify(opencode), GEMINI_MODEL: "scripted" });
  return signIn;
}

/** Signs an agent in with a login that has expired: its usual one, or that of a named account. */
export async function withExpiredLogin(world: World, agent: string, account?: string) {
  const signIn = await withoutKeys(world);
  const { file: usual, inAccount, command, saved } = AGENTS[agent];
  const folder = account && join(world.data, "accounts", agent, account);
  const file = folder ? join(folder, inAccount) : join(world.home, usual);
  const settings = {
    codex: ["config.toml", CODEX_WITH_LOGIN],
    gemini: ["settings.json", JSON.stringify({ security: { auth: { selectedType: "oauth-personal" } } })],
  }[agent];
  if (settings) writeFile(join(file, "..", settings[0]), settings[1]);

  /** Saves a login with this long left, as if the one before had grown that old. */
  const age = (secondsLeft: number) => writeFile(file, JSON.stringify(saved(signIn.issue(secondsLeft))));
  age(-10);
  return {
    signIn,
    file,
    age,
    /** Whether the saved refresh token is the one that works. */
    isSaved: () => readFileSync(file, "utf8").includes(`"${signIn.refreshToken()}"`),
    /** Runs the agent as its user would, and gives what it printed. */
    async runOwnAgent() {
      const running = promisify(execFile)(command[0], command.slice(1), { cwd: world.repo.path, env: world.env });
      running.child.stdin.end();
      return (await running).stdout.trim();
    },
  };
}

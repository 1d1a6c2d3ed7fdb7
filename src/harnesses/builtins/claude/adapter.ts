import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Harness } from "../../../contracts/harness.ts";
import { ActionKind } from "../../../contracts/permissions.ts";
import { say } from "../../../core/messages/say.ts";
import { claudeHome, claudeTarget } from "./install-target.ts";
import { claudeLogin } from "./login.ts";
import { claudeSandbox } from "./sandbox.ts";
import { connectClaude } from "./session.ts";
import { CLOUDS } from "./settings.ts";

/** Variables that choose where requests go. Of those that begin CLAUDE_CODE_USE_, a few choose tools instead. */
const LEADS_ELSEWHERE =
  /^(ANTHROPIC_(BASE_URL|UNIX_SOCKET|PROFILE|CUSTOM_HEADERS)|CLAUDE_CODE_USE_(?!POWERSHELL|NATIVE_FILE|COWORK)\w+)$/;
/** These are switched off by name, since the user's settings can set them too. */
const OTHER_BACK_ENDS = [...CLOUDS, "GATEWAY"].map((name) => `CLAUDE_CODE_USE_${name}`);

export const claude: Harness = {
  id: "claude",
  name: "Claude Code",
  kind: "builtin",
  command: ["claude"],
  installHint: () => say("agents.installClaude"),
  signInHint: () => say("agents.signInClaude"),
  capabilities: {
    model: true,
    effort: true,
    enforces: ActionKind.options,
    sandbox: false,
    forgetsUnfinishedTurns: false,
  },
  reportsCost: true,
  // Skills, commands and agents can declare hooks and run shell lines of their own.
  projectFiles: [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".mcp.json",
    ".claude/hooks",
    ".claude/agents",
    ".claude/commands",
    ".claude/skills",
  ],
  instructionFiles: (env) => [
    [join(claudeHome(env), "CLAUDE.md")],
    ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
    ["CLAUDE.local.md"],
  ],
  terminal: { home: claudeHome, resume: (id) => ["--resume", id] },
  installs: claudeTarget,
  sandbox: claudeSandbox,
  login: claudeLogin,
  accounts: {
    environment: (CLAUDE_CONFIG_DIR) => ({ CLAUDE_CONFIG_DIR }),
    overriddenBy: LEADS_ELSEWHERE,
    login: ["auth", "login"],
    logout: ["auth", "logout"],
  },
  route({ url, key, model }, { env: given, scratch }) {
    const elsewhere = [...OTHER_BACK_ENDS, ...Object.keys(given).filter((name) => LEADS_ELSEWHERE.test(name))];
    const env = {
      ...Object.fromEntries(elsewhere.map((name) => [name, ""])),
      ANTHROPIC_API_KEY: "",
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: key,
      ANTHROPIC_MODEL: model,
      ENABLE_TOOL_SEARCH: "false",
    };
    // The `env` of the user's own settings would win over ours, and this file wins over that.
    const settings = join(scratch, "claude-route.json");
    writeFileSync(settings, JSON.stringify({ env }), { mode: 0o600 });
    return { args: ["--settings", settings], env };
  },
  connect: async (launch) => connectClaude(claude, launch),
};

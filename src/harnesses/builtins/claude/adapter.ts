import { join } from "node:path";
import type { Harness } from "../../../contracts/harness.ts";
import { ActionKind } from "../../../contracts/permissions.ts";
import { connectClaude } from "./session.ts";

export const claude: Harness = {
  id: "claude",
  name: "Claude Code",
  kind: "builtin",
  command: ["claude"],
  installHint: "Install it with `npm install -g @anthropic-ai/claude-code`.",
  signInHint: "Run `claude auth login`, or export a valid ANTHROPIC_API_KEY.",
  capabilities: {
    model: true,
    effort: true,
    enforces: ActionKind.options,
    sandbox: false,
    forgetsUnfinishedTurns: false,
  },
  // Skills, commands and agents can declare hooks and run shell lines of their own.
  projectFiles: [
    ...[".claude/settings.json", ".claude/settings.local.json", ".mcp.json"],
    ...[".claude/hooks", ".claude/agents", ".claude/commands", ".claude/skills"],
  ],
  instructionFiles: (env) => [
    [join(env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? "/", ".claude"), "CLAUDE.md")],
    ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
    ["CLAUDE.local.md"],
  ],
  connect: async (launch) => connectClaude(claude, launch),
};

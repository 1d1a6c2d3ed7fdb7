import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Harness } from "../../../contracts/harness.ts";
import { ActionKind } from "../../../contracts/permissions.ts";
import { acpHarness } from "../../acp/client.ts";
import { geminiHome, geminiTarget } from "./install-target.ts";
import { geminiSandbox } from "./sandbox.ts";

// An admin policy outranks the user's own allow lists, so every call with an effect reaches our policy.
const ASK_ABOUT_EVERYTHING = `
[[rule]]
toolName = "*"
decision = "ask_user"
priority = 900

# Commands that Gemini thinks safe skip the question, unless the rule has a pattern.
[[rule]]
toolName = "run_shell_command"
argsPattern = "command"
decision = "ask_user"
priority = 905

[[rule]]
toolName = ["update_topic", "write_todos", "invoke_agent", "list_background_processes", "read_background_output"]
decision = "allow"
priority = 910

[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode"]
decision = "deny"
priority = 920
`;

export const gemini: Harness = acpHarness({
  id: "gemini",
  name: "Gemini CLI",
  kind: "builtin",
  command: ["gemini"],
  installHint: "Install it with `npm install -g @google/gemini-cli`.",
  signInHint: "Run `gemini` once to sign in, or export a valid GEMINI_API_KEY.",
  capabilities: {
    model: true,
    effort: false,
    enforces: ActionKind.options,
    sandbox: false,
    forgetsUnfinishedTurns: true,
  },
  projectFiles: [
    ".gemini/settings.json",
    ".gemini/.env",
    ".gemini/hooks",
    ".gemini/policies",
    ".gemini/agents",
    ".gemini/commands",
  ],
  instructionFiles: (env) => [[join(geminiHome(env), "GEMINI.md")], ["GEMINI.md"]],
  // It has no command for either: starting it signs in, and /auth inside it signs out.
  terminal: { home: geminiHome, resume: (id) => ["--resume", id] },
  installs: geminiTarget,
  sandbox: geminiSandbox,
  accounts: {
    environment: (GEMINI_CLI_HOME) => ({ GEMINI_CLI_HOME }),
    login: [],
    logout: ["--prompt-interactive", "/auth logout"],
  },
  route({ url, key, model }, { scratch }) {
    // System settings outrank the user's choice of a Google login, which would go past the gateway.
    const settings = join(scratch, "gemini-route.json");
    writeFileSync(settings, JSON.stringify({ security: { auth: { selectedType: "gemini-api-key" } } }));
    return {
      args: [],
      env: {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: key,
        GEMINI_MODEL: model,
        GEMINI_CLI_SYSTEM_SETTINGS_PATH: settings,
      },
    };
  },
  takesModelAtLaunch: true,
  networkCalls: /^google_web_search_/,
  prepare({ scratch, model, projectTrusted, mcp = [] }) {
    const policy = join(scratch, "gemini-policy.toml");
    const relayed = mcp.map(
      ({ name }) => `\n[[rule]]\nmcpName = "${name}"\ntoolName = "*"\ndecision = "allow"\npriority = 910\n`,
    );
    writeFileSync(policy, ASK_ABOUT_EVERYTHING + relayed.join(""));
    return {
      args: ["--acp", "--approval-mode", "default", "--admin-policy", policy, ...(model ? ["--model", model] : [])],
      env: { GEMINI_CLI_TRUST_WORKSPACE: String(projectTrusted), GEMINI_CLI_NO_RELAUNCH: "true" },
    };
  },
});

import { join } from "node:path";
import type { Harness } from "../../../contracts/harness.ts";
import { ActionKind } from "../../../contracts/permissions.ts";
import { say } from "../../../core/messages/say.ts";
import { acpHarness } from "../../acp/client.ts";
import { geminiHome, geminiTarget } from "./install-target.ts";
import { keyLoginEnvironment, ownVariables, refuseOtherLogin } from "./login.ts";
import { policyFlags } from "./policy.ts";
import { geminiSandbox } from "./sandbox.ts";

export const gemini: Harness = acpHarness({
  id: "gemini",
  name: "Gemini CLI",
  kind: "builtin",
  command: ["gemini"],
  installHint: () => say("agents.installGemini"),
  signInHint: () => say("agents.signInGemini"),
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
    overriddenBy: /^GOOGLE_(GEMINI_BASE_URL|VERTEX_BASE_URL|GENAI_USE_\w+|CLOUD_ACCESS_TOKEN)$/,
    login: [],
    logout: ["--prompt-interactive", "/auth logout"],
  },
  route: ({ url, key, model }, { env, scratch, writableScratch }) => ({
    args: [],
    env: {
      ...keyLoginEnvironment(env, writableScratch ?? scratch),
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: key,
      GEMINI_MODEL: model,
    },
  }),
  signInPrompt: /Please visit the following URL to authorize/,
  takesModelAtLaunch: true,
  networkCalls: /^google_web_search_/,
  hidesBadReplies: true,
  countsThoughtsApart: true,
  prepare(launch) {
    const { cwd, env, model, projectTrusted, route } = launch;
    if (route && projectTrusted) refuseOtherLogin(join(cwd, ".gemini", "settings.json"));
    return {
      args: ["--acp", "--approval-mode", "default", ...policyFlags(launch), ...(model ? ["--model", model] : [])],
      env: {
        ...(!projectTrusted && ownVariables(env)),
        GEMINI_CLI_TRUST_WORKSPACE: String(projectTrusted),
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },
});

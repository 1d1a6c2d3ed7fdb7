import { join } from "node:path";
import type { Harness } from "../../../contracts/harness.ts";
import { say } from "../../../core/messages/say.ts";
import { connectAppServer } from "./app-server/session.ts";
import { codexHome, codexTarget } from "./install-target.ts";
import { codexLogin } from "./login.ts";
import { codexSandbox } from "./sandbox.ts";

export const codex: Harness = {
  id: "codex",
  name: "Codex",
  kind: "builtin",
  command: ["codex"],
  installHint: () => say("agents.installCodex"),
  signInHint: () => say("agents.signInCodex"),
  // Its web search runs at the provider and its read-only MCP tools never ask, so no rule can hold for those.
  capabilities: {
    model: true,
    effort: true,
    enforces: ["command", "edit", "read"],
    sandbox: true,
    forgetsUnfinishedTurns: false,
  },
  projectFiles: [".codex/config.toml", ".codex/hooks.json", ".codex/hooks", ".codex/rules", ".codex/agents"],
  instructionFiles: (env) =>
    [codexHome(env), "."].map((folder) => [join(folder, "AGENTS.override.md"), join(folder, "AGENTS.md")]),
  // Its shared background server would keep the conversation after the terminal has ended.
  terminal: { home: codexHome, resume: (id) => ["resume", "--no-daemon", id] },
  installs: codexTarget,
  sandbox: codexSandbox,
  login: codexLogin,
  accounts: {
    environment: (CODEX_HOME) => ({ CODEX_HOME }),
    overriddenBy: /^OPENAI_BASE_URL$/,
    login: ["login"],
    logout: ["logout"],
  },
  route({ url, key, model }) {
    const provider = `{name="GigaLoom",base_url="${url}/v1",wire_api="responses",env_key="GIGALOOM_GATEWAY_KEY"}`;
    // Its web search runs at OpenAI, so no other provider has it.
    const settings = [
      `model_providers.gigaloom=${provider}`,
      'model_provider="gigaloom"',
      `model=${JSON.stringify(model)}`,
      'web_search="disabled"',
    ];
    return { args: settings.flatMap((setting) => ["-c", setting]), env: { GIGALOOM_GATEWAY_KEY: key } };
  },
  connect: (launch) => connectAppServer(codex, launch),
};

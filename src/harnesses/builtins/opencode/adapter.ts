import { join } from "node:path";
import type { Harness } from "../../../contracts/harness.ts";
import { ActionKind } from "../../../contracts/permissions.ts";
import type { Environment } from "../../../core/environment.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { isRecord, parseJson } from "../../../core/json-codec.ts";
import { say } from "../../../core/messages/say.ts";
import { newToken } from "../../../core/security.ts";
import { opencodeDatabase, opencodeRefusal, opencodeUsage } from "../../../native/api.ts";
import { acpHarness } from "../../acp/client.ts";
import { foldersOf } from "./folders.ts";
import { opencodeTarget } from "./install-target.ts";
import { opencodeLogin } from "./login.ts";
import { opencodeSandbox } from "./sandbox.ts";

// By default OpenCode asks about nothing. The named keys replace any that the user's own config has.
const ASKED = ["*", "bash", "edit", "read", "webfetch", "websearch"];
const UNASKED = ["todowrite", "todoread", "task", "skill", "glob", "grep", "list"];
const PERMISSIONS = Object.fromEntries([
  ...ASKED.map((tool) => [tool, "ask"]),
  ...UNASKED.map((tool) => [tool, "allow"]),
]);

const dataFolder = (env: Environment): string => foldersOf(env).data;

/** Seatbelt cannot show one file in the place of another, so on macOS the lent login is passed as it is now. */
function lentVariables(copy: string | undefined): Environment {
  const lent = copy && process.platform === "darwin" && readTextIfPresent(copy);
  return lent ? { OPENCODE_AUTH_CONTENT: lent } : {};
}

export const opencode: Harness = acpHarness({
  id: "opencode",
  name: "OpenCode",
  kind: "builtin",
  command: ["opencode"],
  installHint: () => say("agents.installOpenCode"),
  signInHint: () => say("agents.signInOpenCode"),
  capabilities: {
    model: true,
    effort: true,
    enforces: ActionKind.options,
    sandbox: false,
    forgetsUnfinishedTurns: false,
  },
  reportsCost: true,
  projectFiles: ["opencode.json", "opencode.jsonc", ".opencode"],
  instructionFiles: ({ HOME = "/", XDG_CONFIG_HOME = join(HOME, ".config") }) => [
    [join(XDG_CONFIG_HOME, "opencode", "AGENTS.md"), join(HOME, ".claude", "CLAUDE.md")],
    ["AGENTS.md", "CLAUDE.md"],
  ],
  terminal: {
    home: dataFolder,
    resume: (id) => ["--session", id],
    readingFrom: (folder) => ({ OPENCODE_DB: opencodeDatabase(folder) }),
  },
  installs: opencodeTarget,
  sandbox: opencodeSandbox,
  login: opencodeLogin,
  accounts: {
    environment: (XDG_DATA_HOME) => ({ XDG_DATA_HOME }),
    login: ["auth", "login"],
    logout: ["auth", "logout"],
  },
  route({ url, key, model }, { env }) {
    const models = { [model]: { tool_call: true, modalities: { input: ["text", "image"], output: ["text"] } } };
    const gigaloom = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey: key }, models };
    const own = parseJson(env.OPENCODE_CONFIG_CONTENT ?? "");
    const config = {
      ...(isRecord(own) && own),
      provider: { gigaloom },
      enabled_providers: ["gigaloom"],
      model: `gigaloom/${model}`,
      small_model: `gigaloom/${model}`,
    };
    return { args: [], env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) } };
  },
  usageSince: ({ env, conversations }, id, time) => opencodeUsage(conversations ?? dataFolder(env), id, time),
  refusalSince: ({ env, conversations }, id, time) => opencodeRefusal(conversations ?? dataFolder(env), id, time),
  joinsPrompts: true,
  announcesCallsEarly: true,
  prepare: ({ projectTrusted, loan, mcp = [] }) => ({
    args: ["acp"],
    env: {
      OPENCODE_PERMISSION: JSON.stringify({
        ...PERMISSIONS,
        ...Object.fromEntries(mcp.map(({ name }) => [`${name}_*`, "allow"])),
      }),
      ...lentVariables(loan?.copy),
      // It also serves HTTP on loopback, to anyone unless it has a password.
      OPENCODE_SERVER_PASSWORD: newToken(),
      ...(projectTrusted ? {} : { OPENCODE_DISABLE_PROJECT_CONFIG: "1" }),
    },
  }),
});

import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import type { Launch } from "../../../contracts/harness.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";

/** Where an administrator keeps settings and policies for every user. */
export const SYSTEM_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";

// These outrank the user's own allow lists, so every call with an effect reaches our policy.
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

const Policy = z.object({ rule: z.array(z.object({ decision: z.string() })).default([]) });

function allowsNothing(path: string): boolean {
  return readOwnSettings(path, parse, Policy)?.rule.every(({ decision }) => decision !== "allow") ?? false;
}

/**
 * Writes our rules, and gives the flag that loads them. Beside a system policy Gemini CLI ignores `--admin-policy`, so
 * they then go in as the user's. They hold there as long as the system's rules only deny or ask.
 */
export function policyFlags({ scratch, mcp = [] }: Pick<Launch, "scratch" | "mcp">, system = SYSTEM_FOLDER): string[] {
  const folder = join(system, "policies");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".toml")) : [];
  const lenient = names.map((name) => join(folder, name)).find((path) => !allowsNothing(path));
  if (lenient) {
    throw new GigaError("rule_not_enforceable", say("agents.geminiPolicyLenient", { path: lenient }));
  }
  const policy = join(scratch, "gemini-policy.toml");
  const relayed = mcp.map(
    ({ name }) => `\n[[rule]]\nmcpName = "${name}"\ntoolName = "*"\ndecision = "allow"\npriority = 910\n`,
  );
  writeFileSync(policy, ASK_ABOUT_EVERYTHING + relayed.join(""));
  return [names.length > 0 ? "--policy" : "--admin-policy", policy];
}

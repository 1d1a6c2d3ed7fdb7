import { resolve } from "node:path";
import type { Command } from "commander";
import { Option } from "commander";
import type { RunRequest } from "../contracts/execution.ts";
import type { RouteReply } from "../ui/api.ts";
import type { Cli } from "./context.ts";
import { choice, collect, ON, PROFILES, seconds, wholeNumber } from "./parser.ts";
import { confirm } from "./terminal/prompts.ts";
import { indent, visible } from "./terminal/text.ts";

/** The flags that have the same name and value in a request. */
const AS_THEY_ARE = [
  "agent",
  "mode",
  "permissions",
  "model",
  "effort",
  "fixAttempts",
  "title",
  "continue",
  "base",
  "includeUncommitted",
  "inPlace",
  "untrusted",
  "preset",
  "allowSensitive",
  "provider",
  "account",
  "maxTokens",
  "onLimit",
  "prove",
] as const;

export interface RunFlags extends Pick<RunRequest, (typeof AS_THEY_ARE)[number]> {
  attach?: string[];
  on?: string;
  reviewer?: string | false;
  here?: boolean;
  mcp?: string[] | false;
  skill?: string[] | false;
  maxCost?: number;
  memory?: string[] | false;
  session?: string;
  check?: string[] | false;
  input: boolean;
  timeout?: number;
  verbose?: boolean;
}

/** The options that `run` and `chat` share. */
export function addRunOptions(command: Command): Command {
  return command
    .optionsGroup("Agent and model:")
    .option("-a, --agent <id>", "the agent (default: the configured one, else the first that is ready)")
    .option("-m, --model <model>", "the model, by the agent's name for it")
    .option("--effort <level>", "the reasoning effort, by the agent's name for it")
    .option("--provider <id>", "run on this provider instead of the agent's own")
    .option("--account <name>", "use one of the agent's named logins")
    .option("--preset <name>", "settings from [presets.NAME] in the project's config")
    .optionsGroup("Session:")
    .option("-c, --continue", "continue this project's latest session, with its settings")
    .option("-s, --session <id>", "continue the session with this id")
    .option("--title <title>", "name the new session")
    .option("--base <ref>", "start from this branch, tag or commit instead of HEAD")
    .option("--include-uncommitted", "start from your checkout as it is now")
    .option("--in-place", "work in your own checkout, with no worktree")
    .option(...ON)
    .addOption(new Option("--here", "run on this machine, although the session's last run did not").conflicts("on"))
    .optionsGroup("Permissions:")
    .addOption(choice("--mode <mode>", "whether the agent may change files (default: edit)", ["edit", "plan", "read"]))
    .addOption(choice("--permissions <profile>", "what needs your approval (default: workspace)", PROFILES))
    .option("--no-input", "deny whatever would need your approval")
    .option("--untrusted", "run without the commands of a project that you have not trusted")
    .optionsGroup("Checks:")
    .option("--check <command>", "run this after the agent; exit 0 passes (repeatable)", collect)
    .option("--no-check", "run none of the session's or project's checks")
    .option("--fix-attempts <n>", "hand a failing check back to the agent up to n times", wholeNumber)
    .option("--prove", "also look for findings, such as a weakened test or a secret")
    .option("--reviewer <agent>", "have this second agent review the change; implies --prove")
    .option("--no-reviewer", "go without the configured reviewer")
    .optionsGroup("What the agent is given:")
    .option("--attach <file>", "send a file or image; @path in the prompt does too (repeatable)", collect)
    .option("--allow-sensitive", "send secrets, key files and files outside the project, which are otherwise refused")
    .option("--mcp <name>", "give the agent this MCP server (repeatable)", collect)
    .option("--no-mcp", "leave out the MCP servers that the session had")
    .option("--skill <name>", "have the agent follow this skill (repeatable)", collect)
    .option("--no-skill", "leave out the skills that the session had")
    .option("--memory <tag>", "tell the agent only the project's notes with this tag (repeatable)", collect)
    .option("--no-memory", "leave out all of the project's notes")
    .optionsGroup("Limits:")
    .option("--timeout <seconds>", "cancel the run after this long", seconds)
    .option("--max-tokens <n>", "stop the run at this many tokens (needs --provider)", wholeNumber)
    .option("--max-cost <dollars>", "stop the run at this cost (needs a provider with prices)", Number)
    .option(
      "--on-limit <what>",
      "at a usage limit or an outage: fail (default), wait, or the id of an agent that takes over",
    )
    .optionsGroup("Options:")
    .option("-v, --verbose", "also show reasoning and every command's output");
}

export function requestFrom(cli: Cli, prompt: string, flags: RunFlags): RunRequest {
  return {
    ...Object.fromEntries(AS_THEY_ARE.map((name) => [name, flags[name]])),
    prompt,
    attach: flags.attach?.map((path) => resolve(path)),
    memory: flags.memory === false ? [] : flags.memory,
    mcp: flags.mcp === false ? [] : flags.mcp,
    skills: flags.skill === false ? [] : flags.skill,
    on: flags.here ? null : flags.on,
    reviewer: flags.reviewer === false ? null : flags.reviewer,
    cwd: cli.cwd,
    sessionId: flags.session,
    continue: flags.continue,
    checks: flags.check === false ? [] : flags.check,
    noInput: !flags.input,
    timeoutSeconds: flags.timeout,
    maxCostUsd: flags.maxCost,
    env: cli.runEnvironment(),
  };
}

export function showTrustRequest({ settings, files }: RouteReply<"GET /api/project">["trust"]): string {
  return indent(
    visible(
      [
        ...settings,
        ...files.map((file) => `${file.startsWith(".giga/") ? "automation" : "agent settings"}: ${file}`),
      ].join("\n"),
    ),
  );
}

/** Asks a person about an untrusted project. Returns whether the run should go ahead without trust. */
export async function askForTrust(cli: Cli, flags: RunFlags): Promise<boolean | undefined> {
  if (flags.untrusted || flags.session || !flags.input || !cli.isInteractive()) return flags.untrusted;
  const { root, trust } = await cli.call("GET /api/project", { query: { cwd: cli.cwd } });
  if (trust.trusted) return undefined;
  cli.out.note(
    `${visible(root)} ${trust.changed ? "has changed what it asks for" : "asks to run its own code"}:\n${showTrustRequest(trust)}`,
  );
  if (!(await confirm("Trust it? If not, the run goes without these."))) return true;
  await cli.call("POST /api/project/trust", { body: { cwd: cli.cwd, digest: trust.digest } });
  return undefined;
}

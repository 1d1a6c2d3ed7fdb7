import { join } from "node:path";
import { ProjectConfig } from "../contracts/settings.ts";
import { readConfig } from "../core/config.ts";
import { joined, type Message, say } from "../core/messages/say.ts";

export const PROJECT_CONFIG_FILE = ".giga/config.toml";

export function readProjectConfig(root: string): ProjectConfig {
  return readConfig(join(root, PROJECT_CONFIG_FILE), ProjectConfig);
}

const line = (kind: string, value: string, preset = ""): Message =>
  joined([say("projects.needsTrust", { kind, preset }), value], ": ");

/** The settings that run code or widen permissions, each as a line for the user to judge. */
export function settingsNeedingTrust(config: ProjectConfig): Message[] {
  const { setup, teardown, preview, checks, permissions, rules, presets, sandbox } = config;
  return [
    ...(setup ? [line("setup", setup)] : []),
    ...(teardown ? [line("teardown", teardown)] : []),
    ...(preview ? [line("preview", preview)] : []),
    ...checks.map((check) => line("check", check)),
    ...(permissions === "full" || permissions === "sandbox" ? [line("permissions", permissions)] : []),
    ...sandbox.env.map((name) => line("variable", name)),
    ...rules.flatMap((rule) => (rule.effect === "allow" ? line(rule.action, rule.pattern) : [])),
    ...Object.entries(presets).flatMap(([name, preset]) => [
      ...(preset.checks ?? []).map((check) => line("presetCheck", check, name)),
      ...(preset.mcp ?? []).map((server) => line("presetServer", server, name)),
      ...(preset.permissions && preset.permissions !== "ask"
        ? [line("presetPermissions", preset.permissions, name)]
        : []),
    ]),
  ];
}

/** What an untrusted project may still say: it can only tighten things. */
export function withoutTrust(config: ProjectConfig): ProjectConfig {
  const { setup, teardown, preview, permissions, rules, ...rest } = config;
  return {
    ...rest,
    checks: [],
    presets: {},
    sandbox: { env: [] },
    permissions: permissions === "ask" ? permissions : undefined,
    rules: rules.filter((rule) => rule.effect !== "allow"),
  };
}

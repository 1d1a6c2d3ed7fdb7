import { join } from "node:path";
import { ProjectConfig } from "../contracts/settings.ts";
import { readConfig } from "../core/config.ts";

export const PROJECT_CONFIG_FILE = ".giga/config.toml";

export function readProjectConfig(root: string): ProjectConfig {
  return readConfig(join(root, PROJECT_CONFIG_FILE), ProjectConfig);
}

/** The settings that run code or widen permissions, each as a line for the user to judge. */
export function settingsNeedingTrust(config: ProjectConfig): string[] {
  const { setup, preview, checks, permissions, rules, presets, sandbox } = config;
  return [
    ...(setup ? [`set-up command: ${setup}`] : []),
    ...(preview ? [`preview command: ${preview}`] : []),
    ...checks.map((check) => `check: ${check}`),
    ...(permissions === "full" || permissions === "sandbox" ? [`permissions: ${permissions}`] : []),
    ...sandbox.env.map((name) => `variable passed into the sandbox: ${name}`),
    ...rules.flatMap((rule) => (rule.effect === "allow" ? `allow ${rule.action}: ${rule.pattern}` : [])),
    ...Object.entries(presets).flatMap(([name, preset]) => [
      ...(preset.checks ?? []).map((check) => `check in preset ${name}: ${check}`),
      ...(preset.mcp ?? []).map((server) => `MCP server in preset ${name}: ${server}`),
      ...(preset.permissions && preset.permissions !== "ask"
        ? [`permissions in preset ${name}: ${preset.permissions}`]
        : []),
    ]),
  ];
}

/** What an untrusted project may still say: it can only tighten things. */
export function withoutTrust({ setup: _, preview: __, permissions, rules, ...rest }: ProjectConfig): ProjectConfig {
  return {
    ...rest,
    checks: [],
    presets: {},
    sandbox: { env: [] },
    permissions: permissions === "ask" ? permissions : undefined,
    rules: rules.filter((rule) => rule.effect !== "allow"),
  };
}

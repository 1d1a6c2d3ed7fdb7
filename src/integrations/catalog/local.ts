import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { ExtensionName } from "../../contracts/extensions.ts";
import { Package } from "../../contracts/plugins.ts";
import { GigaError } from "../../core/errors.ts";
import { readUsersText } from "../../core/files.ts";
import { parseJsonc } from "../../core/jsonc.ts";
import { say } from "../../core/messages/say.ts";
import { problemOf } from "../../core/problems.ts";
import { VERSION } from "../../core/version.ts";
import type { CatalogSource, IntegrationDeps } from "../models.ts";

const npmServer = (name: string, description: string, spec: string, version: string): Package => ({
  kind: "mcp",
  name,
  description,
  version,
  server: { name, command: ["npx", "-y", `${spec}@${version}`], env: {}, headers: {}, tools: {} },
});

/** What can be found before any catalog was fetched. */
export const BUNDLED: readonly Package[] = [
  {
    kind: "mcp",
    name: "gigaloom",
    version: VERSION,
    description: "Lets an agent start, read and message GigaLoom sessions.",
    server: { name: "gigaloom", command: ["giga", "mcp", "serve"], env: {}, headers: {}, tools: {} },
  },
  npmServer("playwright", "Drives a web browser.", "@playwright/mcp", "0.0.86"),
  npmServer(
    "memory",
    "Keeps facts between conversations, in a local graph.",
    "@modelcontextprotocol/server-memory",
    "2026.8.31",
  ),
  npmServer(
    "sequential-thinking",
    "A scratch pad for reasoning in steps.",
    "@modelcontextprotocol/server-sequential-thinking",
    "2026.8.31",
  ),
];

export const DEFAULT_SOURCES: CatalogSource[] = [
  { id: "mcp", format: "mcp-registry", url: "https://registry.modelcontextprotocol.io" },
  { id: "acp", format: "acp-registry", url: "https://cdn.agentclientprotocol.com/registry/v1/latest/registry.json" },
  { id: "claude", format: "marketplace", url: "https://github.com/anthropics/claude-plugins-official.git" },
];

const PLUGIN_MANIFESTS = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "gemini-extension.json"];

const PluginManifest = z.object({
  name: ExtensionName,
  version: z.string().optional(),
  description: z.string().optional(),
});

export function readPluginManifest(path: string): z.infer<typeof PluginManifest> {
  const result = PluginManifest.safeParse(parseJsonc(path, readUsersText(path) ?? ""));
  if (result.success) return result.data;
  throw new GigaError(
    "invalid_config",
    say("integrations.wrongCatalogField", { path, problem: problemOf(result.error) }),
  );
}

/** A plugin or a skill that lies in a folder. */
export async function packageInFolder({ checkSkill }: IntegrationDeps, path: string): Promise<Package> {
  const origin = { type: "folder", path };
  const manifest = PLUGIN_MANIFESTS.map((name) => join(path, name)).find(existsSync);
  return Package.parse(
    manifest
      ? { ...readPluginManifest(manifest), kind: "plugin", origin }
      : { name: (await checkSkill(path)).name, kind: "skill", origin },
  );
}

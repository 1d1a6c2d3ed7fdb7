import { join } from "node:path";
import * as z from "zod";
import { ExtensionName } from "../contracts/extensions.ts";
import type { Harness } from "../contracts/harness.ts";
import {
  type Catalog,
  InstallScope,
  type Package,
  PackageKind,
  Placement,
  type RawEntry,
} from "../contracts/plugins.ts";
import type { Spawn } from "../contracts/processes.ts";
import { Message } from "../contracts/serialization.ts";
import type { Clock } from "../core/clock.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import type { Logger } from "../core/instrumentation.ts";
import { complaint } from "../core/problems.ts";

export interface IntegrationDeps {
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
  spawn: Spawn;
  agents(): Harness[];
  pluginCatalogs(): Catalog[];
  /** The servers and skills that GigaLoom already has. */
  ownPackages(root: string | undefined, env: Environment): Promise<Package[]>;
  checkSkill(folder: string): Promise<{ name: string; ignored: string[] }>;
  readSkillIndex(url: string, env: Environment): Promise<RawEntry[]>;
  fetchCommit(url: string, ref: string, into: string, env: Environment): Promise<void>;
}

export const CatalogSource = z.strictObject({
  id: ExtensionName,
  format: z.enum(["mcp-registry", "acp-registry", "marketplace", "skills"]),
  url: z
    .string()
    .regex(/^[^\s-][^\0\n]*$/, complaint("complaint.address"))
    .describe("For a marketplace, a git URL or a folder"),
});
export type CatalogSource = z.infer<typeof CatalogSource>;

export const SourceStatus = z.object({
  id: z.string(),
  format: z.string(),
  url: z.string(),
  entries: z.int(),
  fetchedAt: z.string().nullable(),
  stale: z.boolean().describe("Never fetched, more than a day old, or the last fetch failed"),
  problem: z.string().nullable(),
  problemMessage: Message.optional(),
  faults: z.array(z.string()).describe("The first entries that cannot be installed, and why"),
});
export type SourceStatus = z.infer<typeof SourceStatus>;

export const CatalogEntry = z.object({
  id: z.string(),
  kind: PackageKind.nullable(),
  name: z.string(),
  version: z.string(),
  description: z.string(),
  problem: z.string().nullable().describe("Why it cannot be installed"),
  problemMessage: Message.optional(),
  stale: z.boolean(),
});
export type CatalogEntry = z.infer<typeof CatalogEntry>;

export const Installation = z.object({
  name: z.string(),
  kind: PackageKind,
  version: z.string(),
  from: z.string().describe("The catalog entry or folder"),
  root: z.string().nullable().describe("The project, or null for the user"),
  agents: z.array(z.string()),
  enabled: z.boolean(),
  content: z.string().nullable().describe("The digest of its files"),
  placements: z.array(Placement),
});
export type Installation = z.infer<typeof Installation>;

export const ChangeRequest = z.strictObject({
  action: z.enum(["install", "update", "enable", "disable", "remove", "undo"]),
  names: z
    .array(z.string().min(1))
    .max(50)
    .default([])
    .describe("Catalog ids, names or absolute folders; all change together or none"),
  agents: z.array(z.string()).max(50).default([]).describe("By default GigaLoom itself, which gives them to runs"),
  scope: InstallScope.default("user"),
  kind: PackageKind.optional().describe("Tells apart packages of one name"),
  undoes: z.string().optional().describe("With undo, the digest of the plan to take back. It must be the latest"),
  unverified: z.boolean().optional().describe("Accept a download that has no checksum"),
});
export type ChangeRequest = z.infer<typeof ChangeRequest>;

export const ChangePlan = z.object({
  digest: z.string().describe("Confirms exactly this plan"),
  title: z.string(),
  changes: z.array(z.object({ effect: z.enum(["add", "replace", "remove"]), path: z.string(), detail: z.string() })),
  notes: z.array(z.string()),
  noteMessages: z.array(Message),
});
export type ChangePlan = z.infer<typeof ChangePlan>;

export const Confirmation = z.object({
  agent: z.string(),
  status: z
    .enum(["confirmed", "in-place", "missing"])
    .describe("`confirmed` by the agent's own list; `in-place` when it has none"),
  detail: z.string(),
});
export type Confirmation = z.infer<typeof Confirmation>;

export const unfinishedChange = (folder: DataFolder): string => join(folder.undo, "unfinished");

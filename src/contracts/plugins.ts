import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import { complaint } from "../core/problems.ts";
import { ExtensionName, McpServer } from "./extensions.ts";
import { VariableName } from "./secrets.ts";
import { AbsolutePath, WebAddress } from "./serialization.ts";

const Checksum = z.string().regex(/^[0-9a-f]{64}$/i, complaint("complaint.checksum"));

// These reach a command line, so they must not read as a flag.
const Operand = z.string().regex(/^[^\s-][^\0\n]*$/, complaint("complaint.operand"));

/** Where a package's files come from. */
export const Origin = z.discriminatedUnion("type", [
  z.object({ type: z.literal("folder"), path: AbsolutePath }),
  z.object({ type: z.literal("files"), files: z.record(z.string(), z.string()) }),
  z.object({ type: z.literal("git"), url: Operand, ref: Operand.default("HEAD"), path: z.string().default("") }),
  z.object({ type: z.literal("archive"), url: WebAddress, sha256: Checksum.optional() }),
  z.object({ type: z.literal("file"), url: WebAddress, name: z.string(), sha256: Checksum.optional() }),
  z.object({ type: z.literal("npm"), package: Operand }),
]);
export type Origin = z.infer<typeof Origin>;

const about = { name: ExtensionName, version: z.string().max(100).default(""), description: z.string().default("") };

export const PackageKind = z.enum(["mcp", "skill", "plugin", "agent"]);
export type PackageKind = z.infer<typeof PackageKind>;

/** Something to install, in the same form from every catalog. */
export const Package = z.discriminatedUnion("kind", [
  z.object({ ...about, kind: z.literal("mcp"), server: McpServer }),
  z.object({ ...about, kind: z.literal("skill"), origin: Origin }),
  z.object({
    ...about,
    kind: z.literal("plugin"),
    origin: Origin,
    manifest: z.record(z.string(), z.unknown()).optional().describe("For a Claude plugin that has none of its own"),
  }),
  z.object({
    ...about,
    kind: z.literal("agent"),
    origin: Origin.optional().describe("Left out when the program fetches the agent itself"),
    program: z.string().optional().describe("Within the package's files; by default an npm package's own"),
    args: z.array(z.string()).default([]),
    env: z.record(VariableName, z.string()).default({}),
  }),
]);
export type Package = z.infer<typeof Package>;

export const serverPackage = (server: McpServer): Package => ({
  kind: "mcp",
  name: server.name,
  version: "",
  description: "",
  server,
});

/** An entry of a catalog before it is checked. `key` tells apart two packages of one name. */
export interface RawEntry {
  key: string;
  /** Throws with the reason when the entry cannot be installed. */
  read(): unknown;
}

/** What a plugin adds to `giga integration search`. */
export interface Catalog {
  id: string;
  packages(tools: { env: Environment; readJson(url: string): Promise<unknown> }): Promise<z.input<typeof Package>[]>;
}

/** A place on disk that holds one thing of ours. In a `key`, an object picks the item of a list with that field. */
export const Slot = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("entry"),
    path: z.string(),
    key: z.array(z.union([z.string(), z.object({ field: z.string(), is: z.string() })])),
  }),
  z.object({ kind: z.literal("file"), path: z.string() }),
  z.object({ kind: z.literal("folder"), path: z.string() }),
]);
export type Slot = z.infer<typeof Slot>;

export const Placement = z.object({
  slot: Slot,
  value: z.unknown().describe("An entry's value, a file's text, or the digest of a folder's content"),
  edited: z.unknown().optional().describe("While it is disabled, the same as the user had changed it"),
});
export type Placement = z.infer<typeof Placement>;

export const InstallScope = z.enum(["user", "project"]);
export type InstallScope = z.infer<typeof InstallScope>;

export interface InstallPlace {
  /** The project's root, or null for the user's own settings. */
  root: string | null;
  env: Environment;
}

/** How one agent keeps what is installed into it. Each method throws when the agent cannot take the thing. */
export interface InstallTarget {
  mcp(server: McpServer, place: InstallPlace): Placement;
  skillsFolder(place: InstallPlace): string;
  /** The fields of a skill's header, beyond the standard ones, that it acts on. */
  skillFields?: readonly string[];
  plugin?: {
    /** The file by which it knows a plugin. */
    manifest: string;
    place(name: string, content: string, place: InstallPlace): Placement[];
  };
  /** The arguments of its own command that lists things of a kind. */
  lists: Partial<Record<PackageKind, string[]>>;
}

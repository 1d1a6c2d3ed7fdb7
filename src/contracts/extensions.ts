import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import { complaint } from "../core/problems.ts";
import { type Action, type Decision, Rule } from "./permissions.ts";
import type { Spawn } from "./processes.ts";

/** Every agent accepts such a name. An underscore would break Gemini's rules. */
export const ExtensionName = z
  .string()
  .max(64)
  .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, complaint("complaint.extensionName"));

/** An MCP server as an agent is told of it: always our relay, which holds the secrets and asks the policy. */
export interface McpEndpoint {
  name: string;
  url: string;
  headers: Record<string, string>;
}

export interface McpPlace {
  cwd: string;
  env: Environment;
  spawn: Spawn;
}

export interface McpRelay {
  endpoints: McpEndpoint[];
  secrets: string[];
  /** The servers that the agent has not connected to. */
  unseen(): string[];
  isAlive(): boolean;
  close(): Promise<void>;
}

export interface ToolAccess {
  /** Refuses an unknown server or a missing secret. The digest changes when a server must be started afresh. */
  check(names: readonly string[], env: Environment): Promise<string>;
  /** What those servers' tool profiles say about an action. */
  rulesOn(names: readonly string[], action: Action): Rule[];
  relay(names: readonly string[], place: McpPlace, approve: (action: Action) => Promise<Decision>): Promise<McpRelay>;
}

export const GivenSkill = z.object({
  name: z.string(),
  folder: z.string().nullable().describe("Null for a built-in one"),
  instructions: z.string(),
  ignored: z.array(z.string()).describe("Fields that have no effect in a run"),
});
export type GivenSkill = z.infer<typeof GivenSkill>;

export interface SkillAccess {
  give(names: readonly string[], root: string, env: Environment): Promise<GivenSkill[]>;
}

const Text = z
  .string()
  .max(16_384)
  .regex(/^[^\0]*$/, complaint("complaint.text"));

export const McpServer = z
  .strictObject({
    name: ExtensionName.max(32),
    command: z.array(Text).min(1).max(200).optional().describe("A program that speaks MCP on its standard streams"),
    env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), Text).default({}),
    url: Text.regex(/^(https?:\/\/[^\s/]|\$\{)\S*$/, complaint("complaint.webAddress")).optional(),
    transport: z.enum(["http", "sse"]).optional().describe("For a URL; http by default"),
    headers: z.record(z.string().regex(/^[\w-]+$/), Text.regex(/^[ -~]*$/, complaint("complaint.oneLine"))).default({}),
    startSeconds: z.number().positive().max(3600).optional().describe("By default, service.start_seconds"),
    tools: z
      .record(Rule.shape.pattern.unwrap(), Rule.shape.effect)
      .default({})
      .describe("By tool name; * is a wildcard"),
  })
  .refine(({ command, url }) => !command !== !url && command?.[0] !== "", complaint("complaint.commandOrUrl"));
export type McpServer = z.infer<typeof McpServer>;

/** A variable, `file:PATH` or `keychain:NAME` in a server's settings. Its groups are the kind, the name and a default. */
export const REFERENCE = /\$\{(?:(file|keychain):(?!-))?([^}]+?)(?::-([^}]*))?\}/g;

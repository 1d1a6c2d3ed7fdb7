import * as z from "zod";
import { SettingName } from "../contracts/execution.ts";
import type { Harness } from "../contracts/harness.ts";
import type { SessionAccess } from "../contracts/native.ts";
import type { Adopt } from "../contracts/processes.ts";
import { Message } from "../contracts/serialization.ts";
import type { Clock } from "../core/clock.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Logger } from "../core/instrumentation.ts";

export interface NativeDeps {
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
  agents(): Harness[];
  sessions: SessionAccess;
  adopt: Adopt;
}

export const NativeConversation = z.object({
  agent: z.string(),
  id: z.string(),
  prompt: z.string().describe("The start of its first prompt, redacted"),
  turns: z.int(),
  updatedAt: z.string(),
  path: z.string(),
});
export type NativeConversation = z.infer<typeof NativeConversation>;

export const NativeListing = z.object({
  items: z.array(NativeConversation),
  nextCursor: z.string().nullable(),
  skipped: z.array(z.object({ path: z.string(), reason: z.string(), reasonMessage: Message })),
});
export type NativeListing = z.infer<typeof NativeListing>;

export const Terminal = z.object({
  id: z.string(),
  sessionId: z.string(),
  agent: z.string().nullable().describe("Null for a shell"),
  status: z.enum(["running", "exited", "interrupted"]),
  exitCode: z.int().nullable(),
  startedAt: z.string(),
  unread: z
    .object({ conversationId: z.string(), home: z.string(), folder: z.string() })
    .nullable()
    .describe("Where to find what was said, until that is in the session"),
  pickedUp: z.int().describe("The turns that it added to the session"),
  problem: z.string().nullable(),
  problemMessage: Message.optional(),
});
export type Terminal = z.infer<typeof Terminal>;

const cells = z.int().min(2).max(1000);
export const TerminalSize = z.object({ cols: cells, rows: cells });

export const TerminalRequest = z.strictObject({
  ...TerminalSize.partial().shape,
  agent: z
    .union([z.boolean(), z.string()])
    .default(false)
    .describe("Open the session's agent, which a name must be, and not a shell"),
  model: SettingName.optional(),
  force: z.boolean().optional().describe("Resume although the version, model, account or folder has changed"),
});
export type TerminalRequest = z.infer<typeof TerminalRequest>;

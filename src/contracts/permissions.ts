import * as z from "zod";
import { Message } from "./serialization.ts";

export const Mode = z.enum(["edit", "plan", "read"]);
export type Mode = z.infer<typeof Mode>;

/** From the one that allows least without asking to the one that allows most. */
export const Profile = z.enum(["ask", "workspace", "sandbox", "full"]);
export type Profile = z.infer<typeof Profile>;

/** `tool` is an MCP tool, or any other that the first four do not describe. */
export const ActionKind = z.enum(["command", "edit", "read", "network", "tool"]);
export type ActionKind = z.infer<typeof ActionKind>;

/** Something an agent wants to do, in the same words for every agent. */
export const Action = z.object({
  kind: ActionKind,
  target: z.string().describe("The command line, file names, URL or tool name"),
  paths: z.array(z.string()).optional(),
  patch: z.string().optional(),
  detail: z.string().optional().describe("The agent's reason, or the tool's arguments"),
  detailMessage: Message.optional().describe("Set when the reason is GigaLoom's own"),
  leavesSandbox: z.boolean().optional(),
  sharedIn: z
    .string()
    .optional()
    .describe("Such as a project's set-up. One answer serves all requests for this target that name the same"),
});
export type Action = z.infer<typeof Action>;

export const Rule = z.strictObject({
  effect: z.enum(["allow", "ask", "deny"]),
  action: ActionKind,
  pattern: z.string().trim().min(1).max(4096).default("*"),
});
export type Rule = z.infer<typeof Rule>;

/** A rule added by command, or a grant: an approval remembered for exactly the same target. */
export const StoredRule = z.object({
  ...Rule.shape,
  id: z.string(),
  origin: z.enum(["rule", "grant"]),
  project: z.string().nullable(),
  sessionId: z.string().nullable(),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
});
export type StoredRule = z.infer<typeof StoredRule>;

export const GrantScope = z.enum(["once", "session", "project"]);
export type GrantScope = z.infer<typeof GrantScope>;

export const Decision = z.object({
  allowed: z.boolean(),
  by: z.enum(["user", "rule", "grant", "profile", "mode", "no-input", "run-ended"]),
  person: z.string().optional().describe("Who it was, when they signed in to a team's service"),
  reason: z.string().optional(),
  scope: GrantScope.optional(),
  answer: z.string().optional(),
});
export type Decision = z.infer<typeof Decision>;

export const Question = z.object({
  question: z.string(),
  choices: z.array(z.object({ label: z.string(), description: z.string().optional() })),
});
export type Question = z.infer<typeof Question>;

const itemHead = { id: z.string(), runId: z.string(), sessionId: z.string(), createdAt: z.string() };
export const ApprovalItem = z.object({
  ...itemHead,
  kind: z.literal("approval"),
  action: Action,
  workflow: z.string().optional().describe("Set when a workflow's step asks, and no agent"),
});
export const QuestionItem = z.object({ ...itemHead, kind: z.literal("question"), ...Question.shape });
export const PlanItem = z.object({ ...itemHead, kind: z.literal("plan"), plan: z.string() });

export const InboxItem = z.discriminatedUnion("kind", [ApprovalItem, QuestionItem, PlanItem]);
export type InboxItem = z.infer<typeof InboxItem>;

export const AuditEntry = z.object({
  time: z.string(),
  sessionId: z.string(),
  runId: z.string(),
  action: Action,
  decision: Decision,
});
export type AuditEntry = z.infer<typeof AuditEntry>;

import * as z from "zod";
import type { GigaError } from "../core/errors.ts";
import type { Said } from "../core/messages/say.ts";
import { ChangedFile, CheckResult, RunOutcome, RunSettings, RunStatus, Usage, WorkOrder } from "./execution.ts";
import { Action, ActionKind, ApprovalItem, Decision, PlanItem, QuestionItem } from "./permissions.ts";
import { ErrorDetail, Message } from "./serialization.ts";

const TextPiece = z.object({ id: z.string(), text: z.string() });
const Resolution = z.object({ id: z.string(), decision: Decision });
const Files = z.object({ files: z.array(ChangedFile) });

const ToolCall = z.object({
  id: z.string(),
  kind: z.enum([...ActionKind.options, "search", "setup", "trial"]),
  target: z.string(),
  patch: z.string().optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

const PlanStep = z.object({ text: z.string(), status: z.enum(["pending", "active", "done"]) });
export type PlanStep = z.infer<typeof PlanStep>;

const Phase = z.enum(["workspace", "setup", "agent-start", "turn", "checkpoint", "checks", "findings", "command"]);

const Notice = z.object({ code: z.string(), ...Message.shape });

export const EVENT_DATA = {
  "run.queued": z.object({
    ...WorkOrder.partial().shape,
    prompt: z.string(),
    settings: RunSettings,
    workspace: z.string(),
    branch: z.string().nullable(),
    retryOf: z.string().nullable(),
  }),
  "run.edited": z.object({ prompt: z.string(), revision: z.int() }),
  "run.started": z.object({ attempt: z.int() }),
  "run.status": z.object({
    status: z.enum(["running", "waiting"]),
    revision: z.int(),
    resumesAt: z.string().nullish(),
  }),
  "run.handed-over": z.object({ settings: RunSettings }),
  "run.phase": z.object({ phase: Phase }),
  "run.steered": z.object({ text: z.string() }),
  "run.finished": RunOutcome,
  "agent.ready": z.object({ version: z.string().nullable(), model: z.string().nullable(), resumed: z.boolean() }),
  "message.delta": TextPiece,
  "message.completed": TextPiece,
  "reasoning.delta": TextPiece,
  "tool.started": ToolCall,
  "tool.output": TextPiece.extend({
    stream: z.literal("stderr").optional().describe("Set for the error stream of a command's program"),
  }),
  "tool.finished": z.object({
    id: z.string(),
    status: z.enum(["succeeded", "failed", "denied", "canceled"]),
    exitCode: z.int().optional(),
  }),
  "plan.updated": z.object({ steps: z.array(PlanStep) }),
  "usage.updated": Usage,
  "policy.decided": z.object({ action: Action, decision: Decision }),
  "approval.requested": ApprovalItem,
  "approval.resolved": Resolution,
  "question.requested": QuestionItem,
  "question.resolved": Resolution,
  "plan.requested": PlanItem,
  "plan.resolved": Resolution,
  "check.started": z.object({ id: z.string(), command: z.string(), attempt: z.int() }),
  "check.output": TextPiece,
  "check.finished": z.object({ id: z.string(), ...CheckResult.shape }),
  "change.applied": z.object({
    ...Files.shape,
    digest: z.string(),
    tree: z.string().optional().describe("What the checkout then held"),
  }),
  "change.unapplied": Files,
  "change.discarded": z.object({ ref: z.string() }),
  "change.dropped": z.object({ ...Files.shape, ref: z.string() }),
  "change.putBack": z.object({ ...Files.shape, runIds: z.array(z.string()) }),
  "change.restored": z.object({}),
  "change.committed": z.object({ commit: z.string(), branch: z.string(), digest: z.string() }),
  "change.uncommitted": z.object({ commit: z.string() }),
  "change.pushed": z.object({ commit: z.string(), branch: z.string(), remote: z.string() }),
  "change.proposed": z.object({ url: z.string() }),
  "change.landed": z.object({
    landingId: z.string(),
    branch: z.string(),
    commit: z.string(),
    checkedTree: z.string().nullable().describe("The tree that passed, which also holds the rest of its batch"),
    checks: z.array(z.string()),
    flaky: z.boolean(),
    reviewed: z.boolean(),
  }),
  "change.unlanded": z.object({ branch: z.string(), commit: z.string() }),
  "change.rewound": z.object({ runIds: z.array(z.string()), ref: z.string() }),
  "change.updated": z.object({ from: z.string(), conflicts: z.array(z.string()) }),
  "workflow.status": z.object({ id: z.string(), name: z.string(), status: RunStatus, error: ErrorDetail.nullable() }),
  notice: Notice,
};

export type EventType = keyof typeof EVENT_DATA;
export type EventData<Type extends EventType> = z.infer<(typeof EVENT_DATA)[Type]>;

/** The events whose `text` continues the previous one with the same `id`. */
export type StreamType = "message.delta" | "reasoning.delta" | "tool.output" | "check.output";

export type EventBody<Types extends EventType = EventType> = {
  [Type in Types]: { type: Type; data: EventData<Type> };
}[Types];

/** An event before the session's log has numbered it. */
export type EventDraft = EventBody & { sessionId: string; runId: string | null; time: string };
export type SessionEvent = EventDraft & { seq: number };

const envelope = { seq: z.int().positive(), sessionId: z.string(), runId: z.string().nullable(), time: z.string() };

// Built from the table above, which loses the link between each type and its data that the annotation restores.
export const SessionEvent = z.union(
  Object.entries(EVENT_DATA).map(([type, data]) => z.object({ ...envelope, type: z.literal(type), data })),
) as z.ZodType<SessionEvent>;

/** Delivers an event that another store committed. `repeat` says that it may have arrived before a crash. */
export type EventDelivery = (event: EventDraft, options: { repeat: boolean }) => void;

/** From the catalog, or an error, which a plugin may have worded. Bare English would stay so in the Cockpit. */
export type NoticeWords = Said | GigaError;

/** A notice has no place for a remedy, so that of a message is left out. */
export function noticeOf(code: string, { message, id, params }: NoticeWords): EventBody<"notice"> {
  return { type: "notice", data: { code, message, id, params } };
}

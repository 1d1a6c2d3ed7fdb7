import type { Readable } from "node:stream";
import * as z from "zod";
import type { SessionEvent } from "../../contracts/events.ts";
import { RunOutcome, RunSettings, WorkOrder } from "../../contracts/execution.ts";
import { NativeMessage } from "../../contracts/native.ts";
import { Action, type Decision, Question, Rule, type StoredRule } from "../../contracts/permissions.ts";
import { complaint } from "../../core/problems.ts";
import type { Welcome, WorkerReport } from "../../runtime/api.ts";

export const Commit = z.string().regex(/^[0-9a-f]{40}$/, complaint("complaint.commit"));

const Parcel = z.array(z.object({ path: z.string(), base64: z.string(), executable: z.boolean() }));
export type Parcel = z.infer<typeof Parcel>;

/** All that a worker needs to do a run as the hub would. */
export const Assignment = z.object({
  project: z.string(),
  title: z.string(),
  work: WorkOrder.default({ kind: "turn" }),
  prompt: z.string(),
  settings: RunSettings,
  variables: z.record(z.string(), z.string()),
  setup: z.string().optional(),
  rules: z.array(Rule),
  approvedFiles: z.array(z.tuple([z.string(), z.string()])),
  testFiles: z.array(z.string()).optional(),
  localFiles: Parcel.default([]).describe("Those that .worktreeinclude names, where the hub sends them"),
  skillFiles: z.record(z.string(), Parcel).default({}),
  base: Commit,
  start: Commit.optional().describe("The content that the session's change is measured from"),
  checkpoint: Commit,
  shallow: z.array(Commit).default([]).describe("Where the history of a shallow clone is cut off"),
  earlier: z.array(z.string()).describe("The session's runs that the conversation has"),
  unseen: z
    .array(
      z.object({
        runId: z.string(),
        kind: WorkOrder.shape.kind.optional(),
        settings: RunSettings,
        messages: z.array(NativeMessage),
      }),
    )
    .describe("Those that this worker does not know"),
});
export type Assignment = z.infer<typeof Assignment>;

export const WorkerRequest = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("approval"), action: Action }),
  z.object({ kind: z.literal("question"), ...Question.shape }),
]);
export type WorkerRequest = z.infer<typeof WorkerRequest>;

export const WorkerResult = z.object({
  outcome: RunOutcome.extend({ checkpoint: z.object({ before: Commit, after: Commit }).nullish() }),
  start: Commit.optional().describe("The content after set-up"),
  steered: z.int().describe("How many messages reached the run"),
});
export type WorkerResult = z.infer<typeof WorkerResult>;

/** The events that only the hub's own queue and inbox write. */
export const HUBS_OWN =
  /^(run\.(?!phase|handed-over|started|status)|approval\.|question\.|plan\.(?!updated)|change\.|workflow\.)/;

/** Whether the hub copies a worker's event to its own log. A change of status goes through its queue instead. */
export const isLogged = ({ type }: SessionEvent): boolean =>
  !HUBS_OWN.test(type) && type !== "run.status" && type !== "run.started";

/** What a worker asks of the hub about one run. Each call can be repeated. The hub refuses all of them once the run has ended. */
export interface HubLink {
  hello(report: WorkerReport): Promise<Welcome>;
  /** Null when the run is no longer queued. */
  claim(runId: string, known: string[]): Promise<Assignment | null>;
  base(runId: string, known: string[]): Promise<Readable>;
  attachment(runId: string, hash: string): Promise<Readable>;
  /** `before` counts the events in earlier batches for which `isLogged` holds. */
  events(runId: string, events: SessionEvent[], before?: number): Promise<unknown>;
  rules(runId: string): Promise<StoredRule[]>;
  /** Null when nobody has answered yet. */
  ask(runId: string, key: string, request: WorkerRequest): Promise<Decision | null>;
  /** The user's messages after the first `after`. It waits a while for one, and fails with `canceled` once the run is. */
  messages(runId: string, after: number): Promise<string[]>;
  upload(runId: string, commit: string, bundle: Readable): Promise<unknown>;
  finish(runId: string, result: WorkerResult): Promise<unknown>;
}

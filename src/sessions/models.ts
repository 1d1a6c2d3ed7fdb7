import * as z from "zod";
import { RunStatus } from "../contracts/execution.ts";
import { LaunchSnapshot } from "../contracts/native.ts";
import { ChangeActions, ChangeState, Published, Totals, Workspace } from "../contracts/workspace.ts";

const maybe = z.string().nullable().default(null);

/** The agent's own conversation behind a session. */
const NativeConversation = z.object({
  agent: z.string(),
  id: z.string(),
  costUsd: z.number().describe("The running total that the agent last reported"),
  snapshot: LaunchSnapshot.optional(),
});

/** What `manifest.json` holds. Everything else about a session follows from its events. */
export const Manifest = z.object({
  id: z.string(),
  title: z.string(),
  project: z.string(),
  createdAt: z.string(),
  pinned: z.boolean(),
  archived: z.boolean(),
  seenRunId: z.string().nullable().default(null).describe("The latest run whose ending a person has seen"),
  forkedFrom: z.string().nullable(),
  replayOf: z.string().nullable().default(null).describe("The run that this session repeats"),
  rewound: z.array(z.string()).default([]).describe("Runs that the conversation no longer has"),
  published: Published.prefault({}).describe("The latest commit, the content that it holds, and how far it has gone"),
  worker: maybe.describe("The worker that did its latest remote run"),
  purpose: z
    .enum(["work", "queue", "spare", "review", "plan"])
    .default("work")
    .describe(
      "Besides a person's work, a session can be the landing queue's, a spare worktree's, a reviewer's or a planner's",
    ),
  workspace: Workspace,
  native: NativeConversation.nullable(),
  changes: Totals.describe("Not yet applied"),
});
export type Manifest = z.infer<typeof Manifest>;

export const Session = z.object({
  ...Manifest.shape,
  agent: z.string().nullable(),
  status: RunStatus.nullable().describe("Of the run in progress, else of the latest"),
  workflow: z
    .object({ id: z.string(), status: RunStatus, seq: z.int() })
    .optional()
    .describe("The workflow whose shared worktree this is. Its status is the session's, until a later run"),
  changeState: ChangeState.describe("Where its change stands"),
  lastRunId: z.string().nullable(),
  updatedAt: z.string(),
});
export type Session = z.infer<typeof Session>;

export const SessionDetail = Session.extend({
  actions: ChangeActions.describe("What can be done with its change, as the files were when last looked at"),
});
export type SessionDetail = z.infer<typeof SessionDetail>;

export interface Paging {
  limit: number;
  cursor?: string | undefined;
}

export interface SessionFilter extends Paging {
  q?: string | undefined;
  project?: string | undefined;
  archived?: boolean | undefined;
}

export interface RunFilter extends Paging {
  q?: string | undefined;
  project?: string | undefined;
  sessionId?: string | undefined;
  agent?: string | undefined;
  status?: RunStatus | undefined;
  active?: boolean | undefined;
  /** Leaves out the runs of the landing queue and of spare worktrees. */
  withoutUpkeep?: boolean | undefined;
  /** Only runs made at or before this time. */
  until?: string | undefined;
}

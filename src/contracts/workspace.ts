import * as z from "zod";
import { Message } from "./serialization.ts";
import { Warning } from "./warnings.ts";

const maybe = z.string().nullable().default(null);

/** The commits that a session's change is measured between. Each is kept alive by a ref. */
export const Revisions = z.object({
  base: z.string().describe("Where the session's branch starts"),
  start: z.string().describe("The content that the agent started from"),
  mergeBase: z.string().describe("The start, plus whatever was applied"),
  checkpoint: z.string().describe("The latest saved content"),
});
export type Revisions = z.infer<typeof Revisions>;

/** Something that a person took out of the change, with what it takes to put it back. */
export const Edit = z.object({
  kind: z.enum(["drop", "rewind"]),
  before: z.string().describe("The commit of the files before it, which also names it"),
  after: z.string(),
  rewound: z.array(z.string()).describe("The runs that the conversation lacked before it"),
  reviewed: z.string().nullable(),
  reviewedDigest: z.string().nullable(),
});
export type Edit = z.infer<typeof Edit>;

export const LastApply = z.object({
  before: z.string(),
  after: z.string(),
  mergeBase: z.string(),
  exact: z.string().optional().describe("Holds the bytes of files whose line ends git would convert"),
});
export type LastApply = z.infer<typeof LastApply>;

export const Landed = z.object({
  branch: z.string(),
  commit: z.string(),
  content: z.string().describe("The commit of the session's files that went in"),
  digest: z.string(),
});
export type Landed = z.infer<typeof Landed>;

export const Workspace = z.object({
  kind: z.enum(["worktree", "in-place"]),
  state: z.enum(["planned", "created", "ready", "discarded"]),
  path: z.string(),
  branch: z.string().nullable(),
  baseBranch: z.string().nullable(),
  startedIn: maybe.describe("The folder inside the project that the user was in"),
  revisions: Revisions.nullable().describe("Null in a folder without git history"),
  localFiles: z.array(z.string()).describe("Copied from the checkout and kept out of every diff"),
  port: z.int().nullable(),
  digest: maybe.describe("Of the content when it was last looked at"),
  hasMerged: z.boolean().default(false).describe("A merge has left conflict markers here at some time"),
  conflicts: z.array(z.string()).default([]).describe("The files that still hold such markers"),
  collidedDigest: maybe.describe("The content that could not be merged where it was to land"),
  reviewed: maybe.describe("The commit of the start, with each file as it was last shown"),
  reviewedDigest: z.string().nullable().describe("Of the content when any of it was last shown"),
  allReviewed: z.boolean().default(false).describe("Every file that is not applied was shown as it is now"),
  lastApply: LastApply.nullable(),
  landed: Landed.nullable().default(null).describe("Its latest landing through the queue"),
  edits: z.array(Edit).default([]).describe("The latest drops and rewinds, oldest first"),
  discarded: z.string().nullable().describe("The commit that holds discarded content"),
  discardedTip: maybe.describe("Where the branch was then"),
  parkedTip: maybe.describe("Where the branch was when it was put away with the worktree, if it had commits"),
  lastWrite: maybe.describe("Names the latest change of files that was completed"),
  recovered: z.array(Warning).default([]).describe("What became of a step that a crash cut short"),
});
export type Workspace = z.infer<typeof Workspace>;

export const ChangeState = z.enum([
  "none",
  "ready",
  "reviewed",
  "conflicted",
  "applied",
  "committed",
  "landed",
  "discarded",
]);
export type ChangeState = z.infer<typeof ChangeState>;

export const Totals = z.object({ files: z.int(), added: z.int(), removed: z.int() });
export type Totals = z.infer<typeof Totals>;

const Commit = z.object({
  commit: maybe,
  digest: maybe,
  partial: z.boolean().default(false).describe("It holds only some of that content's files"),
});

export const Published = z.object({
  ...Commit.shape,
  pushed: maybe,
  pullRequest: maybe,
  previous: Commit.extend({ tip: z.string() }).nullable().default(null).describe("What undoing the commit returns to"),
});
export type Published = z.infer<typeof Published>;

export const Offer = z.object({
  available: z.boolean(),
  reason: Message.nullable().describe("Why it is not available"),
  undoId: z.string().optional().describe("For an undo: the step that it would take back, if there is one"),
});
export type Offer = z.infer<typeof Offer>;

export const ChangeActions = z.object({
  apply: Offer,
  land: Offer,
  commit: Offer,
  push: Offer,
  pr: Offer,
  update: Offer,
  drop: Offer,
  discard: Offer,
  restore: Offer,
  undoApply: Offer,
  undoCommit: Offer,
  undoDrop: Offer,
  undoRewind: Offer,
});
export type ChangeActions = z.infer<typeof ChangeActions>;

import * as z from "zod";

/** The commits that a session's change is measured between. Each is kept alive by a ref. */
export const Revisions = z.object({
  base: z.string().describe("Where the session's branch starts"),
  start: z.string().describe("The content that the agent started from"),
  mergeBase: z.string().describe("The start, plus whatever was applied"),
  checkpoint: z.string().describe("The latest saved content"),
});
export type Revisions = z.infer<typeof Revisions>;

export const Workspace = z.object({
  kind: z.enum(["worktree", "in-place"]),
  state: z.enum(["planned", "created", "ready", "discarded"]),
  path: z.string(),
  branch: z.string().nullable(),
  baseBranch: z.string().nullable(),
  revisions: Revisions.nullable().describe("Null in a folder without git history"),
  localFiles: z.array(z.string()).describe("Copied from the checkout and kept out of every diff"),
  port: z.int().nullable(),
  reviewedDigest: z.string().nullable(),
  lastApply: z.object({ before: z.string(), after: z.string(), mergeBase: z.string() }).nullable(),
  discarded: z.string().nullable().describe("The commit that holds discarded content"),
});
export type Workspace = z.infer<typeof Workspace>;

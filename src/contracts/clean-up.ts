import * as z from "zod";
import { Message } from "./serialization.ts";

const problem = Message.nullable().describe("Why it could not be removed");

export const LeftReason = z.enum([
  "recent",
  "pinned",
  "in-use",
  "has-commits",
  "needed",
  "has-new-work",
  "has-tasks",
  "no-session",
]);
export type LeftReason = z.infer<typeof LeftReason>;

export const CleanUp = z.object({
  items: z.array(
    z.object({
      sessionId: z.string(),
      title: z.string(),
      updatedAt: z.string(),
      worktreeBytes: z.number().describe("With its sandbox's private home"),
      logBytes: z.number().describe("Raw protocol records. The conversation always stays"),
      unappliedFiles: z.int().describe("They stay in a ref, where diff and apply still find them"),
      branch: z.string().nullable().describe("Its branch, if that has no commit of its own and goes too"),
      problem,
      teardownFailure: Message.nullable(),
    }),
  ),
  others: z.array(
    z.object({
      id: z.string(),
      kind: z
        .enum(["task", "landings", "branch", "downloads"])
        .describe("A task goes for good, with its session, landings and refs"),
      name: z.string(),
      bytes: z.number(),
      problem,
    }),
  ),
  leftAlone: z.array(z.object({ reason: LeftReason, names: z.array(z.string()) })),
  ids: z.array(z.string()).describe("Of all the items and others. Pass them as `confirm`"),
  bytes: z.number().describe("What goes, or went"),
  done: z.boolean(),
});
export type CleanUp = z.infer<typeof CleanUp>;

export interface CleanUpOptions {
  /** What has been used since this time stays. */
  cutoff: string;
  /** The ids of a preview that the user confirmed. Without them, nothing is removed. */
  confirm?: ReadonlySet<string> | undefined;
}

export const wasConfirmed = ({ confirm }: CleanUpOptions, id: string): boolean => confirm?.has(id) === true;

export interface Left {
  name: string;
  reason: LeftReason;
}

/** What one context adds to a clean-up. */
export interface CleanUpPart extends Pick<CleanUp, "others"> {
  leftAlone: Left[];
}

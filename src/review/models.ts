import * as z from "zod";
import type { EventBody } from "../contracts/events.ts";
import { ChangedFile } from "../contracts/execution.ts";
import type { UserConfig } from "../contracts/settings.ts";
import type { Clock } from "../core/clock.ts";
import { timestamp } from "../core/clock.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import type { Execution } from "../execution/api.ts";
import type { Projects } from "../projects/api.ts";
import type { Runtime } from "../runtime/api.ts";
import type { Sessions } from "../sessions/api.ts";

export interface ReviewDeps {
  sessions: Sessions;
  runtime: Runtime;
  projects: Projects;
  execution: Pick<Execution, "runs" | "commands" | "sessions" | "processes">;
  clock: Clock;
  folder: DataFolder;
  userConfig(): UserConfig;
  serviceEnvironment(): Promise<Environment>;
}

export const DiffScope = z.enum(["pending", "session", "turn"]);
export type DiffScope = z.infer<typeof DiffScope>;

export const Diff = z.object({
  sessionId: z.string(),
  scope: DiffScope,
  digest: z.string().describe("Names the content that was shown. Pass it to apply as `expect`"),
  from: z.string(),
  to: z.string(),
  files: z.array(
    z.object({
      ...ChangedFile.shape,
      object: z.string().describe("Names the new content of the file"),
      patch: z.string().optional(),
      truncated: z.boolean().optional(),
    }),
  ),
});
export type Diff = z.infer<typeof Diff>;

export const Applied = z.object({
  sessionId: z.string(),
  project: z.string(),
  applied: z.boolean().describe("False when the checkout already had it all"),
  files: z.array(ChangedFile),
  digest: z.string().nullable(),
  undoRef: z.string().nullable(),
});
export type Applied = z.infer<typeof Applied>;

export const Discarded = z.object({
  sessionId: z.string(),
  project: z.string(),
  ref: z.string().nullable().describe("The git ref that holds what the worktree had"),
});
export type Discarded = z.infer<typeof Discarded>;

/** Records something that was done to a session outside any run. */
export function tellSession({ sessions, clock }: ReviewDeps, sessionId: string, event: EventBody): void {
  sessions.appendDurably({ sessionId, runId: null, time: timestamp(clock), ...event });
}

import * as z from "zod";
import type { EventBody } from "../contracts/events.ts";
import { ChangedFile } from "../contracts/execution.ts";
import { Finding } from "../contracts/findings.ts";
import type { Harness } from "../contracts/harness.ts";
import type { UserConfig } from "../contracts/settings.ts";
import { Warning } from "../contracts/warnings.ts";
import type { Clock } from "../core/clock.ts";
import { timestamp } from "../core/clock.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import type { Logger } from "../core/instrumentation.ts";
import type { Execution } from "../execution/api.ts";
import type { Projects } from "../projects/api.ts";
import type { Runtime } from "../runtime/api.ts";
import type { Sessions } from "../sessions/api.ts";

export interface ReviewDeps {
  sessions: Sessions;
  runtime: Runtime;
  projects: Projects;
  execution: Pick<Execution, "runs" | "commands" | "controls" | "sessions" | "processes">;
  harnesses: { list(): Harness[] };
  clock: Clock;
  logger: Logger;
  folder: DataFolder;
  userConfig(): UserConfig;
  serviceEnvironment(): Promise<Environment>;
}

export const DiffScope = z.enum(["pending", "session", "turn", "since-review"]);
export type DiffScope = z.infer<typeof DiffScope>;

const FileReview = z
  .enum(["reviewed", "changed", "unseen"])
  .describe("Shown as it is now, shown before it changed, or never shown");
export type FileReview = z.infer<typeof FileReview>;

export const Diff = z.object({
  sessionId: z.string(),
  scope: DiffScope,
  digest: z.string().describe("Names the content that was shown. Pass it to apply as `expect`"),
  from: z.string(),
  to: z.string(),
  current: z.boolean().describe("It ends at the files as they are now, which an earlier turn's diff does not"),
  files: z.array(
    z.object({
      ...ChangedFile.shape,
      object: z.string().describe("Names the new content of the file"),
      mode: z.string().describe("As in git: 100644, 100755 for a program, 120000 for a link, 160000 for a submodule"),
      oldMode: z.string(),
      review: FileReview,
      patch: z.string().optional(),
      truncated: z.boolean().optional(),
    }),
  ),
  findings: z.array(Finding),
  warnings: z.array(Warning),
});
export type Diff = z.infer<typeof Diff>;

export const Applied = z.object({
  sessionId: z.string(),
  project: z.string(),
  applied: z.boolean().describe("False when the checkout already had it all"),
  files: z.array(ChangedFile),
  digest: z.string().nullable(),
  undoRef: z.string().nullable(),
  undoId: z.string().nullable().describe("Names this apply to its undo"),
  findings: z.array(Finding),
  warnings: z.array(Warning),
});
export type Applied = z.infer<typeof Applied>;

export const Undone = z.object({
  sessionId: z.string(),
  files: z.array(ChangedFile),
  runIds: z.array(z.string()).describe("The turns that the conversation has again"),
});
export type Undone = z.infer<typeof Undone>;

/** Records something that was done to a session outside any run. */
export function tellSession(
  { sessions, clock }: Pick<ReviewDeps, "sessions" | "clock">,
  sessionId: string,
  event: EventBody,
): void {
  sessions.appendDurably({ sessionId, runId: null, time: timestamp(clock), ...event });
}

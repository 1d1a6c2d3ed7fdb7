import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import type { Profile } from "./permissions.ts";
import { ErrorDetail } from "./serialization.ts";

const RehearsedStep = z.object({
  kind: z.enum(["setup", "check", "hooks"]),
  command: z.string().nullable(),
  passed: z.boolean(),
  durationMs: z.number(),
  output: z.string().describe("The end of it, if the step failed"),
  runId: z.string(),
});
export type RehearsedStep = z.infer<typeof RehearsedStep>;

/** What set-up, the checks and the commit hooks did on a branch with no change of an agent's. */
export const BranchRehearsal = z.object({
  steps: z.array(RehearsedStep),
  checksMs: z.number().nullable().describe("What all the checks took, if they passed"),
  hosts: z.array(z.object({ host: z.string(), allowed: z.boolean() })).describe("Those that the sandbox was asked for"),
  noticesBrokenSource: z.boolean().nullable().describe("Null when the checks fail anyway, or there is no source"),
  problems: z.array(ErrorDetail).describe("What would cost the night its result"),
});
export type BranchRehearsal = z.infer<typeof BranchRehearsal>;

export const Rehearsal = BranchRehearsal.extend({
  base: z.string(),
  commit: z.string(),
  agents: z.array(z.object({ agent: z.string(), isReady: z.boolean() })),
});
export type Rehearsal = z.infer<typeof Rehearsal>;

export interface RehearsalRequest {
  project: string;
  /** The branch whose queue will use what is set up, and what has passed. */
  onto: string;
  commit: string;
  /** By default the project's. */
  checks: string[] | undefined;
  permissions: Profile;
  timeoutSeconds: number;
  setupSeconds: number;
  env: Environment;
  /** It sets up anew, and asks nobody. */
  isDryRun: boolean;
}

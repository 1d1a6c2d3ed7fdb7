import * as z from "zod";
import { RunRequest, RunSettings, RunStatus } from "../contracts/execution.ts";
import type { LandingQueue } from "../contracts/landing.ts";
import type { PullRequests } from "../contracts/pull-requests.ts";
import { ErrorDetail } from "../contracts/serialization.ts";
import type { UserConfig } from "../contracts/settings.ts";
import type { Clock } from "../core/clock.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import type { Logger } from "../core/instrumentation.ts";
import { complaint } from "../core/problems.ts";
import type { Environments, Execution } from "../execution/api.ts";
import type { Projects } from "../projects/api.ts";
import type { Runtime } from "../runtime/api.ts";
import type { Sessions } from "../sessions/api.ts";

export interface AutomationDeps {
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
  sessions: Sessions;
  runtime: Runtime;
  projects: Projects;
  execution: Pick<
    Execution,
    "runs" | "commands" | "controls" | "sessions" | "readiness" | "processes" | "guard" | "setUps"
  >;
  environments: Environments;
  /** Has an automation go on with this environment if the service dies. Gives the way to call that off. */
  postStandby(automationId: string, env: Environment): () => void;
  landings: LandingQueue;
  pulls: PullRequests;
  userConfig(): UserConfig;
  serviceEnvironment(): Promise<Environment>;
  harnessIds(): string[];
  providerIds(): string[];
  /** Of the MCP servers that a run can be given. */
  serverNames(): string[];
  skills: { list(root: string, env: Environment): Promise<{ name: string }[]> };
}

export const AutomationKind = z.enum(["workflow", "arena", "eval", "mining", "prompt", "backlog", "following"]);
export type AutomationKind = z.infer<typeof AutomationKind>;

/** One started workflow, arena, evaluation, scheduled prompt or backlog, or the following of pull requests. */
export const Automation = z.object({
  id: z.string(),
  kind: AutomationKind,
  name: z.string(),
  project: z.string(),
  status: RunStatus,
  error: ErrorDetail.nullable(),
  done: z.int(),
  total: z.int(),
  schedule: z.string().nullable(),
  on: z.string().optional().describe("The label of the workers that do its runs"),
  seen: z.boolean(),
  revision: z.int().describe("Rises with every change"),
  createdAt: z.string(),
  finishedAt: z.string().nullable(),
});
export type Automation = z.infer<typeof Automation>;

export const Name = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u, complaint("complaint.name"));

/** YAML reads `3` and `true` as a number and a boolean, and a person who wrote them as text means text. */
export const Scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const Commands = z.union([Scalar.transform((one) => [one]), z.array(Scalar)]).pipe(RunSettings.shape.checks);

export const AgentSettings = RunRequest.partial();

/** An agent by the name that was given, with its saved settings as they were at the start. */
export const Contestant = z.object({ name: z.string(), settings: AgentSettings });
export type Contestant = z.infer<typeof Contestant>;

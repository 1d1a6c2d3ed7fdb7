import * as z from "zod";
import { complaint } from "../core/problems.ts";
import { Attachment } from "./attachments.ts";
import { ExtensionName, GivenSkill } from "./extensions.ts";
import { Action, Decision, Mode, Profile } from "./permissions.ts";
import { Proof } from "./proof.ts";
import { AbsolutePath, ErrorDetail, Message } from "./serialization.ts";

export const MAX_PROMPT_LENGTH = 1_000_000;
export const MAX_TITLE_LENGTH = 200;

export const FinalStatus = z.enum(["succeeded", "failed", "canceled", "interrupted"]);
export type FinalStatus = z.infer<typeof FinalStatus>;

export const RunStatus = z.enum(["queued", "running", "waiting", ...FinalStatus.options]);
export type RunStatus = z.infer<typeof RunStatus>;

export function isFinal(status: RunStatus): status is FinalStatus {
  return status !== "queued" && status !== "running" && status !== "waiting";
}

/** Its agent did all that it was asked, although the result may not be good enough. */
export const hasTurnEnded = (error: { code: string } | null | undefined): boolean =>
  !error || error.code === "check_failed" || error.code === "held";

export const Prompt = z
  .string()
  .max(MAX_PROMPT_LENGTH, `is longer than the limit of ${MAX_PROMPT_LENGTH} characters`)
  .refine((text) => text.trim() !== "", complaint("complaint.empty"));

export const ShellCommand = z.string().trim().min(1, complaint("complaint.empty")).max(16_384);

// These reach an agent's command line, so they must not read as a flag.
export const SettingName = z.string().regex(/^[^\s-]\S{0,199}$/, complaint("complaint.settingName"));

const Successor = z.object({
  agent: SettingName,
  model: SettingName.nullable(),
  effort: SettingName.nullable(),
  provider: SettingName.nullable(),
  savedAgent: z.string().optional(),
  instructions: z.string().optional(),
});

export const Seconds = z.number().positive().max(604_800);

export const RunSettings = z.object({
  agent: SettingName,
  mode: Mode,
  permissions: Profile,
  model: SettingName.nullable(),
  effort: SettingName.nullable(),
  checks: z.array(ShellCommand).max(50),
  fixAttempts: z.int().min(0).max(20),
  prove: z.boolean().optional().describe("After its checks, the change is searched for findings"),
  reviewer: SettingName.nullish().describe("A second agent that reviews the change. It implies `prove`"),
  isRepair: z.boolean().optional().describe("It only mends the last turn's work, which needs no new review"),
  timeoutSeconds: Seconds.nullable(),
  turnSeconds: Seconds.optional().describe(
    "How long the agent may work at one go. Waiting for a person does not count",
  ),
  checkSeconds: Seconds.optional().describe("The same for each check, or a command"),
  setupSeconds: Seconds.optional().describe("The same for set-up, in place of limits.setup_seconds"),
  noInput: z.boolean(),
  provider: SettingName.nullish().describe("Run on this provider, through the gateway"),
  account: SettingName.nullish().describe("One of the agent's named logins"),
  savedAgent: z
    .string()
    .optional()
    .describe("The saved agent that these settings came from; `agent` is then its harness"),
  instructions: z.string().max(100_000).optional(),
  routing: z.string().optional().describe("Why `auto` chose this agent"),
  routingMessage: Message.optional(),
  onLimit: SettingName.optional().describe(
    "At a usage limit: `fail` (the default), `wait`, or the agent that takes over",
  ),
  successor: Successor.optional().describe("The settings that the agent in `onLimit` would go on with"),
  maxTokens: z.int().positive().nullish(),
  maxCostUsd: z.number().positive().nullish(),
  memory: z
    .array(z.string())
    .max(50)
    .optional()
    .describe("Only the project's notes with one of these tags; all without"),
  notes: z
    .array(z.object({ id: z.string(), text: z.string() }))
    .optional()
    .describe("The notes that the agent was told"),
  attachments: z.array(Attachment).max(500).optional(),
  mcp: z.array(ExtensionName).max(50).optional().describe("The MCP servers that the agent is given"),
  skills: z.array(ExtensionName).max(20).optional(),
  on: ExtensionName.nullish().describe("Run on a worker that has this label"),
  outside: z.boolean().optional().describe("It took place in the agent's own program, where GigaLoom decided nothing"),
  startedBy: z
    .object({ sessionId: z.string(), depth: z.int() })
    .optional()
    .describe("Set when another session's agent asked for this run"),
  givenSkills: z.array(GivenSkill).optional().describe("Those skills as the agent was told them"),
});
export type RunSettings = z.infer<typeof RunSettings>;

/** The `agent` of a run that is a command or a question. */
export const NO_AGENT = "none";

const Program = z
  .array(
    z
      .string()
      .max(131_072)
      .regex(/^[^\0]*$/, complaint("complaint.text")),
  )
  .max(4096)
  .refine(([name]) => Boolean(name), complaint("complaint.empty"));

/** Which of the three kinds of work a run is. All go through one queue, one inbox and one audit. */
export const WorkOrder = z.object({
  kind: z.enum(["turn", "command", "question"]).describe("An agent's turn, a command, or a question for a person"),
  program: Program.optional().describe("A command's program and arguments. Without them it runs its checks"),
  setup: z.boolean().optional().describe("The command first runs the project's set-up again"),
  prove: z.boolean().optional().describe("The command searches the change for findings"),
  wavering: z.array(ShellCommand).optional().describe("Checks that have both failed and passed on the change"),
  step: z.boolean().optional().describe("A command or question that an automation started, and that only it repeats"),
  label: Message.optional().describe("What GigaLoom calls a command that it started. `prompt` has the English"),
  startsAtChecks: z.boolean().optional().describe("The turn goes on from one that was cut short in its checks"),
  defaulted: z
    .array(z.enum(["checks", "fixAttempts", "permissions"]))
    .optional()
    .describe("The settings that nobody chose. A retry or follow-up reads them from the configuration again"),
});
export type WorkOrder = z.infer<typeof WorkOrder>;

export const CallerEnvironment = z
  .record(z.string(), z.string())
  .describe("The caller's environment. It is held in memory and never stored");

export const RunRequest = z.strictObject({
  ...RunSettings.omit({ notes: true, givenSkills: true, outside: true, successor: true }).partial().shape,
  preset: z.string().optional().describe("A set of these settings from the project's config"),
  attach: z.array(AbsolutePath).max(500).optional().describe("Files to read and attach"),
  afresh: z.boolean().optional().describe("Take no setting from the session's last run"),
  literal: z.boolean().optional().describe("An @word in the prompt attaches nothing"),
  allowSensitive: z.boolean().optional().describe("Send what preflight would stop"),
  prompt: Prompt,
  cwd: z.string().optional().describe("An absolute path in the project. Not needed with sessionId"),
  sessionId: z.string().optional(),
  continue: z.boolean().optional().describe("Continue the project's latest session"),
  title: z.string().trim().min(1).max(MAX_TITLE_LENGTH).optional(),
  base: z.string().min(1).optional(),
  includeUncommitted: z.boolean().optional(),
  inPlace: z.boolean().optional(),
  untrusted: z.boolean().optional().describe("Run without the commands of a project that is not trusted"),
  env: CallerEnvironment.optional(),
  variables: z
    .record(z.string(), z.string())
    .optional()
    .describe("Added to the environment, on a worker too. Never stored"),
});
export type RunRequest = z.infer<typeof RunRequest>;

/** Asks for checks, or one program, in a session's workspace. Without `sessionId` it makes a session. */
export const CommandRequest = z.strictObject({
  ...RunRequest.pick({
    sessionId: true,
    cwd: true,
    base: true,
    title: true,
    checks: true,
    permissions: true,
    timeoutSeconds: true,
    checkSeconds: true,
    setupSeconds: true,
    noInput: true,
    on: true,
    untrusted: true,
    env: true,
    variables: true,
  }).shape,
  ...WorkOrder.pick({ program: true, setup: true, prove: true, wavering: true, step: true }).shape,
  label: z.union([z.string(), Message]).optional().describe("What the session's history calls it"),
});
export type CommandRequest = z.infer<typeof CommandRequest>;

export const ChangedFile = z.object({
  path: z.string(),
  oldPath: z.string().optional(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  added: z.int(),
  removed: z.int(),
  binary: z.boolean().optional(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const CheckResult = z.object({
  command: z.string(),
  passed: z.boolean(),
  exitCode: z.int(),
  durationMs: z.number(),
  tree: z.string().optional().describe("The git tree that it ran on"),
  isOutputCut: z.literal(true).optional().describe("Only the start and the end of its output are kept"),
});
export type CheckResult = z.infer<typeof CheckResult>;

export const Usage = z.object({
  inputTokens: z.number().describe("Cached tokens included"),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z
    .number()
    .nullable()
    .describe(
      "From the provider's prices, else as the agent reports it, else from its model's price; null when unknown",
    ),
  contextTokens: z.number().nullable(),
  contextWindow: z.number().nullable(),
});
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = {
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  costUsd: null,
  contextTokens: null,
  contextWindow: null,
};

export const DeniedAction = z.object({
  ...Action.pick({ kind: true, target: true }).shape,
  ...Decision.pick({ by: true, reason: true }).shape,
});
export type DeniedAction = z.infer<typeof DeniedAction>;

export const RunResult = z.object({
  text: z.string(),
  changedFiles: z.array(ChangedFile),
  checks: z.array(CheckResult),
  denied: z.array(DeniedAction).describe("What was asked for and refused, each once, up to 100"),
  exitCode: z.int().optional().describe("Of a command's program"),
  ...Proof.partial().shape,
  usage: Usage,
  checkpoint: z.object({ before: z.string(), after: z.string() }).nullable().describe("Git commits"),
});
export type RunResult = z.infer<typeof RunResult>;

/** A run that ended without reporting a result keeps what its events showed. */
export const RunOutcome = z.object({
  ...RunResult.partial().shape,
  status: FinalStatus,
  error: ErrorDetail.nullable(),
});
export type RunOutcome = z.infer<typeof RunOutcome>;

export const Run = z.object({
  id: z.string(),
  sessionId: z.string(),
  project: z.string(),
  ...WorkOrder.shape,
  agent: z.string().describe("`none` for a command or a question"),
  status: RunStatus,
  prompt: z.string(),
  settings: RunSettings,
  workspace: z.string(),
  branch: z.string().nullable(),
  ...RunResult.shape,
  error: ErrorDetail.nullable(),
  retryOf: z.string().nullable(),
  firstSeq: z.int().describe("The seq of this run's first event"),
  createdAt: z.string(),
  startedAt: z.string().nullable(),
  resumesAt: z.string().nullable().describe("While it waits for a usage limit to end: when it will go on"),
  finishedAt: z.string().nullable(),
});
export type Run = z.infer<typeof Run>;

import * as z from "zod";
import { complaint } from "../core/problems.ts";
import { RunSettings, Seconds, SettingName, ShellCommand } from "./execution.ts";
import { Profile, Rule } from "./permissions.ts";
import { Price } from "./providers.ts";
import { SecretReference } from "./secrets.ts";
import { AbsolutePath, WebAddress } from "./serialization.ts";

const SandboxConfig = z.strictObject({
  env: z
    .array(z.string().regex(/^[A-Za-z_]\w*$/, complaint("complaint.variableWithoutValue")))
    .default([])
    .describe("Variables that are passed into the sandbox, besides those that are known to be harmless"),
});

const TimeLimits = z.strictObject({
  turn_seconds: Seconds.optional().describe("How long a task's agent may work at one go. The default is 2 hours"),
  check_seconds: Seconds.optional().describe(
    "How long a check of a task or a landing may take. The default is ten times the rehearsal, and at least 10 minutes",
  ),
  setup_seconds: Seconds.optional().describe("How long set-up may take. The default is an hour"),
});

const MachineLimits = TimeLimits.extend({
  memory_mb: z
    .number()
    .min(16)
    .optional()
    .describe("Real memory for one session's processes. The default is half of the machine's"),
  free_disk_mb: z.number().min(0).default(1024).describe("Kept free on the data folder's disk"),
  output_mb: z.number().min(0.1).max(100).default(4).describe("Kept of the start of an output, and again of its end"),
});

const runDefaults = {
  agent: SettingName.optional().describe("The agent for runs that name none"),
  permissions: Profile.optional().describe("The permission profile for runs that name none"),
  fix_attempts: RunSettings.shape.fixAttempts.optional().describe("How often a failing check goes back to the agent"),
  reviewer: SettingName.optional().describe("A second agent that reviews each change"),
  rules: z.array(Rule).default([]).describe("Allow, ask and deny rules"),
  sandbox: SandboxConfig.prefault({}),
};

const Preset = z.strictObject({
  ...RunSettings.pick({
    agent: true,
    mode: true,
    permissions: true,
    checks: true,
    memory: true,
    mcp: true,
    skills: true,
  }).partial().shape,
  provider: SettingName.optional(),
  model: SettingName.optional(),
  effort: SettingName.optional(),
  reviewer: SettingName.optional(),
  fix_attempts: runDefaults.fix_attempts,
});

/** The usual manifests and lock files. A pattern without a slash matches in any folder. */
export const SETUP_INPUTS = [
  "package.json",
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-*.yaml",
  "bun.lockb",
  ".npmrc",
  ".yarnrc*",
  "*.lock",
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "requirements*.txt",
  "Pipfile",
  "Cargo.toml",
  "go.mod",
  "go.sum",
  "Gemfile",
  "composer.json",
  "mix.exs",
  "pom.xml",
  "*.gradle*",
  "*.csproj",
  ".gitmodules",
];

const TEST_FILES = [
  "**/{test,tests,__tests__,__snapshots__,spec,specs,e2e,testdata}/**",
  "*.{test,spec,test-d}.*",
  "*{_test,_spec,-test,Test,Tests}.*",
  "test{_,-}*.*",
  "{test,tests}.*",
  "conftest.py",
];

/** `.giga/config.toml` in a project. */
export const ProjectConfig = z.strictObject({
  ...runDefaults,
  model: SettingName.optional().describe("The model, for runs of the project's `agent`"),
  effort: SettingName.optional().describe("The reasoning effort, likewise"),
  provider: SettingName.optional().describe("The provider, likewise"),
  presets: z.record(z.string(), Preset).default({}).describe("Named sets of settings, for --preset"),
  setup: ShellCommand.optional().describe(
    "Runs in each new worktree before the agent, and again when its inputs change",
  ),
  teardown: ShellCommand.optional().describe("Runs in a worktree that was set up, just before it is removed"),
  preview: ShellCommand.optional().describe("Serves the app on $PORT, for `giga preview` and the Preview tab"),
  setup_inputs: z
    .array(z.string().min(1))
    .max(200)
    .default(SETUP_INPUTS)
    .describe(
      "Set-up runs again when a file that matches one of these has changed. Without a list of your own, so it does for a file that it read",
    ),
  spare_worktrees: z
    .int()
    .min(0)
    .max(32)
    .default(0)
    .describe("How many worktrees to keep made and set up, so that a new session starts at once"),
  checks: RunSettings.shape.checks.default([]).describe("Run after the agent; exit 0 passes"),
  test_files: z.array(z.string().min(1)).max(200).default(TEST_FILES).describe("Which files are tests, for findings"),
  limits: TimeLimits.prefault({}),
});
export type ProjectConfig = z.infer<typeof ProjectConfig>;

const seconds = (fallback: number): z.ZodDefault<z.ZodNumber> => Seconds.default(fallback);

const ServiceConfig = z.strictObject({
  port: z.int().min(0).max(65_535).default(8091).describe("A free port is used when this one is taken"),
  parallel_runs: z.int().min(1).max(1000).default(16).describe("Runs beyond this wait in the queue"),
  warm_agents: z.int().min(0).max(1000).default(4).describe("Idle agent processes kept for a quick follow-up"),
  warm_seconds: seconds(600).describe("How long an idle agent process is kept"),
  start_seconds: seconds(60).describe("How long an agent may take to start"),
  silence_seconds: seconds(900).describe("How long an agent may be silent outside a tool call"),
  delegation_depth: z.int().min(0).max(10).default(2).describe("How deep sessions that agents start may nest"),
  idle_seconds: seconds(1800).describe("When a service that was started on demand exits"),
});

const ClusterConfig = z.strictObject({
  temporal: z
    .string()
    .regex(/^\S+:\d+$/, complaint("complaint.hostAndPort"))
    .optional()
    .describe("Temporal's address, for runs on workers"),
  namespace: z.string().default("default").describe("Temporal's namespace"),
  tls: z.boolean().default(false).describe("Whether Temporal is reached over TLS"),
  api_key: SecretReference.optional().describe(
    "Temporal's API key, by default in TEMPORAL_API_KEY. A key turns TLS on",
  ),
  send_local_files: z
    .boolean()
    .default(false)
    .describe("Whether workers are sent the files that .worktreeinclude names"),
  heartbeat_seconds: seconds(30).describe("After this long without a sign of life, a worker counts as gone"),
});
export type ClusterConfig = z.infer<typeof ClusterConfig>;

const people = z.array(z.string()).default([]);

const TeamConfig = z.strictObject({
  origin: z
    .string()
    .regex(/^https:\/\/[^\s/@?#]+$/, complaint("complaint.httpsOrigin"))
    .optional()
    .describe("The address at which the team reaches this service"),
  issuer: WebAddress.optional().describe("The OpenID Connect provider"),
  client_id: z.string().optional().describe("GigaLoom's id there"),
  client_secret: SecretReference.optional(),
  operators: people.describe("Verified e-mail addresses, or subjects, that may do everything"),
  viewers: people.describe("Those that may only look"),
  tls_cert: AbsolutePath.optional().describe("Without it, a proxy in front must provide TLS"),
  tls_key: AbsolutePath.optional().describe("That certificate's key"),
});
export type TeamConfig = z.infer<typeof TeamConfig>;

const ForgeConfig = z.strictObject({
  url: WebAddress.describe("Its web address, such as https://git.example"),
  kind: z.enum(["github", "gitlab", "gitea"]).describe("Forgejo is `gitea`"),
  token_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, complaint("complaint.variableWithoutValue"))
    .optional()
    .describe("The variable that holds your token. The default is GITEA_TOKEN, or the sign-in of gh or glab"),
  poll_seconds: seconds(60).describe("How often followed pull requests are looked at"),
});
export type ForgeConfig = z.infer<typeof ForgeConfig>;

/** `config.toml` in the data folder. */
export const UserConfig = z.strictObject({
  ...runDefaults,
  webhook: WebAddress.optional().describe("Is sent a POST for each thing that needs you"),
  webhook_format: z.enum(["json", "ntfy", "slack", "discord"]).default("json").describe("What its receiver expects"),
  forges: z.array(ForgeConfig).default([]).describe("Hosts of pull requests that cannot be told by their name"),
  traces: WebAddress.optional().describe("An OTLP/HTTP endpoint that is sent each run's timings"),
  editor: ShellCommand.optional().describe("The command that opens a file or folder"),
  prices: z.record(z.string(), Price).default({}).describe("By model, for agents that report tokens and no cost"),
  limits: MachineLimits.prefault({}),
  service: ServiceConfig.prefault({}),
  cluster: ClusterConfig.prefault({}),
  team: TeamConfig.prefault({}),
});
export type UserConfig = z.infer<typeof UserConfig>;

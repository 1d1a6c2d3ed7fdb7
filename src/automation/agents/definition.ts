import * as z from "zod";
import { type RunRequest, RunSettings, SettingName } from "../../contracts/execution.ts";
import { Mode, Profile } from "../../contracts/permissions.ts";
import type { Definitions, DefinitionType } from "../definitions.ts";
import { type AutomationDeps, Commands } from "../models.ts";

const { shape } = RunSettings;

export const AgentFile = z.strictObject({
  description: z.string().optional(),
  harness: SettingName.optional().describe("By default, the configured agent"),
  provider: SettingName.optional(),
  model: SettingName.optional(),
  effort: SettingName.optional(),
  instructions: shape.instructions,
  mode: Mode.optional(),
  permissions: Profile.optional(),
  memory: shape.memory,
  mcp: shape.mcp,
  skills: shape.skills,
  checks: Commands.optional(),
  fix_attempts: shape.fixAttempts.optional(),
  on_limit: shape.onLimit,
  max_tokens: z.int().positive().optional(),
  max_cost: z.number().positive().optional().describe("US dollars"),
  timeout: z.number().positive().max(604_800).optional().describe("Seconds"),
});
export type AgentFile = z.infer<typeof AgentFile>;

const BUILT_IN = {
  planner: `description: Studies a task and proposes a plan. It changes nothing.
mode: read
instructions: Study the code that the task touches. Answer with numbered steps, the files that each changes, the risks, and how to test it.
`,
  implementer: `description: Makes the change, and fixes what the checks find.
mode: edit
fix_attempts: 2
instructions: Make the smallest change that does the whole task, in the style of the code around it. Never weaken a test to make it pass.
`,
  reviewer: `description: Reviews a change for faults. It changes nothing.
mode: read
instructions: Review the change for faults that would matter to a user. Give each with its file, line and consequence, most serious first. If there are none, say so.
`,
  "test-writer": `description: Writes tests, and leaves the code under test alone.
mode: edit
instructions: Write tests for behaviour, edge cases included, in the project's own test style. Change only test files. If a test shows a fault, report it.
`,
};

export const AGENTS: DefinitionType<AgentFile> = {
  kind: "agents",
  builtIn: BUILT_IN,
  schema: () => AgentFile,
  needsTrust: ({ checks, mcp, permissions = "ask" }) => Boolean(checks?.length || mcp?.length) || permissions !== "ask",
};

/** The run settings that a name stands for: a harness, a saved agent, or `SAVED@HARNESS`. */
export async function savedSettings(
  deps: Pick<AutomationDeps, "harnessIds">,
  definitions: Definitions,
  root: string,
  typed: string,
): Promise<Partial<RunRequest>> {
  const [name = "", harness] = typed.split("@");
  if (deps.harnessIds().includes(name) || !definitions.names(root, "agents").includes(name)) return { agent: typed };
  const {
    description: _,
    harness: own,
    fix_attempts,
    on_limit,
    max_tokens,
    max_cost,
    timeout,
    ...settings
  } = await definitions.use(root, AGENTS, name);
  return {
    ...settings,
    agent: harness ?? own,
    savedAgent: typed,
    fixAttempts: fix_attempts,
    onLimit: on_limit,
    maxTokens: max_tokens,
    maxCostUsd: max_cost,
    timeoutSeconds: timeout,
  };
}

import type { AgentFacts, Harness } from "../contracts/harness.ts";
import { claudeWorkbench } from "./builtins/claude/workbench.ts";
import { codexWorkbench } from "./builtins/codex/workbench.ts";
import { geminiWorkbench } from "./builtins/gemini/workbench.ts";
import { opencodeWorkbench } from "./builtins/opencode/workbench.ts";
import { asReported, type Workbench, type WorkbenchModule } from "./sdk/workbench.ts";

const MODULES: Record<string, WorkbenchModule> = {
  codex: codexWorkbench,
  claude: claudeWorkbench,
  gemini: geminiWorkbench,
  opencode: opencodeWorkbench,
};

/** Never offers a setting that the harness would refuse. */
export function workbenchOf({ id, kind, capabilities }: Harness, facts: AgentFacts): Workbench {
  const { models, efforts, commands } = ((kind === "builtin" && MODULES[id]) || asReported)(facts);
  return {
    models: capabilities.model ? models.map((model) => (capabilities.effort ? model : { ...model, efforts: [] })) : [],
    efforts: capabilities.effort ? efforts : [],
    commands,
  };
}

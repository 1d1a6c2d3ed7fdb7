export { AddedHarness, AGENT_PROJECT_FILES, createHarnessRegistry, type HarnessRegistry } from "./registry.ts";
export { Workbench } from "./sdk/workbench.ts";
export { workbenchOf } from "./workbench.ts";

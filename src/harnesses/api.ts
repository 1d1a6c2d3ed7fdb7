export { AddedHarness, AGENT_PROJECT_FILES, createHarnessRegistry, type HarnessRegistry } from "./registry.ts";
export type { Plugin, PluginSdk } from "./sdk/contracts.ts";
export { agentFailure } from "./sdk/failures.ts";
export { Workbench } from "./sdk/workbench.ts";
export { workbenchOf } from "./workbench.ts";
export const loadConformance = () => import("./sdk/conformance.ts");
export type { Plugins } from "./plugins.ts";
export { openPlugins, PluginStatus } from "./plugins.ts";
export { ConformanceReport, capabilityMatrix, Phrases } from "./sdk/capability-matrix.ts";

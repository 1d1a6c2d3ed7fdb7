export { checkConformance, conformanceReports } from "./conformance-reports.ts";
export type { Plugins } from "./plugins.ts";
export { openPlugins, PluginStatus } from "./plugins.ts";
export { AddedHarness, AGENT_PROJECT_FILES, createHarnessRegistry, type HarnessRegistry } from "./registry.ts";
export { ConformanceReport, capabilityMatrix, Phrases } from "./sdk/capability-matrix.ts";
export type { Plugin, PluginSdk } from "./sdk/contracts.ts";
export { agentFailure } from "./sdk/failures.ts";
export { Workbench } from "./sdk/workbench.ts";
export { workbenchOf } from "./workbench.ts";

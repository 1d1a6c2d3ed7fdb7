export { AddedHarness, AGENT_PROJECT_FILES, createHarnessRegistry, type HarnessRegistry } from "./registry.ts";

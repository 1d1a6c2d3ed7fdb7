export { recordCheckpoint, totalsOf } from "./finalization.ts";
export { HarnessStatus } from "./readiness.ts";
export { type Execution, startExecution } from "./service.ts";

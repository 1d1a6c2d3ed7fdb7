export type { Errand, ErrandResult } from "./errands.ts";
export { recordCheckpoint, totalsOf } from "./finalization.ts";
export { repeatOf } from "./options.ts";
export { RunPreview } from "./planning.ts";
export { inspectUpload, refuseFindings } from "./preflight.ts";
export { HarnessStatus } from "./readiness.ts";
export { accountEnvironment } from "./routing.ts";
export { type Execution, startExecution } from "./service.ts";

export { decide } from "./approvals/policy.ts";
export type { IdempotencyKey } from "./jobs/repository.ts";
export { type Job, outcomeOf, type RunRef } from "./models.ts";
export { ENVIRONMENT_LOST } from "./reconciliation/service.ts";
export type { Records } from "./records/store.ts";
export { openRuntime, type Runtime } from "./service.ts";
export type { SideEffect } from "./side-effects/ledger.ts";

export type { Request as InboxRequest } from "./approvals/inbox.ts";
export { decide } from "./approvals/policy.ts";
export type { IdempotencyKey } from "./jobs/repository.ts";
export { type Job, outcomeOf, type RunRef } from "./models.ts";
export { ENVIRONMENT_LOST } from "./reconciliation/service.ts";
export type { Records } from "./records/store.ts";
export { openRuntime, type Runtime } from "./service.ts";
export type { SideEffect } from "./side-effects/ledger.ts";
export { CANCELED, LEASE_LOST } from "./workers/dispatch.ts";
export {
  createWorkerRegistry,
  HELLO_SECONDS,
  Worker,
  type WorkerRegistry,
  WorkerReport,
} from "./workers/repository.ts";
export { createTemporalDispatcher, type TemporalDispatcher } from "./workers/temporal/dispatcher.ts";
export { serveQueues } from "./workers/temporal/serving.ts";

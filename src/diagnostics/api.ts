export { Diagnosis } from "./doctor/findings.ts";
export { diagnose } from "./doctor/report.ts";
export { type Span, Timeline, timelineOf } from "./performance/timeline.ts";
export { reportUsage, UsageReport } from "./usage.ts";
export const loadInventory = () => import("./inventory/inventory.ts");
export { diagnoseWithoutService, repairQueue } from "./doctor/offline.ts";
export { ExaminedInitPlan, examineInitPlan } from "./doctor/project.ts";
export type { Item } from "./inventory/inventory.ts";
export { exportTrace } from "./performance/tracing.ts";

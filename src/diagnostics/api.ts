export { Diagnosis } from "./doctor/findings.ts";
export { diagnose } from "./doctor/report.ts";
export { type Span, Timeline, timelineOf } from "./performance/timeline.ts";
export { reportUsage, UsageReport } from "./usage.ts";

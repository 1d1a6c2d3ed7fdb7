export { type Span, Timeline, timelineOf } from "./performance/timeline.ts";
export { reportUsage, UsageReport } from "./usage.ts";

export { reportUsage, UsageReport } from "./usage.ts";

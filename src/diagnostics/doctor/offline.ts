import type { DataFolder } from "../../core/data-folder.ts";
import { listOf } from "../../core/text.ts";
import { damageIn, salvageQueue } from "../../runtime/api.ts";
import { type Diagnosis, examine, failed } from "./findings.ts";
import { checkDisk, checkIntegrity } from "./machine.ts";

/** What a table's rows mean to a user. The others hold only work in progress, which ends as interrupted. */
const CONTENTS: Record<string, string> = {
  rules: "rules and grants (see `giga rule list`, and add a missing deny rule again)",
  audit: "the audit log",
  records: "the state of workflows, evals and schedules (a paused schedule may be on again)",
  journal: "the steps and results of workflows, arenas and evals",
};

/** For when the service does not start, which is `cause`. */
export async function diagnoseWithoutService(folder: DataFolder, cause: unknown): Promise<Diagnosis[]> {
  return [
    failed("service", cause),
    await examine("queue", () => checkIntegrity(damageIn(folder.runtime), folder.runtime)),
    await examine("disk", () => checkDisk(folder.root)),
  ];
}

/** The caller holds the service lock. */
export function repairQueue(folder: DataFolder): Diagnosis {
  const keptAs = `${folder.runtime}.damaged-${Date.now()}`;
  const incomplete = salvageQueue(folder.runtime, keptAs);
  const subject = "repair";
  if (incomplete.length === 0) {
    return { subject, level: "ok", message: `The queue was rebuilt, and nothing was lost. The old file is ${keptAs}.` };
  }
  const lost = new Set(incomplete.map((table) => CONTENTS[table] ?? "work that was in progress"));
  return {
    subject,
    level: "warning",
    message: `The queue was rebuilt, but not all could be read of ${listOf([...lost])}.`,
    remedy: `A backup has them as they were then. The old file is ${keptAs}.`,
  };
}

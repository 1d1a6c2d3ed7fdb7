import type { DataFolder } from "../../core/data-folder.ts";
import { listed, type MessageId, say } from "../../core/messages/say.ts";
import { damageIn, salvageQueue } from "../../runtime/api.ts";
import { type Diagnosis, examine, failed } from "./findings.ts";
import { checkDisk, checkIntegrity } from "./machine.ts";

/** What a table's rows mean to a user. The others hold only work in progress, which ends as interrupted. */
const CONTENTS: Record<string, Extract<MessageId, `doctor.lost${string}`>> = {
  rules: "doctor.lostRules",
  audit: "doctor.lostAudit",
  records: "doctor.lostRecords",
  journal: "doctor.lostJournal",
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
    return { subject, level: "ok", ...say("doctor.queueRebuilt", { keptAs }) };
  }
  const lost = new Set(incomplete.map((table) => CONTENTS[table] ?? "doctor.lostWork"));
  return {
    subject,
    level: "warning",
    ...say("doctor.queuePartlyRebuilt", { lost: listed([...lost].map((id) => say(id))), keptAs }),
  };
}

import { isFinal, type Run, type RunStatus } from "../contracts/execution.ts";
import type { Session } from "./models.ts";

/** A workflow can fail in another session, or between runs, so its own status counts until a later run begins. */
export function sessionStatus(run: Pick<Run, "status" | "firstSeq">, workflow: Session["workflow"]): RunStatus {
  if (!workflow || !isFinal(run.status)) return run.status;
  const isLaterRun = isFinal(workflow.status) && run.firstSeq > workflow.seq;
  return isLaterRun ? run.status : workflow.status;
}

import type { AcceptOptions } from "../../../../src/contracts/tasks.ts";
import { ApiError, call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { toast } from "../../shared/ui/toasts.tsx";

/** Names its tasks, so that one which was staged a moment ago is never accepted unseen. */
export async function acceptTasks(cwd: string, tasks: string[], options: AcceptOptions = {}): Promise<void> {
  const { items } = await call("POST /api/backlog/accept", { body: { cwd, tasks, ...options } });
  const landed = items.filter(({ status }) => status === "accepted").map(({ id }) => id);
  if (landed.length > 0) toast(t("tasks.accepted", { tasks: landed.join(", ") }));
  const left = items.find(({ status }) => status !== "accepted");
  if (left?.error)
    throw new ApiError({ code: left.error.code, message: `${left.id}: ${said(left.error)}`, remedy: "" });
}

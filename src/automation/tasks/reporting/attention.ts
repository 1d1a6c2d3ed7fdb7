import type { AttentionItem } from "../../attention/service.ts";
import type { BacklogContexts } from "../service.ts";

/** A backlog's report speaks for its tasks, so that a night does not ring once for each. */
export function withoutTaskEndings(items: AttentionItem[], backlogs: BacklogContexts): AttentionItem[] {
  const ofTasks = backlogs.busySessions();
  return items.filter(({ kind, session }) => kind === "waiting" || !session || !ofTasks.has(session.id));
}

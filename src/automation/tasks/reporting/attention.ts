import { plainReport } from "../../../contracts/task-report.ts";
import type { AttentionItem } from "../../attention/service.ts";
import type { Engine } from "../../engine.ts";
import { type BacklogContexts, openBacklog } from "../service.ts";

/** A backlog's report speaks for its tasks, so that a night does not ring once for each. */
export function withoutTaskEndings(items: AttentionItem[], backlogs: BacklogContexts): AttentionItem[] {
  const ofTasks = backlogs.busySessions();
  return items.filter(({ kind, session }) => kind === "waiting" || !session || !ofTasks.has(session.id));
}

/** The report that goes with the end of a backlog. */
export function reportWith({ id, project }: AttentionItem, backlogs: BacklogContexts, engine: Engine) {
  const isBacklog = id.startsWith("auto_") && engine.get(id).kind === "backlog";
  return isBacklog ? plainReport(openBacklog(backlogs.of(project), engine).lastReport()) : undefined;
}

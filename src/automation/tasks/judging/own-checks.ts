import { findingOf } from "../../../contracts/findings.ts";
import type { FailedCheck } from "../../../contracts/landing.ts";
import { say } from "../../../core/messages/say.ts";
import type { Asker, BacklogContext } from "../context.ts";
import type { TaskRecord } from "../lifecycle.ts";
import { survey } from "../staging/survey.ts";

const isDue = ({ state, settings, undone }: TaskRecord): boolean =>
  state.is === "staged" && (Boolean(settings.checks?.length) || undone !== null);

/** A later task can undo an earlier one, so each staged task's own checks run once more on all that is staged. */
export async function runOwnChecks(context: BacklogContext, { env, signal }: Asker): Promise<void> {
  const { deps, store } = context;
  if (!store.all().some(isDue)) return;
  const { tip, baseTip, staged } = await survey(context);
  const { project, onto } = store.backlog();
  const tree = await deps.projects.trees(project).lookUp(`${tip}^{tree}`);
  const landings = new Map(staged.map(({ taskId, landing }) => [taskId, landing.id]));
  // An import can give a thousand tasks the same check.
  const failures = new Map<string, FailedCheck | undefined>();

  for (const { id, settings } of store.all().filter(isDue)) {
    const { checks = [], permissions } = settings;
    const landingId = landings.get(id);
    const key = JSON.stringify([checks, permissions]);
    if (landingId && checks.length > 0 && !failures.has(key)) {
      const request = { project, onto, tree, parent: baseTip, landingIds: [landingId], checks, env };
      failures.set(key, await deps.landings.tryTree(request, signal));
    }
    const failure = failures.get(key);
    const undone = failure
      ? findingOf("incomplete", say("plans.undone", { onto, command: failure.command }), failure)
      : null;
    store.signal(id, { type: "measured", measures: { undone } });
  }
}

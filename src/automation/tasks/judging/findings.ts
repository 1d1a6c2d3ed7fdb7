import type { Run } from "../../../contracts/execution.ts";
import { atLevel, gravestFirst } from "../../../contracts/finding-words.ts";
import type { Finding } from "../../../contracts/findings.ts";
import type { TaskSettings } from "../../../contracts/tasks.ts";
import { errorFromBody } from "../../../core/errors.ts";
import { latestJudged } from "../../../execution/api.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { shownState, type TaskRecord } from "../lifecycle.ts";
import { limitsFor, settingsFor } from "../settings.ts";

/** Its session's, and what the staging branch has shown since. */
export function findingsOf(task: TaskRecord): Finding[] {
  const state = shownState(task);
  const undone = state.is === "staged" && task.undone ? [task.undone] : [];
  return gravestFirst([...(state.is === "held" ? state.found : []), ...undone, ...(task.findings ?? [])]);
}

/** Whether a person has to see or name the task before it may reach the base branch. */
export function isFlagged({ deps }: BacklogContext, task: TaskRecord): boolean {
  const { is } = shownState(task);
  if (is !== "staged") return is === "held";
  const [gravest] = atLevel(findingsOf(task), "hold", "look");
  if (gravest?.level !== "look") return gravest !== undefined;
  const workspace = deps.sessions.session(task.sessionId ?? "")?.workspace;
  return !workspace?.allReviewed || workspace.reviewedDigest === null;
}

interface Request extends Asker {
  shared: TaskSettings;
  /** Checks that both failed and passed in the queue. */
  wavering?: string[];
}

/** The run that judged the task's files as they are now. A turn has usually done that, and then nothing is run. */
export async function judged(context: BacklogContext, task: TaskRecord, request: Request): Promise<Run> {
  const { sessions, projects, execution } = context.deps;
  const { env, signal, shared, wavering } = request;
  const session = sessions.get(task.sessionId ?? "");
  const known = latestJudged(sessions, session);
  if (known && !wavering && known.judgedTree === (await projects.workspaces.currentTree(session))) return known;

  const checks = sessions.latestTurn(session.id)?.settings.checks ?? [];
  const { checkSeconds } = limitsFor(context, settingsFor(task.settings, shared));
  const asked = { sessionId: session.id, env, checks, checkSeconds, wavering, noInput: true, prove: true };
  const { run } = await execution.commands.check(asked, signal);
  if (run.error && !run.findings) throw errorFromBody(run.error);
  return run;
}

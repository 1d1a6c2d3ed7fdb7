import type { Run } from "../../../contracts/execution.ts";
import { atLevel } from "../../../contracts/finding-words.ts";
import type { Landing } from "../../../contracts/landing.ts";
import { BLOCKING_FAULTS } from "../../../contracts/limits.ts";
import type { TaskSettings } from "../../../contracts/tasks.ts";
import { holdRequest, latestJudged } from "../../../execution/api.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { feedbackOnMarkers } from "../deciding/prompts.ts";
import { judged } from "../judging/findings.ts";
import { errorOfLanding, landingsEnded } from "../landings.ts";
import type { TaskRecord, TaskSignal } from "../lifecycle.ts";
import { limitsFor, settingsFor } from "../settings.ts";
import { markCommits } from "../staging/marks.ts";
import { gather } from "./gathering.ts";

export interface Assignment extends Asker {
  context: BacklogContext;
  id: string;
  /** The settings that the backlog was started with. */
  shared: TaskSettings;
}

const HOLD: TaskSignal = { type: "hold", found: [] };

export function hasSession({ deps }: BacklogContext, { sessionId }: TaskRecord): boolean {
  const state = deps.sessions.session(sessionId ?? "")?.workspace.state;
  return state !== undefined && state !== "discarded";
}

/** Where work goes straight to a branch of the user's, nobody could take a look first. */
function isHeld({ store }: BacklogContext, task: TaskRecord, { findings = [], judgedTree }: Run): boolean {
  const { onto, base } = store.backlog();
  const grave = onto === base ? atLevel(findings, "hold", "look") : atLevel(findings, "hold");
  return grave.length > 0 && task.waived !== judgedTree;
}

function hasAttemptsLeft({ context, shared }: Assignment, task: TaskRecord): boolean {
  const { sessions, execution } = context.deps;
  const turn = sessions.latestTurn(task.sessionId ?? "");
  const { fixAttempts = 0 } = settingsFor(task.settings, shared);
  return turn !== undefined && execution.runs.fixesIn([turn]) < fixAttempts;
}

/** Findings that only the queue has brought about go back to the agent once. */
function afterLateHold(assignment: Assignment, task: TaskRecord, findings: Run["findings"] = []): TaskSignal {
  const canMend = atLevel(findings, "hold").length > 0 && !findings.some(({ kind }) => kind === "unfinished");
  if (!canMend || task.wasSentBack || !hasAttemptsLeft(assignment, task)) return HOLD;
  return { type: "send-back", feedback: holdRequest(findings) };
}

/** The checks that both failed and passed on the way to the staging branch. */
function waveringIn({ deps }: BacklogContext, landing: Landing, { checks }: Run): string[] {
  const { project, checkedTree } = landing;
  const batch = deps.landings.list({ project, limit: 32 }).filter((one) => one.checkedTree === checkedTree);
  if (batch.some(({ flaky }) => flaky)) return landing.checks.map(({ command }) => command);
  const failed = checks.filter(({ passed }) => !passed).map(({ command }) => command);
  return failed.filter((command) => landing.checks.some((check) => check.command === command));
}

/** A task whose own tests waver does not stay on the branch. */
async function afterLanding(assignment: Assignment, task: TaskRecord, landing: Landing): Promise<TaskSignal[]> {
  const { context } = assignment;
  const { sessions } = context.deps;
  const { onto, base } = context.store.backlog();
  const known = hasSession(context, task) && latestJudged(sessions, sessions.get(landing.sessionId));
  if (!known || known.tests === "none" || task.waived === known.judgedTree) return [];
  const wavering = waveringIn(context, landing, known);
  const run = wavering.length > 0 ? await judged(context, task, { ...assignment, wavering }) : known;
  return onto !== base && isHeld(context, task, run) ? [afterLateHold(assignment, task, run.findings)] : [];
}

function enqueue(assignment: Assignment, task: TaskRecord, id: string, isWaived: boolean): Promise<Landing[]> {
  const { context, env, shared } = assignment;
  const { deps, store } = context;
  const sessionId = task.sessionId ?? "";
  const { onto, base } = store.backlog();
  const settings = settingsFor(task.settings, shared);
  const { checks, fixAttempts = 0 } = settings;
  const hasUsedItsAttempts = fixAttempts === 0 || deps.sessions.latestTurn(sessionId)?.error?.code === "check_failed";
  // Whoever redoes a task wants its agent to see the conflict.
  const allowed = task.isRedo ? Math.max(1, fixAttempts) : fixAttempts;
  return deps.landings.add({
    id,
    changes: [{ sessionId, subject: task.subject }],
    onto,
    follows: base ?? undefined,
    env,
    checks: shared.checks && checks,
    timeoutSeconds: limitsFor(context, settings).checkSeconds,
    // What a person has waived must land as it is.
    fixAttempts: isWaived ? 0 : allowed,
    repairsOnlyConflicts: hasUsedItsAttempts,
    // It was searched for secrets already, but a worker does not know those of this machine.
    allowSecrets: isWaived || !settings.on,
    unreviewed: true,
    confirmed: true,
  });
}

/** Takes a task's change through the queue onto the staging branch, unless its findings hold it. */
export async function land(assignment: Assignment, task: TaskRecord, id: string): Promise<TaskSignal[]> {
  const { context, signal } = assignment;
  const { sessions, landings } = context.deps;
  const sessionId = task.sessionId ?? "";
  let isWaived = false;
  if (!landings.find(id)) {
    if (!hasSession(context, task)) return [{ type: "session-lost" }];
    const { conflicts } = sessions.get(sessionId).workspace;
    const wasRepairBlocked = BLOCKING_FAULTS.has(sessions.latestTurn(sessionId)?.error?.code ?? "");
    if (conflicts.length > 0 && wasRepairBlocked)
      return [{ type: "unresolved", feedback: feedbackOnMarkers(conflicts) }];
    const run = await judged(context, task, assignment);
    if (isHeld(context, task, run)) return [HOLD];
    isWaived = task.waived === run.judgedTree;
    gather(context, task.id);
  }

  const queued = await enqueue(assignment, task, id, isWaived);
  const [landing = landings.get(id)] = await landingsEnded(context.deps, queued, signal);
  const { status, commit, repairRunId } = landing;
  if (commit) {
    // The next look at the branches tries again.
    await markCommits(context, [{ task, landings: [landing] }]).catch(() => {});
    return [{ type: "landed", commit }, ...(await afterLanding(assignment, task, landing))];
  }
  const repair = sessions.run(repairRunId ?? "");
  if (repair?.error?.code === "held") return [afterLateHold(assignment, task, repair.findings)];
  return [{ type: status === "blocked" ? "block" : "fail", error: errorOfLanding(task.id, landing) }];
}

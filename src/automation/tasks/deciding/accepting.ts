import type { AcceptOptions } from "../../../contracts/tasks.ts";
import { type ErrorBody, refusal } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { independentParts, inOrder } from "../graph.ts";
import { judged } from "../judging/findings.ts";
import { recheckStaged } from "../judging/rechecking.ts";
import { errorOfLanding, landingsEnded, unfinishedLandings } from "../landings.ts";
import { isHeldOnBranch, type TaskRecord } from "../lifecycle.ts";
import { limitsFor } from "../settings.ts";
import { baseIsGone, followBase, restage } from "../staging/rebuilding.ts";
import { survey } from "../staging/survey.ts";
import { tidy } from "../tidying/releasing.ts";
import { hasSession } from "../working/landing.ts";
import { endWork } from "../working/stopping.ts";
import { workOn } from "../working/work.ts";
import { changesToLand } from "./changes.ts";
import { type Choice, choose, wantedTasks } from "./choosing.ts";

const MAX_LANDED_AT_ONCE = 1000;
/** An accept leaves the staging branch's files as they are. A longer one is rebuilt by the next start, drop or redo. */
const MAX_REBUILT_AT_ONCE = 20;

/** Lands the tasks' commits in the order in which they were staged. None lands without those that it comes after. */
async function landOnBase(context: BacklogContext, ids: Set<string>, { env, signal }: Asker): Promise<void> {
  const { deps, store } = context;
  const { base, settings } = store.backlog();
  const { staged } = await survey(context);
  const changes = await changesToLand(context, staged, ids);
  const stuck = new Set<string>();
  function leave(id: string, error: ErrorBody): void {
    if (!stuck.has(id)) store.signal(id, { type: "not-accepted", error });
    stuck.add(id);
  }

  for (const part of independentParts(changes, MAX_LANDED_AT_ONCE)) {
    for (const { id, after } of part) {
      const cause = after.find((earlier) => stuck.has(earlier));
      if (cause) leave(id, refusal(say("tasks.earlierDidNotLand", { id: cause })).toJSON());
    }
    const free = part.filter(({ id }) => !stuck.has(id));
    if (free.length === 0) continue;
    const queued = await deps.landings.add({
      changes: free.map(({ id, landingId, range }) => ({ landingId, range, subject: store.get(id).subject })),
      project: store.project,
      onto: base ?? undefined,
      env,
      checks: settings.checks,
      timeoutSeconds: limitsFor(context, settings).checkSeconds,
      confirmed: true,
    });
    for (const [index, landing] of (await landingsEnded(deps, queued, signal)).entries()) {
      const id = free[index]?.id ?? "";
      if (landing.status === "landed") continue;
      const error = errorOfLanding(id, landing);
      leave(id, { ...error, ...say("tasks.didNotLand", { base, cause: error }) });
    }
  }
}

/** Gets the findings of a staged task that was never judged, and of a held one, which may have been mended by hand. */
export async function judgeAnew(context: BacklogContext, tasks: readonly TaskRecord[], asker: Asker): Promise<void> {
  const shared = context.store.backlog().settings;
  for (const task of tasks.filter((one) => hasSession(context, one))) {
    if (task.state.is !== "held" && (task.state.is !== "staged" || task.findings)) continue;
    await judged(context, task, { ...asker, shared });
    endWork(context, task.id);
  }
}

/** Takes the held ones to the staging branch first. Gives the tasks that can go on to the base branch. */
async function stageHeld(context: BacklogContext, tasks: readonly TaskRecord[], asker: Asker): Promise<Set<string>> {
  const { store } = context;
  const shared = store.backlog().settings;
  const ready = new Set<string>();
  for (const task of inOrder(tasks)) {
    const { id, after, state } = task;
    if (after.some((earlier) => !ready.has(earlier) && store.get(earlier).state.is !== "accepted")) continue;
    if (state.is === "held") {
      const { judgedTree = "" } = await judged(context, task, { ...asker, shared });
      store.signal(id, { type: "waive", tree: judgedTree });
      await workOn({ ...asker, context, id, shared });
    }
    if (store.get(id).state.is === "staged") ready.add(id);
  }
  return ready;
}

/** What an earlier accept or rebuild left in the queue at a restart. */
export function takeOverLeftLandings(context: BacklogContext, env: Asker["env"]) {
  const left = unfinishedLandings(context).filter(({ sourceId }) => sourceId);
  context.deps.landings.takeOver(left, env);
  return left;
}

export interface Accepted {
  /** The tasks that it was about. One that did not land stays staged, with the reason as its error. */
  about: TaskRecord[];
  leftOut: Choice["leftOut"];
}

export function acceptTasks(context: BacklogContext, typed: readonly string[], options: AcceptOptions & Asker) {
  const { store } = context;
  return context.inTurn(async (): Promise<Accepted> => {
    takeOverLeftLandings(context, options.env);
    const { baseTip, partly } = await survey(context);
    const { base } = store.backlog();
    if (base && !baseTip) throw baseIsGone(base);
    if (partly.size > 0 || store.all().some(isHeldOnBranch)) await restage(context, options);
    const named = new Set(typed.map((name) => store.get(name).id));
    const wanted = wantedTasks(context, named);
    if (wanted.length === 0) throw refusal(say("tasks.noneStaged"));

    await judgeAnew(context, wanted, options);
    await recheckStaged(context, options);
    // Its name was typed before anybody knew what holds it.
    for (const { id, state } of wanted)
      if (state.is === "staged" && store.get(id).state.is !== "staged") named.delete(id);
    const isAllGone = typed.length > 0 && named.size === 0;
    const { taken, leftOut } = isAllGone ? { taken: [], leftOut: new Map() } : choose(context, named, options);
    await landOnBase(context, await stageHeld(context, taken, options), options);
    await survey(context);
    const stillStaged = store.all().filter(({ state }) => state.is === "staged");
    if (stillStaged.length <= MAX_REBUILT_AT_ONCE) await followBase(context, options);
    await tidy(context);
    return { about: wanted.map(({ id }) => store.get(id)), leftOut };
  });
}

import type { Caller, Follower } from "../../contracts/pull-requests.ts";
import { MAX_REPAIRS } from "../../contracts/pull-requests.ts";
import { timestamp } from "../../core/clock.ts";
import { createLimiter } from "../../core/concurrency.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { RateLimit } from "../forges/client.ts";
import type { Pull } from "../forges/models.ts";
import type { ReviewDeps } from "../models.ts";
import { findingsOn } from "../warnings.ts";
import { decideNext, type Next } from "./deciding.ts";
import { requireNothingUnsent } from "./placing.ts";
import { endOfLog } from "./prompt.ts";
import { headOf, type PullRecord } from "./record.ts";
import { fetchBranch, type Remote, remoteOf, requireForge } from "./remote.ts";
import { findingKey, finishRepair, whileIdle } from "./repairing.ts";
import type { PullStore } from "./store.ts";
import { readPulls } from "./watching.ts";

const REPAIRS_AT_ONCE = 4;
const DEFAULT_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 15 * 60_000;

/** These pass by themselves, so the same step is tried again later. */
const PASSING = ["forge_unavailable", "session_busy", "service_unavailable"];

/** Of several tasks in one pull request, the last that touched a file in question. Otherwise the last of all. */
function sessionFor({ sessions }: ReviewDeps, record: PullRecord, paths: readonly (string | null)[]): string {
  const usable = record.sessionIds.filter(
    (id) => (sessions.session(id)?.workspace.state ?? "discarded") !== "discarded",
  );
  const hasTouched = (id: string): boolean =>
    sessions.runsOf(id).some(({ changedFiles }) => changedFiles.some(({ path }) => paths.includes(path)));
  const chosen = usable.findLast(hasTouched) ?? usable.at(-1);
  if (chosen) return chosen;
  throw new GigaError("not_found", say("forges.sessionGone"));
}

async function storeRepair(
  remote: Remote,
  store: PullStore,
  record: PullRecord,
  next: Extract<Next, { do: "repair" }>,
  conflicts: string[],
) {
  const { deps, caller } = remote;
  const { forge } = requireForge(remote);
  const redact = createRedactor(secretsIn(caller.env)).text;
  const sessionId = sessionFor(deps, record, [...conflicts, ...next.comments.map(({ path }) => path)]);
  await whileIdle(remote, sessionId, (session) => requireNothingUnsent(deps, session, record));
  const failures = [];
  for (const check of next.failures) {
    failures.push({ name: check.name, log: endOfLog(redact((await forge.log(check)) || check.description)) });
  }
  const comments = next.comments.map((comment) => ({ ...comment, text: redact(comment.text) }));
  const sessions = record.sessionIds.flatMap((id) => deps.sessions.session(id) ?? []);
  const known = sessions.flatMap((session) => findingsOn(deps, session)).map(findingKey);
  const key = `${record.id} repair ${timestamp(deps.clock)}`;
  if (headOf(store.get(record.id)) !== headOf(record)) return;
  store.signal(record.id, {
    type: "repair-due",
    events: next.events,
    repair: { key, sessionId, failures, comments, known, conflictsWith: next.conflictsWith, outcome: null },
  });
}

/** The user's own `giga push` is no stranger's push. */
function withOwnPush({ sessions }: ReviewDeps, store: PullStore, record: PullRecord, { head }: Pull): PullRecord {
  const isOwn = record.tasks.length === 0 && sessions.session(record.sessionIds[0] ?? "")?.published.pushed === head;
  return isOwn ? store.signal(record.id, { type: "pushed-by-user", head }) : record;
}

/** Git is asked, since a forge also says "not mergeable" while it has not looked yet. Each pair is tried once. */
function createConflictFinder(deps: ReviewDeps, project: string) {
  const known = new Map<string, { pair: string; conflicts: string[] }>();
  return async (record: PullRecord, baseTip: string): Promise<string[]> => {
    const head = headOf(record);
    const pair = `${head} ${baseTip}`;
    if (known.get(record.id)?.pair !== pair) {
      const trees = deps.projects.trees(project);
      const base = await trees.sharedAncestor(head, baseTip);
      known.set(record.id, { pair, conflicts: (await trees.merge({ base, ours: head, theirs: baseTip })).conflicts });
    }
    return known.get(record.id)?.conflicts ?? [];
  };
}

async function consider(
  remote: Remote,
  store: PullStore,
  id: string,
  pull: Pull,
  baseTip: string,
  conflicts: string[],
) {
  const record = store.get(id);
  const isQuiet = pull.activity !== null && pull.activity === record.activity;
  const comments = isQuiet ? [] : await requireForge(remote).forge.comments(pull.number);
  const next = decideNext(record, { pull, comments, conflictsWith: conflicts.length > 0 ? baseTip : null });
  if (next.do === "stop") {
    const cause = next.why === "foreignPush" ? "forges.foreignPush" : "forges.tooManyRepairs";
    throw new GigaError("conflict", say(cause, { branch: record.branch, count: MAX_REPAIRS }));
  }
  if (next.do === "repair") await storeRepair(remote, store, record, next, conflicts);
  else store.signal(id, { type: "quiet", head: pull.head, activity: pull.activity });
}

/** Notes a fault. Unless it passes by itself, following stops there, and the user is told. */
function noteFault({ clock, logger }: ReviewDeps, store: PullStore, id: string, thrown: unknown): void {
  const error = toGigaError(thrown);
  if (!store.get(id).isFollowed) return;
  if (error.code === "internal") logger.error(`Following ${id} hit a bug`, thrown);
  const problem = error.toJSON();
  if (PASSING.includes(error.code)) return void store.signal(id, { type: "delayed", problem });
  const news = { time: timestamp(clock), text: say("forges.stopped", { cause: problem }) };
  store.signal(id, { type: "stopped", problem, news });
}

/** Runs each stored repair in the background, for as long as its pull request is followed. */
function createRepairer(deps: ReviewDeps, store: PullStore) {
  const running = new Map<string, Promise<void>>();
  const limit = createLimiter(REPAIRS_AT_ONCE);

  async function cancelTurn(id: string): Promise<void> {
    const run = deps.execution.runs.attemptsOf(store.get(id).repair?.key ?? id).at(-1);
    if (run && !run.finishedAt) await deps.execution.controls.cancel(run);
  }

  function start(remote: Remote, id: string): void {
    if (running.has(id) || !store.get(id).repair || !store.get(id).isFollowed) return;
    const unfollowed = new AbortController();
    const stopWatching = store.watch(() => store.get(id).isFollowed || unfollowed.abort());
    const signal = AbortSignal.any([remote.caller.signal, unfollowed.signal]);
    const work = limit(() => finishRepair({ ...remote, caller: { ...remote.caller, signal } }, store, id))
      .catch((error) => {
        if (!signal.aborted) return noteFault(deps, store, id, error);
        return unfollowed.signal.aborted ? cancelTurn(id) : undefined;
      })
      .catch((error) => deps.logger.error(`Could not stop the repair of ${id}`, error))
      .finally(() => {
        stopWatching();
        running.delete(id);
      });
    running.set(id, work);
  }

  return { start, settled: async () => void (await Promise.all(running.values())) };
}

export function createFollower(deps: ReviewDeps, store: PullStore, project: string, caller: Caller): Follower {
  const repairer = createRepairer(deps, store);
  const conflictsOf = createConflictFinder(deps, project);
  const followed = (): PullRecord[] => store.of(project).filter(({ isFollowed }) => isFollowed);
  let pollMs = DEFAULT_PAUSE_MS;
  let failedLooks = 0;

  async function lookAtBase(base: string): Promise<string> {
    const remote = await remoteOf(deps, project, base, caller);
    pollMs = requireForge(remote).pollMs;
    const records = followed().filter((record) => record.base === base);
    const pulls = await readPulls(remote, store, records);
    const baseTip = await fetchBranch(remote, "base", base);
    for (const { id, repair } of records) {
      const pull = pulls.get(id);
      try {
        if (!pull) throw new GigaError("not_found", say("forges.pullGone"));
        // What the forge said while a repair was under way may be older than that repair's push.
        if (!repair && store.get(id).isFollowed) {
          const record = withOwnPush(deps, store, store.get(id), pull);
          await consider(remote, store, id, pull, baseTip, await conflictsOf(record, baseTip));
        }
        repairer.start(remote, id);
      } catch (error) {
        if (caller.signal.aborted || toGigaError(error).code === "forge_unavailable") throw error;
        noteFault(deps, store, id, error);
      }
    }
    return baseTip;
  }

  return {
    settled: repairer.settled,
    async look() {
      try {
        const tips: string[] = [];
        for (const base of new Set(followed().map((record) => record.base))) tips.push(await lookAtBase(base));
        failedLooks = 0;
        return { tips: tips.join(), pauseMs: pollMs };
      } catch (error) {
        caller.signal.throwIfAborted();
        const problem = toGigaError(error).toJSON();
        // Git fails for a moment when the user fetches too, and in many ways when a forge is down.
        const mayPass = PASSING.includes(problem.code) || problem.code === "git_failed";
        for (const { id } of followed()) store.signal(id, { type: mayPass ? "delayed" : "unreadable", problem });
        if (!mayPass) throw error;
        const backOff = Math.min(pollMs * 2 ** failedLooks++, Math.max(pollMs, LONGEST_PAUSE_MS));
        return { tips: "", pauseMs: error instanceof RateLimit ? error.waitMs : backOff };
      }
    },
  };
}

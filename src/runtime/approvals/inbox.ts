import type { EventBody } from "../../contracts/events.ts";
import type { RunOutcome } from "../../contracts/execution.ts";
import type { Action, Decision, InboxItem, Question } from "../../contracts/permissions.ts";
import { SHARED_YES_MS, sharedKeyOf, twinKeyOf } from "../../contracts/twins.ts";
import { type Clock, timestamp } from "../../core/clock.ts";
import { GigaError } from "../../core/errors.ts";
import { idRange, newId, theOnly } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import type { Database, SqlValue } from "../../core/sqlite.ts";
import type { Jobs } from "../jobs/repository.ts";
import { isQuestion, outcomeOf, type RunRef } from "../models.ts";
import type { Outbox } from "../outbox/dispatcher.ts";
import type { Audit } from "./audit.ts";
import { createGrants } from "./grants.ts";
import type { Rules } from "./rules.ts";

const RUN_ENDED: Decision = { allowed: false, by: "run-ended" };
const GRANTED: Decision = { allowed: true, by: "grant" };

export type Request =
  | { kind: "approval"; action: Action; workflow?: string }
  | ({ kind: "question" } & Question)
  | { kind: "plan"; plan: string };

export interface Inbox {
  /** Resolves with the decision. An approval or question holds its run as `waiting`; a plan outlives its run. */
  open(run: RunRef, request: Request, id?: string): Promise<Decision>;
  /** Waits for an item that an earlier service opened. */
  decisionOn(id: string): Promise<Decision>;
  /** The first decision wins; a second finds the item gone. The agent gets `decision`, storage gets `redacted`. */
  resolve(id: string, decision: Decision, redacted?: Decision): void;
  /** A yes to a twin of this request that still holds. */
  sharedYes(action: Action): Decision | undefined;
  /** Takes an id or a unique prefix. */
  find(typed: string): InboxItem;
  list(): InboxItem[];
  withdrawRequests(runId: string): void;
  withdrawPlans(sessionId: string): void;
}

interface Deps {
  database: Database;
  outbox: Outbox;
  jobs: Jobs;
  rules: Rules;
  audit: Audit;
  clock: Clock;
  /** A run has begun to wait, and so has freed its slot. */
  onWait(): void;
}

function requestedEvent(item: InboxItem): EventBody {
  if (item.kind === "approval") return { type: "approval.requested", data: item };
  return item.kind === "question" ? { type: "question.requested", data: item } : { type: "plan.requested", data: item };
}

/** How a run that is only a question ends. Its text is the reason that was given. */
function answeredOutcome({ allowed, reason = "" }: Decision): RunOutcome {
  if (allowed) return { status: "succeeded", error: null, text: reason };
  const denial = new GigaError("forbidden", say("runtime.denied", { reason }));
  return { ...outcomeOf(denial), text: reason };
}

export function createInbox({ database, outbox, jobs, rules, audit, clock, onWait }: Deps): Inbox {
  const grants = createGrants(database, rules, clock);
  const waiters = new Map<string, (decision: Decision) => void>();
  const sharedYesUntil = new Map<string, number>();
  const where = (condition: string, ...values: SqlValue[]): InboxItem[] =>
    database
      .all<{ item: string }>(`SELECT item FROM inbox WHERE ${condition} ORDER BY rowid`, ...values)
      .map((row) => JSON.parse(row.item));
  const blocking = (runId: string): InboxItem[] => where("run_id = ? AND kind <> 'plan'", runId);

  function find(typed: string): InboxItem {
    return theOnly(where("id >= ? AND id < ?", ...idRange("ask", typed)), (isAmbiguous) =>
      say("runtime.unknownRequest", { typed, isAmbiguous }),
    );
  }

  function releaseRun(runId: string, decision: Decision): void {
    const job = jobs.get(runId);
    if (job && isQuestion(job)) {
      const outcome = { ...answeredOutcome(decision), denied: audit.deniedTo(job) };
      jobs.signal(runId, { type: "finish", attempt: job.attempt, outcome });
    } else if (blocking(runId).length === 0) jobs.signal(runId, { type: "resume" });
  }

  function settle(item: InboxItem, decision: Decision, redacted = decision): void {
    outbox.commit(() => {
      if (item.kind === "approval") {
        grants.remember(item, decision);
        audit.record(item, item.action, redacted);
      }
      database.run("DELETE FROM inbox WHERE id = ?", item.id);
      // A plan is settled after its run's last event, so the event belongs to the session.
      const about = item.kind === "plan" ? { sessionId: item.sessionId, runId: null } : item;
      outbox.add(about, { type: `${item.kind}.resolved`, data: { id: item.id, decision: redacted } });
      if (decision !== RUN_ENDED) releaseRun(item.runId, redacted);
    });
    waiters.get(item.id)?.(decision);
    waiters.delete(item.id);
  }

  const decisionOn: Inbox["decisionOn"] = (id) => new Promise((resolve) => waiters.set(id, resolve));

  const sharedYes: Inbox["sharedYes"] = (action) =>
    (sharedYesUntil.get(sharedKeyOf(action) ?? "") ?? 0) > clock.now() ? GRANTED : undefined;

  return {
    find,
    sharedYes,
    decisionOn,
    open({ runId, sessionId, project }, request, id = newId("ask")) {
      const item: InboxItem = { id, runId, sessionId, createdAt: timestamp(clock), ...request };
      if (!jobs.get(runId)) return Promise.resolve(RUN_ENDED);
      outbox.commit(() => {
        const row = [item.id, item.kind, runId, sessionId, project, JSON.stringify(item)];
        database.run("INSERT INTO inbox VALUES (?, ?, ?, ?, ?, ?)", ...row);
        outbox.add(item, requestedEvent(item));
        if (item.kind !== "plan") jobs.signal(runId, { type: "wait" });
      });
      setImmediate(onWait);
      const decision = decisionOn(item.id);
      // An agent's request has been put to the policy, grants included, before it gets here.
      const isGranted = item.kind === "approval" && ((item.workflow && grants.cover(item)) || sharedYes(item.action));
      if (isGranted) settle(item, GRANTED);
      return decision;
    },
    resolve(id, decision, redacted) {
      const item = find(id);
      settle(item, decision, redacted);
      const key = twinKeyOf(item);
      for (const twin of where("kind = 'approval'")) if (twinKeyOf(twin) === key) settle(twin, decision, redacted);
      // A rule's yes must end when that rule is removed.
      const isSharedYes = key !== item.id && decision.allowed && decision.by === "user";
      if (isSharedYes) sharedYesUntil.set(key, clock.now() + SHARED_YES_MS);
      if (!decision.scope || decision.scope === "once") return;
      for (const other of where("kind = 'approval'").filter(grants.cover)) settle(other, GRANTED);
    },
    list: () => where("1"),
    withdrawRequests(runId) {
      for (const item of blocking(runId)) settle(item, RUN_ENDED);
    },
    withdrawPlans(sessionId) {
      for (const item of where("session_id = ? AND kind = 'plan'", sessionId)) settle(item, RUN_ENDED);
    },
  };
}

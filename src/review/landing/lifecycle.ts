import * as z from "zod";
import { Landing } from "../../contracts/landing.ts";
import { PASSED_LIMITS } from "../../contracts/limits.ts";
import { ErrorDetail } from "../../contracts/serialization.ts";
import { type Advice, advised, joined, say } from "../../core/messages/say.ts";
import { subjectOf } from "./admission/wording.ts";
import { type FrozenChange, Order, unique } from "./models.ts";

// A landing's whole life. Nothing else changes a landing, and nothing here reads git, a session or the clock.
//
//   queued ⇄ checking → pushing → landed
//     ↑         ├→ asking, and back to queued
//     │         ├→ conflict, failed, blocked, canceled
//     └─── repairing → needs-review
//
// A repair is a turn of the change's agent, or only takes what a commit hook has made of its files.
// One that is `blocked` or `needs-review` waits for a person, who queues it anew under the same id.

type Problem = z.infer<typeof ErrorDetail>;

const Commit = z.object({
  commit: z.string(),
  parent: z.string().describe("The commit that it landed on. Its own, if the branch had it all"),
  ...Landing.pick({ flaky: true, checkedTree: true }).shape,
});
type Commit = z.infer<typeof Commit>;

/** A hook that still changes files after this many rounds never will stop. */
const MAX_FORMATTINGS = 3;

const Edits = z.object({ from: z.string(), to: z.string() });
type Edits = z.infer<typeof Edits>;

const Refused = z.enum(["needs-review", "blocked", "conflict", "failed", "canceled"]);

const LandingState = z.discriminatedUnion("is", [
  z.object({ is: z.literal(["queued", "checking"]) }),
  z.object({
    is: z.literal("repairing"),
    fault: ErrorDetail,
    refused: z.enum(["files", "message"]).optional().describe("What a commit hook objected to"),
    edits: Edits.optional().describe("What a commit hook changed. Taking that needs no agent"),
  }),
  z.object({ is: z.literal("asking"), host: z.string() }),
  Commit.extend({ is: z.literal("pushing") }),
  Commit.extend({
    is: z.literal("landed"),
    pushed: Landing.shape.pushed,
    error: ErrorDetail.nullable().describe("Why the push failed"),
    at: z.string(),
  }),
  z.object({ is: Refused, error: ErrorDetail, at: z.string() }),
]);
type LandingState = z.infer<typeof LandingState>;

/** What the latest merge or round of checks showed. */
const Evidence = Landing.pick({ checks: true, checkRunId: true, conflicts: true, collidesWith: true });
type Evidence = z.infer<typeof Evidence>;

/** A landing as it is stored. */
export const Entry = z.object({
  ...Order.shape,
  ...Landing.pick({ repairRunId: true }).shape,
  state: LandingState,
  evidence: Evidence,
  formattings: z.int().default(0).describe("How often a commit hook's edits were taken since its agent last worked"),
  refusedSubjects: z.array(z.string()).default([]).describe("Of its messages that a commit hook refused"),
  askedHosts: z.array(z.string()).optional().describe("Those that a person has allowed or refused its checks"),
  lacksEnvironment: z.boolean().describe("A restart lost it, and nothing goes on until it has one"),
});
export type Entry = z.infer<typeof Entry>;

/** Why a change did not land. */
export interface Fault {
  is: "conflict" | "failed";
  error: Problem;
  evidence: Evidence;
}

type Round = Pick<Evidence, "checks" | "checkRunId">;
export type LandingSignal =
  // From the branch's queue
  | { type: "check"; runId: string }
  | { type: "wait" }
  | { type: "inherit"; checks: string[] }
  | { type: "reject"; fault: Fault; hasAgent: boolean }
  | { type: "ask"; host: string }
  | { type: "refuse"; error: Problem; about: "files" | "message"; runId: string; hasAgent: boolean }
  | { type: "reformat"; edits: Edits; error: Problem }
  | { type: "block"; error: Problem; round?: Round }
  | { type: "land"; made: Commit; round: Round }
  | { type: "pushed"; error: Problem | null }
  | { type: "undo"; error: Problem }
  // From a repair
  | { type: "repair-began"; runId: string }
  | { type: "repaired"; change: FrozenChange; message: string; isReviewed: boolean; wasShown: boolean; place: number }
  | { type: "markers-left" | "give-up"; why: Advice }
  // From a person, or a restart
  | { type: "answered" }
  | { type: "cancel"; error: Problem }
  | { type: "lose-environment" }
  | { type: "resume"; credentials: string };

const NO_EVIDENCE: Evidence = { checks: [], checkRunId: null, conflicts: [], collidesWith: [] };

export function newEntry(order: Order): Entry {
  const untried = { evidence: NO_EVIDENCE, formattings: 0, refusedSubjects: [], repairRunId: null };
  return { ...order, ...untried, state: { is: "queued" }, lacksEnvironment: false };
}

export const isWaiting = ({ state }: Entry): boolean => state.is === "queued" || state.is === "checking";

/** It can go no further without a person. */
export const hasEnded = ({ state }: Entry): boolean => "at" in state;

export const isHeld = ({ state }: Entry): boolean => state.is === "blocked" || state.is === "needs-review";

/** The commit that it made, once it is on its branch. */
export const commitOf = ({ state }: Entry): Commit | undefined => ("commit" in state ? state : undefined);

const move = (entry: Entry, state: LandingState): Entry => ({ ...entry, state });

const handBack = (entry: Entry, fault: Problem, refused?: "files" | "message"): Entry =>
  move(
    { ...entry, repairs: entry.repairs + 1, formattings: 0, repairRunId: null },
    { is: "repairing", fault, refused },
  );

function reject(entry: Entry, { is, error, evidence }: Fault, hasAgent: boolean, at: string): Entry {
  // Each try at a repair could run into the same limit, and hold up the queue as long again.
  const isRepairable = is === "conflict" || !(entry.repairsOnlyConflicts || PASSED_LIMITS.has(error.code));
  const mayRepair = hasAgent && entry.repairs < entry.fixAttempts && isRepairable;
  return mayRepair ? handBack({ ...entry, evidence }, error) : move({ ...entry, evidence }, { is, error, at });
}

/** Its agent has not heard of the hooks, whatever tries it has had at the checks. */
function refuse(entry: Entry, refusal: Extract<LandingSignal, { type: "refuse" }>, at: string): Entry {
  const { error, about, runId, hasAgent } = refusal;
  const refusedSubjects = [...entry.refusedSubjects, ...(about === "message" ? [subjectOf(entry.message)] : [])];
  const refused = { ...entry, refusedSubjects, evidence: { ...NO_EVIDENCE, checkRunId: runId } };
  const mayRepair = hasAgent && entry.repairs < entry.fixAttempts;
  return mayRepair ? handBack(refused, error, about) : move(refused, { is: "failed", error, at });
}

/** A commit that lands again has been shown and named in receipts, so it lands as it is or not at all. */
function reformat(entry: Entry, edits: Edits, error: Problem, at: string): Entry {
  const unchecked = { ...entry, evidence: NO_EVIDENCE };
  if (entry.sourceId || entry.formattings >= MAX_FORMATTINGS) return move(unchecked, { is: "failed", error, at });
  return move({ ...unchecked, formattings: entry.formattings + 1 }, { is: "repairing", fault: error, edits });
}

function giveUp(entry: Entry, fault: Problem, why: Advice, at: string): Entry {
  const error = { code: fault.code, ...advised(joined([fault, why]), why) };
  return move(entry, { is: entry.evidence.conflicts.length > 0 ? "conflict" : "failed", error, at });
}

/** What a person has reviewed or pinned never lands in another form unseen. */
function takeRepair(entry: Entry, repair: Extract<LandingSignal, { type: "repaired" }>, at: string): Entry {
  const { sessionId, onto, evidence } = entry;
  const { change, message, isReviewed, wasShown, place } = repair;
  const repaired = { ...entry, change, message, reviewed: entry.reviewed && isReviewed };
  if (entry.unreviewed || isReviewed || !(entry.isPinned || wasShown)) {
    return move({ ...repaired, place, evidence: { ...evidence, conflicts: [] } }, { is: "queued" });
  }
  const error = {
    code: "stale_review",
    ...say("landing.needsReview", { isByHook: "edits" in entry.state, sessionId, onto }),
  };
  return move(repaired, { is: "needs-review", error, at });
}

function land(entry: Entry, made: Commit, round: Round, at: string): Entry {
  const proven = { ...entry, evidence: { ...NO_EVIDENCE, ...round } };
  return move(
    proven,
    entry.push ? { is: "pushing", ...made } : { is: "landed", ...made, pushed: null, error: null, at },
  );
}

/** Gives the landing after a signal that came at this time, or nothing when the signal does not fit its state. */
export function transition(entry: Entry, signal: LandingSignal, at: string): Entry | undefined {
  const { state, evidence, terms } = entry;
  const isOpen = isWaiting(entry) || state.is === "repairing" || state.is === "asking";

  switch (signal.type) {
    case "check":
      if (!isWaiting(entry)) return undefined;
      return move({ ...entry, evidence: { ...evidence, checkRunId: signal.runId } }, { is: "checking" });
    case "wait":
      return state.is === "checking" ? move(entry, { is: "queued" }) : undefined;
    case "inherit":
      if (!isOpen || terms.givenChecks) return undefined;
      return { ...entry, branchChecks: unique([...entry.branchChecks, ...signal.checks]) };
    case "reject":
      return isWaiting(entry) ? reject(entry, signal.fault, signal.hasAgent, at) : undefined;
    case "ask":
      return isWaiting(entry) ? move(entry, { is: "asking", host: signal.host }) : undefined;
    case "refuse":
      return isWaiting(entry) ? refuse(entry, signal, at) : undefined;
    case "reformat":
      return isWaiting(entry) ? reformat(entry, signal.edits, signal.error, at) : undefined;
    case "block":
      if (!isOpen) return undefined;
      return move({ ...entry, evidence: { ...evidence, ...signal.round } }, { is: "blocked", error: signal.error, at });
    case "land":
      // The branch has moved, and that counts whatever else was recorded meanwhile.
      return commitOf(entry) ? undefined : land(entry, signal.made, signal.round, at);
    case "pushed":
      if (state.is !== "pushing") return undefined;
      return move(entry, { ...state, is: "landed", pushed: signal.error === null, error: signal.error, at });
    case "undo":
      // It had landed only on the ref of a rebuild, which was given up.
      if (!entry.rebuildId || !(isOpen || commitOf(entry))) return undefined;
      return move(entry, { is: "blocked", error: signal.error, at });

    case "repair-began":
      return state.is === "repairing" ? { ...entry, repairRunId: signal.runId } : undefined;
    case "repaired":
      return state.is === "repairing" ? takeRepair(entry, signal, at) : undefined;
    case "markers-left":
      if (state.is !== "repairing") return undefined;
      return entry.repairs < entry.fixAttempts
        ? handBack(entry, state.fault)
        : giveUp(entry, state.fault, signal.why, at);
    case "give-up":
      return state.is === "repairing" ? giveUp(entry, state.fault, signal.why, at) : undefined;

    case "answered":
      if (state.is !== "asking") return undefined;
      return move({ ...entry, askedHosts: [...(entry.askedHosts ?? []), state.host] }, { is: "queued" });
    case "cancel":
      return isOpen || isHeld(entry) ? move(entry, { is: "canceled", error: signal.error, at }) : undefined;
    case "lose-environment":
      if (hasEnded(entry)) return undefined;
      return move({ ...entry, lacksEnvironment: true }, state.is === "checking" ? { is: "queued" } : state);
    case "resume":
      if (hasEnded(entry)) return undefined;
      return { ...entry, lacksEnvironment: false, terms: { ...terms, credentials: signal.credentials } };
  }
}

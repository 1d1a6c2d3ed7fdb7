import * as z from "zod";
import { Finding } from "../../contracts/findings.ts";
import { PullRequest } from "../../contracts/pull-requests.ts";
import { ErrorDetail, Message } from "../../contracts/serialization.ts";
import { Task, TaskSettings } from "../../contracts/tasks.ts";
import { derivedId } from "../../core/ids.ts";
import { Listing } from "./models.ts";

// A task's whole life. Nothing else changes a task, and nothing here reads git, a session or the clock.
//
//   proposed → todo → working → landing → staged ⇄ accepted
//               ↑        └─────────┴→ blocked, failed, held
//               └ a stop, a redo, or a commit that has left both branches
//
// A task is `held` for its findings, also after it was staged. It then lands only if a person waives them.
// A drop leads to `dropped`, through `dropping` while the staging branch still has a commit of the task.

type Problem = z.infer<typeof ErrorDetail>;

/** What is left to do: a turn of its agent, or only the landing of what that made. */
const Step = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("turn"), feedback: z.string().nullable() }),
  z.object({ kind: z.literal("land") }),
]);
type Step = z.infer<typeof Step>;

const AtRest = z.discriminatedUnion("is", [
  z.object({ is: z.literal("todo"), next: Step }),
  z.object({ is: z.literal("blocked"), next: Step, error: ErrorDetail }),
  z.object({ is: z.literal("failed"), next: Step, error: ErrorDetail }),
  z.object({ is: z.literal("held"), found: z.array(Finding).describe("What only the staging branch showed") }),
  z.object({ is: z.literal("staged"), error: ErrorDetail.nullable().describe("Why an accept or a redo did nothing") }),
]);

const TaskState = z.discriminatedUnion("is", [
  ...AtRest.options,
  z.object({ is: z.literal("proposed"), by: z.string().nullable().describe("The session whose agent proposed it") }),
  z.object({ is: z.literal("working"), feedback: z.string().nullable() }),
  z.object({ is: z.literal("landing"), landingId: z.string().describe("Chosen before the queue is asked") }),
  z.object({
    is: z.literal("accepted"),
    branch: z.string(),
    at: z.string(),
    onForge: z.boolean().optional().describe("Its pull request was merged, whatever the local branch has"),
  }),
  z.object({ is: z.literal("dropping"), was: AtRest }),
  z.object({ is: z.literal("dropped"), next: Step }),
]);
export type TaskState = z.infer<typeof TaskState>;

/** What a person wrote, and can edit. */
const Definition = z.object({
  ...Task.pick({ title: true, after: true }).shape,
  prompt: z.string(),
  settings: TaskSettings,
});
type Definition = z.infer<typeof Definition>;

const Origin = z.object({
  ...Task.pick({ id: true, createdAt: true }).shape,
  project: z.string(),
  key: z.string().describe("No other task ever has it, not even a later one of the same name"),
  source: z.string().nullable().describe("The issue or the item that an import made it from"),
  listing: Listing.nullable().default(null),
});

/** What its session has made, as of the end of its last step. */
const Measures = z.object({
  ...Task.pick({ tests: true, work: true }).shape,
  findings: z.array(Finding).nullable().default(null).describe("Null until its change has been judged"),
  undone: Finding.nullable().default(null).describe("Its own check fails with all that is staged"),
  summary: z.string().default(""),
  workedAt: z.string().nullable().default(null),
});
export type Measures = z.infer<typeof Measures>;

export const TaskRecord = z.object({
  ...Origin.shape,
  ...Definition.shape,
  ...Task.pick({ sessionId: true, commit: true }).shape,
  ...Measures.shape,
  state: TaskState,
  subject: z.string().nullable().default(null).describe("Its title, once a person has edited that"),
  attempt: z.int().describe("Rises when a step has ended, so that the next is not taken for the same one"),
  versions: z.array(z.string()).describe("The landings that first brought its commits to the staging branch"),
  release: z
    .object({ at: z.string(), leftBehind: Message.nullable() })
    .nullable()
    .default(null)
    .describe("Since it was accepted or dropped, it has given up its worktree and branch"),
  pullRequest: PullRequest.nullable().default(null),
  isRedo: z.boolean().describe("A person has sent it back since it was last staged"),
  wasSentBack: z.boolean().default(false).describe("Findings from the queue have gone back to its agent once"),
  waived: z.string().nullable().default(null).describe("The tree whose findings a person has accepted"),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

/** Where git has a task's commits. It is `partly` staged when some of them are on neither branch. */
export type Sighting =
  | { place: "base"; versions: string[]; commit: string; branch: string; at: string }
  | { place: "staging" | "partly"; versions: string[]; commit: string }
  /** With an `error`, it must not simply land again. */
  | { place: "nowhere"; error: Problem | null };

export type TaskSignal =
  // From a person
  | { type: "edit"; definition: Definition }
  | { type: "retitle"; title: string }
  | { type: "listed"; listing: Listing }
  | { type: "approve" }
  | { type: "stop" }
  | { type: "redo"; feedback: string | null }
  | { type: "waive"; tree: string }
  | { type: "drop" }
  | { type: "keep" }
  // From a start of the backlog
  | { type: "unblock" }
  | { type: "start" }
  | { type: "began"; sessionId: string }
  | { type: "changed" }
  | { type: "unchanged"; error: Problem }
  | { type: "session-lost" }
  | { type: "unresolved"; feedback: string }
  | { type: "landed"; commit: string | null }
  | { type: "block" | "fail" | "not-accepted"; error: Problem }
  | { type: "hold"; found: Finding[] }
  | { type: "send-back"; feedback: string }
  | { type: "measured"; measures: Partial<Measures> }
  | { type: "released"; at: string; leftBehind: Message | null }
  // From its forge
  | { type: "proposed"; pullRequest: PullRequest }
  | { type: "merged"; commit: string; branch: string; at: string }
  // From a look at git
  | { type: "seen"; sighting: Sighting }
  | { type: "recognised"; versions: string[] };

const FIRST_TURN: Step = { kind: "turn", feedback: null };
const LAND: Step = { kind: "land" };
const UNJUDGED = { tests: null, findings: null };
const STAGED: TaskState = { is: "staged", error: null };

export function newTask(given: z.input<typeof Origin> & Definition, proposal?: { by: string | null }): TaskRecord {
  const state: TaskState = proposal ? { is: "proposed", ...proposal } : { is: "todo", next: FIRST_TURN };
  const unknown = { sessionId: null, commit: null, ...Measures.parse({ tests: null, work: null }) };
  const untried = { attempt: 0, versions: [], isRedo: false, wasSentBack: false, waived: null };
  return { listing: null, ...given, ...unknown, ...untried, state, subject: null, release: null, pullRequest: null };
}

export const isAtWork = ({ state }: TaskRecord): boolean => state.is === "working" || state.is === "landing";

export const isHeldOnBranch = ({ state, versions }: TaskRecord): boolean => state.is === "held" && versions.length > 0;

export const isSettled = ({ state }: TaskRecord): boolean => state.is === "accepted" || state.is === "dropped";

export const isMerged = ({ state }: TaskRecord): boolean => state.is === "accepted" && state.onForge === true;

/** A task is not dropped until it is off the staging branch. */
export const shownState = ({ state }: TaskRecord): Exclude<TaskState, { is: "dropping" }> =>
  state.is === "dropping" ? state.was : state;

/** Names the present turn. It outlasts a stop and a crash, so the turn goes on and is never taken twice. */
export const turnKeyOf = ({ key, attempt }: TaskRecord): string => `${key} turn ${attempt}`;

export function nextStepOf(task: TaskRecord): Step {
  const state = shownState(task);
  if (state.is === "working") return { kind: "turn", feedback: state.feedback };
  if (state.is === "proposed") return FIRST_TURN;
  return "next" in state ? state.next : LAND;
}

/** A task that is open again gets a worktree when it needs one, and has to give that up anew. */
const move = (task: TaskRecord, state: TaskState): TaskRecord => ({
  ...task,
  state,
  release: state.is === task.state.is ? task.release : null,
});

const endStep = (task: TaskRecord, state: TaskState): TaskRecord => ({
  ...move(task, state),
  attempt: task.attempt + 1,
});

function beginStep(task: TaskRecord, step: Step): TaskRecord {
  if (step.kind === "turn") return move(task, { is: "working", feedback: step.feedback });
  return move(task, { is: "landing", landingId: derivedId("land", `${task.key} land ${task.attempt}`) });
}

function redo(task: TaskRecord, feedback: string | null): TaskRecord | undefined {
  if (isAtWork(task) || task.state.is === "proposed" || task.state.is === "accepted") return undefined;
  const redone = { ...task, isRedo: true, wasSentBack: false };
  if (feedback === null) return move(redone, { is: "todo", next: nextStepOf(task) });
  return endStep(redone, { is: "todo", next: { kind: "turn", feedback } });
}

function drop(task: TaskRecord): TaskRecord | undefined {
  const { state } = task;
  if (state.is === "working" || state.is === "landing" || state.is === "accepted") return undefined;
  if (state.is === "dropping" || state.is === "dropped") return undefined;
  if (state.is !== "proposed" && task.versions.length > 0) return move(task, { is: "dropping", was: state });
  return move(task, { is: "dropped", next: nextStepOf(task) });
}

function leaveBranches(task: TaskRecord, error: Problem | null): TaskRecord {
  const off = { ...task, versions: [], commit: null };
  const next = nextStepOf(task);
  if (task.state.is === "dropping") return move(off, { is: "dropped", next });
  if (task.state.is !== "staged" && task.state.is !== "accepted") return off;
  return move(off, error ? { is: "failed", next, error } : { is: "todo", next });
}

/** Git has the last word on whether a task is staged or accepted, unless its pull request was merged. */
function followGit(task: TaskRecord, sighting: Sighting): TaskRecord {
  if (sighting.place === "nowhere") return leaveBranches(task, sighting.error);
  const seen = { ...task, versions: sighting.versions, commit: sighting.commit };
  if (sighting.place !== "base") return task.state.is === "accepted" ? move(seen, STAGED) : seen;
  // One that is being redone is not done because its earlier version has arrived, and it is too late to drop it.
  const state = shownState(task);
  if (state.is !== "staged") return move(seen, state);
  return move(seen, { is: "accepted", branch: sighting.branch, at: sighting.at });
}

/** Gives the task after a signal, or nothing when the signal does not fit its state. */
export function transition(task: TaskRecord, signal: TaskSignal): TaskRecord | undefined {
  const { state } = task;
  const next = nextStepOf(task);
  const hasChange = state.is === "landing" || state.is === "staged";

  switch (signal.type) {
    case "edit":
      return isAtWork(task) || state.is === "accepted" ? undefined : { ...task, ...signal.definition };
    case "retitle":
      return isAtWork(task) || state.is === "accepted" ? undefined : { ...task, subject: signal.title };
    case "listed":
      return { ...task, listing: signal.listing };
    case "approve":
      return state.is === "proposed" ? move(task, { is: "todo", next }) : undefined;
    case "stop":
      if (state.is === "working") return move(task, { is: "todo", next });
      return state.is === "landing" ? endStep(task, { is: "todo", next }) : undefined;
    case "redo":
      return redo(task, signal.feedback);
    case "waive":
      return state.is === "held" ? beginStep({ ...task, waived: signal.tree }, LAND) : undefined;
    case "drop":
      return drop(task);
    case "keep":
      return state.is === "dropping" ? move(task, state.was) : undefined;

    case "unblock":
      return state.is === "blocked" ? move(task, { is: "todo", next }) : undefined;
    case "start":
      return state.is === "todo" ? beginStep(task, next) : undefined;
    case "began":
      return state.is === "working" ? { ...task, sessionId: signal.sessionId } : undefined;
    case "changed":
      return state.is === "working" ? beginStep(endStep(task, state), LAND) : undefined;
    case "unchanged":
      if (state.is !== "working") return undefined;
      if (task.versions.length > 0) return endStep(task, { is: "staged", error: signal.error });
      return endStep(task, { is: "failed", next: FIRST_TURN, error: signal.error });
    case "session-lost":
      return state.is === "landing" ? endStep(task, { is: "working", feedback: null }) : undefined;
    case "unresolved":
      return state.is === "landing" ? endStep(task, { is: "working", feedback: signal.feedback }) : undefined;
    case "landed": {
      if (state.is !== "landing") return undefined;
      const versions = [...task.versions, state.landingId];
      return endStep({ ...task, versions, commit: signal.commit, undone: null, isRedo: false }, STAGED);
    }
    case "block":
      if (state.is === "todo") return move(task, { is: "blocked", next, error: signal.error });
      return isAtWork(task) ? endStep(task, { is: "blocked", next, error: signal.error }) : undefined;
    case "fail":
      return isAtWork(task) ? endStep(task, { is: "failed", next, error: signal.error }) : undefined;
    case "not-accepted":
      return state.is === "staged" ? move(task, { is: "staged", error: signal.error }) : undefined;
    case "hold":
      return hasChange ? endStep(task, { is: "held", found: signal.found }) : undefined;
    case "send-back":
      if (!hasChange || task.wasSentBack) return undefined;
      return endStep({ ...task, wasSentBack: true }, { is: "working", feedback: signal.feedback });
    case "measured":
      return { ...task, ...signal.measures };
    case "released":
      return isSettled(task) ? { ...task, release: { at: signal.at, leftBehind: signal.leftBehind } } : undefined;

    case "proposed":
      return { ...task, pullRequest: signal.pullRequest };
    case "merged": {
      const { commit, branch, at } = signal;
      return isAtWork(task) ? undefined : move({ ...task, commit }, { is: "accepted", branch, at, onForge: true });
    }

    case "seen":
      return isAtWork(task) || isMerged(task) || task.versions.length === 0
        ? undefined
        : followGit(task, signal.sighting);
    case "recognised":
      // These commits were made after the backup that its session comes from, so the session is not what they hold.
      return endStep({ ...task, versions: signal.versions, sessionId: null, ...UNJUDGED, isRedo: false }, STAGED);
  }
}

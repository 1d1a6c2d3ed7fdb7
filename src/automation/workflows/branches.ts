import { noticeOf } from "../../contracts/events.ts";
import { MAX_TITLE_LENGTH, type Run } from "../../contracts/execution.ts";
import { timestamp } from "../../core/clock.ts";
import { joined, listed, type Message, say } from "../../core/messages/say.ts";
import { listOf, truncate } from "../../core/text.ts";
import { recordCheckpoint, withWorktree } from "../../execution/api.ts";
import { revisionsOf } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { AutomationDeps } from "../models.ts";
import { Branch, type BranchPoint, failedStep, type StepContext, type StepResult } from "./models.ts";
import type { Step } from "./schema.ts";

const sourceOf = (context: StepContext, { from }: Step): Branch | undefined =>
  from ? context.branchesOf(from)[0] : undefined;

/** A branch and those that it builds on, oldest first. */
const lineOf = ({ builtOn, ...own }: Branch): BranchPoint[] => [...builtOn, own];

/** Makes a session for one attempt at a step: a copy of the shared worktree, or of the branch that `from` names. */
export function branchOff(context: StepContext, step: Step, key: string): Promise<Branch> {
  const { flow, sharedId, values, inShared } = context;
  const source = sourceOf(context, step);
  const name = `${step.id} ${values("item")}`.trim();

  async function fork(): Promise<Branch> {
    const title = truncate(`${flow.record.name}: ${name}`, MAX_TITLE_LENGTH);
    const options = { title, withoutHistory: true };
    const session = await flow.deps.execution.sessions.fork(source?.sessionId ?? sharedId, options);
    const builtOn = source ? lineOf(source) : [];
    return { sessionId: session.id, from: revisionsOf(session).checkpoint, name, builtOn };
  }
  return flow.remember(`branch/${key}`, Branch, () => (source ? fork() : inShared(fork)));
}

function filesChangedIn({ sessions }: AutomationDeps, { sessionId }: BranchPoint): string[] {
  return sessions.runsOf(sessionId).flatMap(({ changedFiles }) => changedFiles.map(({ path }) => path));
}

/** Says so when a step comes after others whose files it will not have. */
export function unseenWork(context: StepContext, step: Step, needs: readonly string[]): Message | undefined {
  if (!step.prompt && !step.run) return undefined;
  const source = sourceOf(context, step);
  const inherited = new Set(source && lineOf(source).map(({ sessionId }) => sessionId));
  const isUnseen = (branch: Branch): boolean =>
    !inherited.has(branch.sessionId) &&
    !context.joined.has(branch.sessionId) &&
    filesChangedIn(context.flow.deps, branch).length > 0;
  const unseen = needs.filter((id) => context.branchesOf(id).some(isUnseen));
  const [first] = unseen;
  if (!first) return undefined;
  const canStartFromIt = step.workspace === "branch" && unseen.length === 1 && context.branchesOf(first).length === 1;
  const advice = canStartFromIt
    ? say("workflows.startFrom", { step: first })
    : say("workflows.joinFirst", { steps: unseen.join(", ") });
  return say("workflows.unseenWork", { id: step.id, steps: listOf(unseen), advice });
}

/** Makes an idle session's files these, and gives the paths that changed. */
async function replaceFiles(deps: AutomationDeps, session: Session, content: string, name: string): Promise<string[]> {
  const { workspaces } = deps.projects;
  await workspaces.rollBack(session, content);
  const checkpoint = await workspaces.checkpoint(session, name, revisionsOf(session).checkpoint);
  await recordCheckpoint(deps, session, checkpoint);
  return checkpoint.changes.map(({ file }) => file.path);
}

/** Takes a failed run's edits out of the shared worktree. Its own checkpoint keeps them. */
export async function takeBack({ flow: { deps } }: StepContext, step: Step, run: Run, before: string): Promise<void> {
  const { sessionId } = run;
  const paths = await deps.execution.sessions.whileIdle(sessionId, (session) =>
    replaceFiles(deps, session, before, `without/${run.id}`),
  );
  if (paths.length === 0) return;
  const notice = noticeOf("step_taken_back", say("workflows.stepTakenBack", { id: step.id, paths: listOf(paths, 5) }));
  deps.sessions.appendDurably({ sessionId, runId: null, time: timestamp(deps.clock), ...notice });
}

function conflictOf(context: StepContext, branch: BranchPoint, merged: BranchPoint[], files: string[]): StepResult {
  const rivals = merged.filter((other) =>
    filesChangedIn(context.flow.deps, other).some((path) => files.includes(path)),
  );
  const others = rivals.length > 0 ? rivals : [{ name: say("workflows.sharedWorktree"), sessionId: context.sharedId }];
  const names = listed(
    others.map(({ name }) => name ?? ""),
    5,
  );
  const diffs = [...others.slice(0, 5), branch].map(({ name, sessionId }) =>
    joined([`\`giga diff ${sessionId}\` (`, name, ")"], ""),
  );
  const conflict = say("workflows.branchesConflict", { name: branch.name, others: names, files: listOf(files, 10) });
  return failedStep(conflict, say("workflows.sidesKept", { diffs: listed(diffs) }));
}

/** Merges all the branches into the shared worktree, each after those that it builds on. On a conflict it merges none. */
export function mergeBranches(context: StepContext, branches: Branch[]): Promise<StepResult> {
  const { flow, sharedId, inShared, joined } = context;
  const { execution, projects, sessions } = flow.deps;

  async function merge(idle: Session): Promise<StepResult> {
    // The worktree may have been cleaned up while the workflow waited.
    const session = await withWorktree(flow.deps, idle);
    const merged = new Map<string, BranchPoint>();
    let tree = await projects.workspaces.currentTree(session);
    for (const branch of branches.flatMap(lineOf)) {
      if (joined.has(branch.sessionId) || merged.has(branch.sessionId)) continue;
      const theirs = revisionsOf(sessions.get(branch.sessionId)).checkpoint;
      const result = await projects.trees(session.project).merge({ base: branch.from, ours: tree, theirs });
      if (result.conflicts.length > 0) return conflictOf(context, branch, [...merged.values()], result.conflicts);
      tree = result.tree;
      merged.set(branch.sessionId, branch);
    }
    const paths = await replaceFiles(flow.deps, session, tree, `joined/${tree}`);
    return { error: null, output: paths.join("\n"), branches: [], joined: [...merged.keys()] };
  }
  return inShared(() => execution.sessions.whileIdle(sharedId, merge));
}

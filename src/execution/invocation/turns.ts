import { atLevel } from "../../contracts/finding-words.ts";
import type { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Session } from "../../sessions/api.ts";
import type { JobContext, RunContext, Spares } from "../context.ts";
import { checkFailure, fixRequest, runChecks } from "../finalization/checks.ts";
import { noteTurnPassed, requireOpenAccount } from "../limits/pausing.ts";
import { promptAfterPause } from "../limits/resuming.ts";
import { attachmentsFor, openingMessage } from "../preparation/continuation.ts";
import { reportLimits } from "../preparation/notices.ts";
import { prepareWorkspace } from "../preparation/preparation.ts";
import { bringBackSetUp } from "../preparation/setting-up.ts";
import { filesBehindHolds, heldError, holdRequest } from "../proof/holding.ts";
import { judge, lastAnswer, type ProofDeps } from "../proof/judging.ts";
import { unfinishedIn, WAY_OUT } from "../proof/reading/giving-up.ts";
import type { Progress } from "../runs/progress.ts";
import { snapshotOf } from "../sessions/terminals.ts";
import type { SessionAgent } from "../structured/sessions.ts";
import { type AgentDeps, acquireAgent, conversationOwner, runTurn } from "./invocation.ts";

export interface TurnDeps extends AgentDeps, ProofDeps {
  spares: Pick<Spares, "keepReady">;
}

/** Saved before and after each turn, so that after a crash the conversation can be resumed and no cost counts twice. */
function saveConversation(deps: TurnDeps, run: RunContext, session: Session, agent: SessionAgent): void {
  // A scripted run between two of an agent's leaves that agent's conversation as it is.
  if (run.harness.kind === "scripted" && session.native) return;
  const { before, now } = run.recorder.conversationCost;
  const native = {
    agent: conversationOwner(run.settings),
    id: agent.ready.id,
    costUsd: now ?? before,
    snapshot: snapshotOf(deps, run, session, agent.connection.facts()),
  };
  deps.sessions.update(session.id, { native });
}

async function startAgent(
  deps: TurnDeps,
  run: RunContext,
  session: Session,
  progress: Progress,
): Promise<SessionAgent> {
  progress.agent = await acquireAgent(deps, run, session);
  saveConversation(deps, run, session, progress.agent);
  return progress.agent;
}

/** Gives the way to have the agent take a turn. Its first message follows whatever the agent lacks of the session. */
function createSpeaker(deps: TurnDeps, run: RunContext, session: Session, progress: Progress) {
  let isFirst = true;
  return async (text: string): Promise<void> => {
    if (!progress.agent) requireOpenAccount(deps, run);
    const agent = progress.agent ?? (await startAgent(deps, run, session, progress));
    const { resumed } = agent.ready;
    const opening = () => [openingMessage(deps, { ...run, prompt: text }, resumed), progress.steering.take()];
    const prompt = isFirst ? opening().join("\n\n").trimEnd() : text;
    const enclosures = isFirst ? attachmentsFor(deps, run, resumed).map(deps.attachments.enclose) : [];
    isFirst = false;
    const beganAt = deps.clock.now();
    await progress.steering.during(agent.connection, runTurn(deps, run, session, agent, { prompt, enclosures }));
    noteTurnPassed(deps, run, beganAt);
    if (run.recorder.conversationCost.now !== undefined) saveConversation(deps, run, session, agent);
  };
}

/** What keeps a change from being done. */
interface Objection {
  error: GigaError;
  /** What the agent is told, if it can do anything about it. */
  request?: string;
}

/** An agent that asks and changes nothing needs an answer. A failed check would only press it to guess. */
async function hasOnlyAsked(deps: TurnDeps, run: RunContext, session: Session): Promise<boolean> {
  if (!/[?？](?:\s|$)/.test(lastAnswer(deps, run))) return false;
  const { projects } = deps;
  const start = await projects.trees(session.project).lookUp(`${session.workspace.revisions?.base}^{tree}`);
  return start === (await projects.workspaces.currentTree(session));
}

/** Runs the checks, and looks for findings once they pass or no fix attempt is left. */
async function examine(deps: TurnDeps, run: RunContext, session: Session, progress: Progress) {
  const { mode, prove, fixAttempts } = run.settings;
  if (mode !== "edit") return undefined;
  const isJudged = prove === true && session.workspace.revisions !== null;
  const hasGivenUp = isJudged && unfinishedIn(lastAnswer(deps, run)).length > 0;
  const checked = hasGivenUp ? [] : await runChecks(deps, run, session, progress.fixes + 1);
  progress.checks = checked.map(({ result }) => result);
  const failed = checked.filter(({ result }) => !result.passed);
  if (isJudged && failed.length > 0 && (await hasOnlyAsked(deps, run, session))) return { error: checkFailure(failed) };
  const request = [fixRequest(failed), ...(isJudged ? [WAY_OUT] : [])].join("\n\n");
  const failure: Objection | undefined = failed.length > 0 ? { error: checkFailure(failed), request } : undefined;
  if (!isJudged || (failure && progress.fixes < fixAttempts)) return failure;

  const { proof } = await judge(deps, run, progress, progress.checks);
  if (atLevel(proof.findings, "hold").length === 0) return failure;
  const error = heldError(proof.findings);
  if (hasGivenUp) return { error };
  const enclosed = await filesBehindHolds(deps.projects.trees(session.project), proof);
  return { error, request: holdRequest(proof.findings, enclosed) };
}

/** Turns and checks, until nothing is wrong or the attempts run out, and no message from the user is left. */
async function converse(deps: TurnDeps, run: RunContext, session: Session, progress: Progress, opening: string) {
  const { settings, recorder } = run;
  const { steering } = progress;
  const speak = createSpeaker(deps, run, session, progress);
  let message = opening;
  for (;;) {
    progress.checks = [];
    await bringBackSetUp(deps, run, session);
    if (message) await speak(message);
    message = steering.take();
    if (message) continue;

    // A reviewer is an agent too, and takes this one's place.
    const endChecks = settings.reviewer ? undefined : deps.sharedSetUps.shelfOf(run.project)?.beginChecks(run.runId);
    const objection: Objection | undefined = await examine(deps, run, session, progress).finally(endChecks);
    message = steering.take();
    if (message) continue;

    if (objection?.request && progress.fixes < settings.fixAttempts) {
      progress.fixes += 1;
      const count = { attempt: progress.fixes, max: settings.fixAttempts };
      const isHeld = objection.error.code === "held";
      recorder.notice("fix_attempt", say(isHeld ? "findings.handingBack" : "runs.handingFailureBack", count));
      message = objection.request;
      continue;
    }
    steering.close();
    if (objection) throw objection.error;
    return;
  }
}

/** Gives a prompt to the session's agent, and runs the checks on what it did. It fails by throwing. */
export async function performTurn(deps: TurnDeps, job: JobContext, progress: Progress): Promise<void> {
  const run: RunContext = { ...job, harness: deps.harnesses.get(job.settings.agent) };
  progress.run = run;
  if (!run.work.startsAtChecks) requireOpenAccount(deps, run);
  if (!run.pause?.hasBegun) reportLimits(run);
  const isNew = deps.sessions.get(run.sessionId).workspace.state === "planned";
  const session = await prepareWorkspace(deps, run);
  progress.session = session;
  progress.checkout?.begin();
  run.signal.throwIfAborted();
  if (run.work.startsAtChecks) return converse(deps, run, session, progress, "");
  const agent = await startAgent(deps, run, session, progress);
  // Only now, so that it does not slow this start. A step's or a delegated run's environment will not come again.
  const isTypical = !run.settings.startedBy && Object.keys(run.variables ?? {}).length === 0;
  // While set-ups are shared, a new worktree is ready in a moment anyway.
  if (isNew && isTypical && !deps.sharedSetUps.shelfOf(run.project)) deps.spares.keepReady(run.project, run);
  await converse(deps, run, session, progress, promptAfterPause(deps, run, agent.ready.resumed));
}

import type { Run } from "../../contracts/execution.ts";
import { atLevel, wordsOf } from "../../contracts/finding-words.ts";
import type { Finding } from "../../contracts/findings.ts";
import { timestamp } from "../../core/clock.ts";
import { GigaError } from "../../core/errors.ts";
import { listed, type Message, say } from "../../core/messages/say.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { truncate } from "../../core/text.ts";
import type { Work } from "../../execution/api.ts";
import type { Session } from "../../sessions/api.ts";
import { updateFromBase } from "../editing/updating.ts";
import { lookAt } from "../look.ts";
import { commitChange, commitEffect } from "../publishing/commit.ts";
import { refuseSecrets, secretsToPublish } from "../publishing/secrets.ts";
import { recoverFilesOf } from "../writing/recovery.ts";
import { defused } from "./body.ts";
import { isAnswered, markOf } from "./deciding.ts";
import { placeOnHead } from "./placing.ts";
import { repairPrompt } from "./prompt.ts";
import { headOf, type PullRecord, type Repair } from "./record.ts";
import { fetchBranch, pushCommit, type Remote, requireForge } from "./remote.ts";
import type { PullStore } from "./store.ts";

// A repair is a turn, a commit, a push and the answers. Each step can be asked for again, and is then not done twice.

const MAX_ANSWER_LENGTH = 2000;

export const findingKey = ({ kind, path }: Finding): string => `${kind} ${path ?? ""}`;

export function whileIdle<T>({ deps }: Remote, sessionId: string, work: (session: Session) => Promise<T>): Promise<T> {
  return deps.execution.sessions.whileIdle(sessionId, async () => {
    await recoverFilesOf(deps, sessionId);
    await deps.runtime.sideEffects.recover(commitEffect(deps), sessionId);
    return work(deps.sessions.get(sessionId));
  });
}

async function handBack(remote: Remote, record: PullRecord, repair: Repair): Promise<string> {
  const { deps } = remote;
  const { sessionId, conflictsWith: commit } = repair;
  const baseTip = commit ?? (await fetchBranch(remote, "base", record.base));
  const conflicts = await whileIdle(remote, sessionId, async (session) => {
    const from = record.tasks.length > 0 ? record.base : (session.workspace.baseBranch ?? record.base);
    await placeOnHead(deps, session, { head: headOf(record), branch: from, baseTip });
    if (commit) await updateFromBase(deps, deps.sessions.get(sessionId), { from, commit, resolve: true });
    return deps.sessions.get(sessionId).workspace.conflicts;
  });
  return repairPrompt(repair, record.base, conflicts);
}

async function takeTurn(remote: Remote, record: PullRecord, repair: Repair): Promise<Run> {
  const { deps, caller } = remote;
  const { key, sessionId } = repair;
  const { runs } = deps.execution;
  const prompt = runs.attemptsOf(key)[0]?.prompt ?? (await handBack(remote, record, repair));
  const { timeoutSeconds, turnSeconds, checkSeconds, setupSeconds, maxTokens, maxCostUsd, noInput } =
    deps.sessions.latestTurn(sessionId)?.settings ?? {};
  const limits = { timeoutSeconds, turnSeconds, checkSeconds, setupSeconds, maxTokens, maxCostUsd, noInput };
  // An `@word` in a log or a comment names no file. Known secrets were taken out of both.
  const asText = { literal: true, allowSensitive: true };
  const work: Work = {
    turn: { ...limits, ...asText, prompt, sessionId, env: caller.env, mode: "edit", prove: true, isRepair: true },
  };
  const run = await runs.ensure(key, work, { signal: caller.signal, stoppedAt: timestamp(deps.clock) });
  // The pull request's own news speaks for it.
  deps.sessions.update(sessionId, { seenRunId: run.id });
  return run;
}

function requireSound({ error, findings = [], sessionId }: Run, { known }: Repair): void {
  if (error) throw new GigaError("check_failed", say("forges.repairFailed", { cause: error, sessionId }));
  const fresh = atLevel(findings, "look").find((finding) => !known.includes(findingKey(finding)));
  if (fresh) throw new GigaError("held", say("forges.repairNeedsLook", { finding: wordsOf(fresh), sessionId }));
}

function messageFor({ failures, conflictsWith }: Repair, base: string): string {
  if (conflictsWith) return `Merge branch '${base}'`;
  return failures.length > 0 ? "fix: make CI pass" : "fix: address review comments";
}

/** Gives nothing if the agent has changed nothing. */
function commitRepair(remote: Remote, record: PullRecord, repair: Repair, run: Run): Promise<string | null> {
  const { deps, caller } = remote;
  const head = headOf(record);
  return whileIdle(remote, repair.sessionId, async (session) => {
    const { digest, tree, trees } = await lookAt(deps, session);
    if (
      !repair.conflictsWith &&
      (await deps.projects.branches.state(session, tree)).tree === (await trees.lookUp(`${head}^{tree}`))
    ) {
      await deps.projects.branches.moveTo(session, head);
      return null;
    }
    if (run.judgedTree !== tree)
      throw new GigaError("stale_review", say("forges.changedSinceChecks", { sessionId: session.id }));
    // Commits of the agent's own could hold what its last one took back, and nothing has checked those.
    const isCommitted =
      session.published.digest === digest && (await trees.lookUp(`${session.published.commit}^`)) === head;
    if (!isCommitted) await deps.projects.branches.moveTo(session, head);
    const message = messageFor(repair, record.base);
    const { commit } = await commitChange(deps, deps.sessions.get(session.id), { ...caller, message, expect: digest });
    const push = { remote: remote.remotes.push.name, base: head, tip: commit, pushed: repair.conflictsWith ?? head };
    refuseSecrets(await secretsToPublish(deps, session, { push, tree: commit }, caller.env));
    return commit;
  });
}

async function answerComments(remote: Remote, number: number, { comments, outcome }: Repair): Promise<void> {
  const { forge } = requireForge(remote);
  // Talk that led to no change needs no answer.
  const owed = comments.filter(({ isReview }) => isReview || outcome?.commit);
  const present = owed.length > 0 ? await forge.comments(number) : [];
  const done = outcome?.commit ? `Addressed in ${outcome.commit}.` : "Nothing was changed.";
  let words = outcome?.answer ? `The agent says:\n\n${defused(outcome.answer).replace(/^/gm, "> ")}` : "";
  for (const comment of owed) {
    if (!isAnswered(comment.id, present)) {
      await forge.reply(number, comment, [done, words, markOf(comment.id)].filter(Boolean).join("\n\n"));
    }
    if (outcome?.commit) words = "";
  }
}

function causesOf({ failures, conflictsWith, comments }: Repair, base: string): Message {
  const authors = [...new Set(comments.map(({ author }) => author))];
  return listed(
    [
      ...failures.map(({ name }) => say("forges.causeCheck", { name })),
      ...(conflictsWith ? [say("forges.causeConflict", { base })] : []),
      ...authors.map((author) => say("forges.causeComment", { author })),
    ],
    3,
  );
}

/** Sees the stored repair through. It throws if that must not be pushed. */
export async function finishRepair(remote: Remote, store: PullStore, id: string): Promise<void> {
  const { deps, caller } = remote;
  let record = store.get(id);
  let { repair } = record;
  if (!repair || !record.opened) return;
  const { number } = record.opened;
  if (!repair.outcome) {
    const run = await takeTurn(remote, record, repair);
    requireSound(run, repair);
    const commit = await commitRepair(remote, record, repair, run);
    const answer = createRedactor(secretsIn(caller.env)).text(truncate(run.text.trim(), MAX_ANSWER_LENGTH));
    repair = { ...repair, outcome: { commit, answer } };
    record = store.signal(id, { type: "repair-made", repair });
  }

  const { commit = null, answer = "" } = repair.outcome ?? {};
  const causes = causesOf(repair, record.base);
  if (commit) {
    caller.signal.throwIfAborted();
    await pushCommit(remote, record.branch, commit, deps.sessions.get(repair.sessionId));
    if (record.tasks.length === 0) deps.sessions.change(repair.sessionId, { type: "pushed", commit });
    const news = { time: timestamp(deps.clock), text: say("forges.repaired", { causes }) };
    store.signal(id, { type: "repair-pushed", head: commit, news });
  }
  await answerComments(remote, number, repair);
  if (!commit && repair.failures.length > 0)
    throw new GigaError("check_failed", say("forges.nothingRepaired", { causes, answer }));
  store.signal(id, { type: "repair-answered" });
}

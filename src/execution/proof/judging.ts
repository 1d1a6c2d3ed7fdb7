import type { CheckResult } from "../../contracts/execution.ts";
import { atLevel, gravestFirst } from "../../contracts/finding-words.ts";
import type { Finding } from "../../contracts/findings.ts";
import type { Proof, Review } from "../../contracts/proof.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { revisionsOf } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { CheckDeps, JobContext } from "../context.ts";
import { followBase } from "../finalization/checkpoints.ts";
import { putAsideSetUp } from "../preparation/setting-up.ts";
import type { Progress } from "../runs/progress.ts";
import { heldError } from "./holding.ts";
import { latestJudged, standingRuns } from "./judged.ts";
import { readChange } from "./reading/change.ts";
import { dependenciesAmong } from "./reading/dependencies.ts";
import { unfinishedIn } from "./reading/giving-up.ts";
import { secretsAmong } from "./reading/secrets.ts";
import { strayFilesAmong } from "./reading/stray-files.ts";
import { tryClaims } from "./reviewer/claims.ts";
import { type ReviewerDeps, reviewChange } from "./reviewer/reviewer.ts";
import { tryWavering, waveringChecks } from "./trials/flaky.ts";
import { createTrials } from "./trials/trials.ts";
import { type Bench, type Tried, tryTests } from "./trials/trying-tests.ts";

export type ProofDeps = CheckDeps & ReviewerDeps;

// Finds out what a reader should know about a session's change: first by reading it, then by trials, and last from a
// second agent. The session's own worktree is only read.

const MAX_FINDINGS = 100;

interface Case {
  deps: ProofDeps;
  job: JobContext;
  session: Session;
  start: string;
  bench: Bench;
  /** What was found the last time, in this run or an earlier one. */
  earlier: Partial<Proof> | undefined;
  answer: string;
}

/** A run that went on at its checks has its agent's answer from the run before. */
export function lastAnswer({ sessions }: ProofDeps, { recorder, sessionId, runId }: JobContext): string {
  const turns = standingRuns(sessions, sessions.get(sessionId)).filter(({ kind }) => kind === "turn");
  const isOwn = turns.some(({ id, startsAtChecks }) => id === runId && !startsAtChecks);
  return recorder.text() || (isOwn ? "" : (turns.findLast(({ text }) => text)?.text ?? ""));
}

async function readFindings({ deps, job, start, bench: { trees, files } }: Case): Promise<Finding[]> {
  const known = [...job.recorder.hidden(), ...(await deps.projects.workspaces.localSecrets(job.project))];
  return [
    ...(await secretsAmong(trees, start, files, known)),
    ...strayFilesAmong(files),
    ...(await dependenciesAmong(trees, files)),
  ];
}

function flakyFindings({ deps, job, session, bench, earlier }: Case, { tests, testFiles, touched }: Tried) {
  if (tests === "none" && !touched.some(({ kind }) => kind === "test")) return [];
  const suspects = [
    ...(job.work.wavering ?? []),
    ...waveringChecks(deps.sessions, session.id, bench.whole),
    // A repair has to show that it has helped.
    ...(earlier?.findings ?? []).flatMap(({ kind, command }) => (kind === "flaky" && command) || []),
  ];
  return tryWavering(bench.trials, bench.whole, suspects, testFiles[0]);
}

/** A turn that was cut short goes on under another id, with the same review. */
function reviewKey({ sessions }: ProofDeps, { runId }: JobContext): string {
  let first = sessions.run(runId);
  while (first?.retryOf && first.startsAtChecks) first = sessions.run(first.retryOf);
  return `${first?.id ?? runId} review`;
}

/** Each request of a person's is reviewed once. After a repair, only the reviewer's commands run again. */
async function reviewOf(one: Case, findings: Finding[], isSound: boolean): Promise<Review | undefined> {
  const { deps, job, bench, earlier, start, answer } = one;
  const { reviewer: agent, isRepair } = job.settings;
  const standing = earlier?.review;
  const key = reviewKey(deps, job);
  const wasAsked = standing?.runIds.some((id) => deps.reviews.attemptsOf(`${key} first`).some((run) => run.id === id));
  const stands = standing && (wasAsked || isRepair || (standing.tree === bench.whole && !standing.failure));
  if (!agent || stands || !isSound) return standing;
  return reviewChange(deps, job, bench, { agent, key, start, answer, findings });
}

async function openCase(deps: ProofDeps, job: JobContext, progress: Progress, results: readonly CheckResult[]) {
  const session = await followBase(deps, deps.sessions.get(job.sessionId));
  const start = job.fromHub?.start ?? revisionsOf(session).start;
  const trees = deps.projects.trees(session.project);
  const [base, { tree: whole, leftOut }] = await Promise.all([
    trees.lookUp(`${start}^{tree}`),
    deps.projects.workspaces.inspect(session),
  ]);
  // A pass in the session may rest on an ignored file, which no other worktree has.
  const isPlain = !leftOut.some(({ code }) => code === "ignored_files");
  const trusted = results.filter(({ passed }) => isPlain || !passed);
  const bench: Bench = {
    trees,
    base,
    whole,
    trials: createTrials(deps, job, { session, start, results: trusted, tried: progress.trials }),
    criteria: { testFiles: job.policy.config.test_files, checks: job.settings.checks },
    files: await readChange(trees, { from: base, to: whole }),
  };
  const earlier = progress.proof ?? latestJudged(deps.sessions, session);
  return { deps, job, session, start, bench, earlier, answer: lastAnswer(deps, job) };
}

/** `results` are those of the session's own checks. Where it has given up, nothing is run. */
export async function judge(deps: ProofDeps, job: JobContext, progress: Progress, results: readonly CheckResult[]) {
  job.recorder.event({ type: "run.phase", data: { phase: "findings" } });
  const one: Case = await openCase(deps, job, progress, results);
  const { session, start, bench } = one;
  const { trees, whole, files } = bench;
  if (job.work.kind !== "command" && results.every(({ passed }) => passed)) await putAsideSetUp(deps, session);
  const unfinished = unfinishedIn(one.answer);
  const hasFailed = (check: string): boolean =>
    results.findLast(({ command, tree }) => command === check && tree === whole)?.passed === false;
  const checks = unfinished.length > 0 ? [] : job.settings.checks.filter((check) => !hasFailed(check));

  const { failsEitherWay, ...tried } = await tryTests(bench, checks);
  const findings = [...unfinished, ...(await readFindings(one)), ...tried.findings];
  if (unfinished.length === 0) findings.push(...(await flakyFindings(one, { ...tried, failsEitherWay })));
  if (failsEitherWay) job.recorder.notice("proof_trial", say("findings.failsEitherWay", { command: failsEitherWay }));

  // Failed checks do not stop the review, since the queue may still find that they pass.
  const review = await reviewOf(one, findings, files.length > 0 && atLevel(findings, "hold").length === 0);
  if (review && unfinished.length === 0) {
    const confined = { ...job, settings: { ...job.settings, permissions: "sandbox" as const } };
    const trials = createTrials(deps, confined, { session, start, results: [], tried: progress.trials });
    findings.push(...(await tryClaims(trees, trials, whole, review)));
  }
  const proof: Proof = { ...tried, findings: gravestFirst(findings).slice(0, MAX_FINDINGS), judgedTree: whole, review };
  progress.proof = job.recorder.redact(proof);
  return { proof: progress.proof, failsEitherWay };
}

/** The work of `giga check --prove`. It fails by throwing. */
export async function performProof(deps: ProofDeps, job: JobContext, progress: Progress): Promise<void> {
  const runs = standingRuns(deps.sessions, deps.sessions.get(job.sessionId));
  const { proof, failsEitherWay } = await judge(
    deps,
    job,
    progress,
    runs.flatMap(({ checks }) => checks),
  );
  if (atLevel(proof.findings, "hold").length > 0) throw heldError(proof.findings);
  if (failsEitherWay) throw new GigaError("check_failed", say("findings.failsEitherWay", { command: failsEitherWay }));
}

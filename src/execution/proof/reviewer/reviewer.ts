import { join } from "node:path";
import type { Run, RunRequest } from "../../../contracts/execution.ts";
import type { Finding } from "../../../contracts/findings.ts";
import type { Review } from "../../../contracts/proof.ts";
import { toGigaError } from "../../../core/errors.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { type Message, say } from "../../../core/messages/say.ts";
import { matcherOf } from "../../../core/path-patterns.ts";
import { truncate } from "../../../core/text.ts";
import { NO_MODE, reversed, sessionRef, stepsOf } from "../../../projects/api.ts";
import type { ExecutionDeps, JobContext, ReviewRuns } from "../../context.ts";
import { goesOnAfterLimit } from "../../limits/accounts.ts";
import type { Bench } from "../trials/trying-tests.ts";
import { askAgain, type Dossier, MAX_DIFF_LENGTH, readAnswer, reviewPrompt } from "./review-prompt.ts";

export interface ReviewerDeps extends Pick<ExecutionDeps, "runtime" | "sessions"> {
  reviews: ReviewRuns;
}

// The reviewer is an ordinary run in a session of its own. So it has a log and a cost, and waits out a usage limit.

const GUIDANCE_FILE = "REVIEW.md";
const MAX_CLAIMS = 30;
const isInstruction = matcherOf([GUIDANCE_FILE, "{AGENTS,CLAUDE,GEMINI}*.md", "/.{claude,codex,gemini,opencode}/"]);

const REVIEWERS_SETTINGS: Partial<RunRequest> = {
  mode: "edit",
  permissions: "sandbox",
  checks: [],
  reviewer: null,
  noInput: true,
  // The author's run was admitted already, and its text is redacted.
  untrusted: true,
  literal: true,
  allowSensitive: true,
};

export interface Request {
  agent: string;
  /** Names this review, so that it happens once, whatever cuts the author's run short. */
  key: string;
  start: string;
  answer: string;
  findings: readonly Finding[];
}

async function diffOf({ trees, files }: Bench, from: string, to: string): Promise<Dossier["diff"]> {
  const patches = await trees.patches({ from, to });
  const whole = patches.map(({ patch }) => patch).join("");
  const isWhole = whole.length <= MAX_DIFF_LENGTH && !patches.some(({ truncated }) => truncated);
  const names = files.map(({ file }) => `${file.path} +${file.added} -${file.removed}`).join("\n");
  return { text: isWhole ? whole : truncate(names, MAX_DIFF_LENGTH), isWhole, command: `git diff ${from} ${to}` };
}

async function firstTurn(deps: ReviewerDeps, job: JobContext, bench: Bench, request: Request): Promise<RunRequest> {
  const { trees, whole, files } = bench;
  const { title, rewound } = deps.sessions.get(job.sessionId);
  const change = await trees.commit(whole, [request.start]);
  // The reviewer's agent would obey these, so it gets them as they were. The diff still shows the author's.
  const instructions = files.flatMap(stepsOf).filter(({ path }) => isInstruction(path));
  const base = await trees.commit(await trees.with(whole, instructions.map(reversed)), [change]);
  const turns = deps.sessions.runsOf(job.sessionId).filter(({ id, kind }) => kind === "turn" && !rewound.includes(id));
  const prompt = reviewPrompt({
    ...request,
    requests: [...new Set(turns.filter(({ settings }) => !settings.isRepair).map((turn) => turn.prompt))],
    guidance: readTextIfPresent(join(job.project, GUIDANCE_FILE)),
    diff: await diffOf(bench, request.start, change),
  });
  return { prompt: job.recorder.redact(prompt), cwd: job.project, base, title: truncate(`Review: ${title}`, 200) };
}

async function ask(deps: ReviewerDeps, job: JobContext, { agent, key }: Request, turn: RunRequest): Promise<Run> {
  const { settings, signal } = job;
  const terms: Partial<RunRequest> = {
    ...REVIEWERS_SETTINGS,
    agent,
    env: job.callerEnv,
    turnSeconds: settings.turnSeconds,
    onLimit: goesOnAfterLimit(settings) ? "wait" : "fail",
  };
  const name = `${key} ${turn.sessionId ? "again" : "first"}`;
  return deps.runtime.lendSlot(job.runId, () => deps.reviews.ensure(name, { ...turn, ...terms }, signal));
}

/** Only new files count, so the reviewer cannot make a command fail by breaking the change. */
async function keepFiles({ trees, whole }: Bench, job: JobContext, runs: readonly Run[]): Promise<string | null> {
  const [from, to] = [runs[0]?.checkpoint?.before, runs.findLast(({ checkpoint }) => checkpoint)?.checkpoint?.after];
  const written = from && to ? await trees.steps({ from, to }) : [];
  const added = written.filter(({ previousMode }) => previousMode === NO_MODE);
  if (added.length === 0) return null;
  const ref = sessionRef(job.sessionId, `review/${job.runId}`);
  return trees.save(ref, await trees.with(whole, added), [await trees.commit(whole, [])]);
}

async function hearOut(deps: ReviewerDeps, job: JobContext, bench: Bench, request: Request) {
  let run = await ask(deps, job, request, await firstTurn(deps, job, bench, request));
  let answer = run.error ? undefined : readAnswer(run.text);
  if (typeof answer === "string") {
    run = await ask(deps, job, request, { prompt: askAgain(answer), sessionId: run.sessionId });
    answer = run.error ? undefined : readAnswer(run.text);
  }
  const unread: Message = run.error ?? say("findings.unreadableReview", { runId: run.id });
  return typeof answer === "object" ? { answer, failure: null } : { answer: undefined, failure: unread };
}

/** Has a second agent review the change. A review that fails is a result too. */
export async function reviewChange(
  deps: ReviewerDeps,
  job: JobContext,
  bench: Bench,
  request: Request,
): Promise<Review> {
  const { agent, key } = request;
  const runsSoFar = (): Run[] => ["first", "again"].flatMap((name) => deps.reviews.attemptsOf(`${key} ${name}`));
  job.recorder.notice("review", say("findings.reviewing", { agent }));
  try {
    const { answer, failure } = await hearOut(deps, job, bench, request).catch((error) => {
      job.signal.throwIfAborted();
      if (toGigaError(error).code === "service_unavailable") throw error;
      return { answer: undefined, failure: toGigaError(error).toJSON() };
    });
    const runs = runsSoFar();
    return {
      agent,
      failure,
      runIds: runs.map(({ id }) => id),
      tree: bench.whole,
      done: answer?.done ?? false,
      claims: answer?.findings.slice(0, MAX_CLAIMS) ?? [],
      files: await keepFiles(bench, job, runs),
    };
  } finally {
    const last = runsSoFar().at(-1);
    if (last) await deps.reviews.end(last);
  }
}

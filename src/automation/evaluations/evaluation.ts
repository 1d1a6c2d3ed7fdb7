import * as z from "zod";
import type { Run, RunRequest } from "../../contracts/execution.ts";
import { errorFromBody, GigaError } from "../../core/errors.ts";
import { listed, type Message, say } from "../../core/messages/say.ts";
import { keepEnd, quoteLines } from "../../core/text.ts";
import { withDefaults } from "../../execution/api.ts";
import { readWorkspaceEntry } from "../../projects/api.ts";
import { keepScores } from "../agents/routing.ts";
import { consult, patchText } from "../arena/judge.ts";
import { eachLimited, type Flow, type Script } from "../flow.ts";
import { AgentSettings, Contestant } from "../models.ts";
import { type EvalCase, EvalFile } from "./definition.ts";
import { MATCH_LIMIT_MS, matchWithin } from "./matching.ts";
import { Baseline, type Evaluation, evaluationOf, Trial } from "./summary.ts";
import { clearTrial } from "./trial-repositories.ts";

export const EvalSpec = z.object({
  file: EvalFile,
  contestants: z.array(Contestant),
  judges: z.record(z.string(), AgentSettings),
  base: z.string(),
  baseline: Baseline,
});
export type EvalSpec = z.infer<typeof EvalSpec>;

type Grader = EvalCase["graders"][number];

/** Gives the reason for a failure, or nothing. */
async function grade(
  flow: Flow,
  spec: EvalSpec,
  key: string,
  run: Run,
  { file, contains, matches, judge, criteria }: Grader,
): Promise<Message | undefined> {
  if (judge) {
    const work = `Its answer:\n${quoteLines(run.text)}\n\nIts change:\n${quoteLines(await patchText(flow.deps, run))}`;
    const prompt = `An agent was given this task:\n${quoteLines(run.prompt)}\n\n${work}\n\nJudge it by these criteria:\n${criteria}\n\nEnd with the line "VERDICT: PASS" or "VERDICT: FAIL".`;
    const contestant = { name: judge, settings: spec.judges[judge] ?? {} };
    const { text, error } = await consult(flow, key, contestant, prompt, [run]);
    return /VERDICT: PASS\W*$/.test(text)
      ? undefined
      : say("evals.judgeFailed", { opinion: error ?? keepEnd(text, 500) });
  }
  const entry =
    file === undefined
      ? undefined
      : await readWorkspaceEntry(flow.deps.sessions.get(run.sessionId).workspace, file).catch(() => null);
  if (entry === null) return say("evals.noFile", { file });
  const subject = { isFile: Boolean(entry), file };
  const text = entry ? (entry.kind === "file" && entry.text) || "" : run.text;
  if (contains !== undefined && !text.includes(contains)) {
    return say("evals.lacksText", { ...subject, text: JSON.stringify(contains) });
  }
  if (matches === undefined) return undefined;
  const matched = await matchWithin(matches, text, MATCH_LIMIT_MS);
  if (matched === undefined) {
    return say("evals.patternTooSlow", { pattern: matches, seconds: MATCH_LIMIT_MS / 1000 });
  }
  return matched ? undefined : say("evals.noMatch", { ...subject, pattern: matches });
}

/** A fresh repository with the commit's parent as its only commit, so that neither the tests nor the answer can be found. */
async function freshPlace(
  flow: Flow,
  { file }: EvalSpec,
  key: string,
  { id, commit }: EvalCase,
): Promise<Partial<RunRequest>> {
  // Trials that shared one could read each other's checkpoints, which hold answers and tests.
  const cwd = await flow.remember(`${key}/repository`, z.string(), () =>
    flow.deps.projects.history.isolate(flow.record.project, `${commit}^`),
  );
  const place = { cwd, untrusted: true, title: `${flow.record.name}: ${id}` };
  if (!file.setup) return place;
  const { sessionId, error } = await flow.command(`${key}/setup`, {
    ...place,
    label: say("evals.setupLabel"),
    checks: [file.setup],
    permissions: file.permissions,
    noInput: true,
  });
  if (error) throw errorFromBody(error);
  return { sessionId, untrusted: true, afresh: true };
}

async function runTrial(flow: Flow, spec: EvalSpec, key: string, testCase: EvalCase, { settings }: Contestant) {
  const { deps, record } = flow;
  const { prompt, commit, tests, graders, id, base = spec.base } = testCase;
  const commands = graders.flatMap(({ command }) => command ?? []);
  const place = commit
    ? await freshPlace(flow, spec, key, testCase)
    : { cwd: record.project, base, title: `${record.name}: ${id}` };
  // Nobody watches a thousand runs, and a grader's output must not reach the agent.
  const fixed = {
    prompt,
    checks: commit ? [] : commands,
    fixAttempts: 0,
    reviewer: null,
    noInput: true,
    permissions: spec.file.permissions,
    timeoutSeconds: spec.file.timeout,
  };
  const run = await flow.turn(key, withDefaults({ ...fixed, ...place }, settings));
  let failure: Message | null | undefined = run.error;
  if (!failure && commit) {
    await flow.once(`${key}/tests`, () =>
      deps.projects.history.placeFiles(record.project, commit, tests, run.workspace),
    );
    const grading = {
      sessionId: run.sessionId,
      label: say("evals.gradingLabel"),
      checks: commands,
      noInput: true,
      untrusted: true,
    };
    failure = (await flow.command(`${key}/grade`, grading)).error;
  }
  for (const [index, grader] of graders.entries()) {
    if (!grader.command) failure ??= await grade(flow, spec, `${key}/judge/${index}`, run, grader);
  }
  const { usage, startedAt, finishedAt } = run;
  const durationMs = Date.parse(finishedAt ?? "") - Date.parse(startedAt ?? "") || 0;
  return {
    runId: run.id,
    sessionId: run.sessionId,
    failure: failure?.message ?? null,
    failureMessage: failure ?? undefined,
    durationMs,
    tokens: usage.inputTokens + usage.outputTokens,
    costUsd: usage.costUsd,
  };
}

async function runEvaluation(flow: Flow): Promise<void> {
  const spec = flow.journal.spec(EvalSpec);
  const { deps, record } = flow;
  const { cases, repetitions, concurrency } = spec.file;
  const planned = cases.flatMap((testCase) =>
    spec.contestants.flatMap((contestant) =>
      Array.from({ length: repetitions }, (_, repetition) => ({ testCase, contestant, repetition })),
    ),
  );

  await eachLimited([...planned.entries()], concurrency, async ([index, { testCase, contestant, repetition }]) => {
    const key = `trial/${String(index).padStart(6, "0")}`;
    let trial = flow.journal.read(`show/${key}`, Trial);
    if (!trial) {
      const result = await runTrial(flow, spec, key, testCase, contestant);
      trial = { case: testCase.id, agent: contestant.name, repetition: repetition + 1, ...result };
      flow.show(key, trial, true);
    }
    const { sessionId } = trial;
    await clearTrial(deps, sessionId).catch((error) => deps.logger.error(`Could not put ${sessionId} away`, error));
  });

  const { trials, regressionMessages } = evaluationOf(deps, record);
  keepScores(
    deps,
    record,
    trials.map(({ agent, failure }) => ({ agent, passed: failure === null })),
  );
  if (regressionMessages.length > 0) {
    throw new GigaError(
      "check_failed",
      say("evals.regressed", { regressions: listed(regressionMessages), id: record.id }),
    );
  }
}

export const EVALUATION: Script<Evaluation> = { run: runEvaluation, view: evaluationOf };

import * as z from "zod";
import { MAX_TITLE_LENGTH, Run, RunRequest } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { truncate } from "../../core/text.ts";
import { withDefaults } from "../../execution/api.ts";
import { keepScores } from "../agents/routing.ts";
import { allEnded, type Flow, latestRuns, type Script } from "../flow.ts";
import { type Journal, openJournal } from "../journal.ts";
import { type Automation, type AutomationDeps, Contestant, isTestFile } from "../models.ts";
import { Judgement, judgeBlind } from "./judge.ts";

export const ArenaRequest = z.strictObject({
  ...RunRequest.pick({
    prompt: true,
    checks: true,
    permissions: true,
    onLimit: true,
    fixAttempts: true,
    timeoutSeconds: true,
    noInput: true,
    base: true,
  }).shape,
  agents: z.array(z.string()).min(1, "must name at least one").max(26),
  judge: z.string().optional().describe("An agent that orders the passing candidates without seeing their names"),
});

export const ArenaSpec = z.object({
  request: ArenaRequest.omit({ agents: true, judge: true }),
  contestants: z.array(Contestant.extend({ sessionId: z.string().optional().describe("It goes on in this session") })),
  judge: Contestant.optional(),
});
export type ArenaSpec = z.infer<typeof ArenaSpec>;

export const Candidate = Run.extend({
  passed: z.boolean(),
  editedTests: z.array(z.string()),
  changedLines: z.int(),
});
export type Candidate = z.infer<typeof Candidate>;

export const Arena = z.object({
  candidates: z.array(Candidate).describe("In rank order, once it has ended"),
  winner: z.string().nullable().describe("A run's id. Null when none passed"),
  overruled: z.boolean(),
  judgement: Judgement.nullable().describe("A model's opinion, not a measurement"),
});
export type Arena = z.infer<typeof Arena>;

function candidateOf({ sessions }: AutomationDeps, run: Run): Candidate {
  // A follow-up is judged on all that its session has changed.
  const turns = sessions.runsOf(run.sessionId).filter(({ firstSeq }) => firstSeq <= run.firstSeq);
  const files = turns.flatMap(({ changedFiles }) => changedFiles);
  const tests = files.filter(({ path, oldPath = path, status }) => status !== "added" && isTestFile(oldPath));
  return {
    ...run,
    passed: run.status === "succeeded",
    editedTests: [...new Set(tests.map(({ path }) => path))],
    changedLines: files.reduce((sum, { added, removed }) => sum + added + removed, 0),
  };
}

function candidatesOf(deps: AutomationDeps, journal: Journal): Candidate[] {
  const inOrder = [...latestRuns(journal, "candidate/")].sort(([a], [b]) => Number(a) - Number(b));
  const kept = inOrder.filter(([, runId]) => deps.sessions.run(runId));
  return kept.map(([, runId]) => candidateOf(deps, deps.execution.runs.get(runId)));
}

/** Best first. The first criterion on which two candidates differ decides, and the lower figure wins. */
function rank(candidates: Candidate[], judgement: Judgement | null): Candidate[] {
  const criteria: ((candidate: Candidate) => number)[] = [
    ({ passed }) => Number(!passed),
    ({ checks }) => -checks.filter(({ passed }) => passed).length,
    ({ id }) => judgement?.order.indexOf(id) ?? 0,
    // Doing nothing is the smallest diff, and no achievement.
    ({ changedLines, changedFiles }) =>
      changedLines + changedFiles.length === 0 ? Number.MAX_SAFE_INTEGER : changedLines,
    ({ usage }) => usage.costUsd ?? Number.MAX_SAFE_INTEGER,
  ];
  return candidates.toSorted((a, b) => criteria.map((criterion) => criterion(a) - criterion(b)).find(Boolean) ?? 0);
}

export function arenaOf(deps: AutomationDeps, record: Automation): Arena {
  const journal = openJournal(deps.runtime.records, record);
  const judgement = journal.read("show/judgement", Judgement) ?? null;
  const picked = journal.read("picked", z.string());
  const unranked = candidatesOf(deps, journal);
  const candidates = record.finishedAt ? rank(unranked, judgement) : unranked;
  const best = record.finishedAt && candidates[0]?.passed ? candidates[0].id : null;
  return { candidates, winner: picked ?? best, overruled: picked !== undefined, judgement };
}

async function runArena(flow: Flow): Promise<void> {
  const { request: asked, contestants, judge } = flow.journal.spec(ArenaSpec);
  const { base, ...request } = asked;
  const runs = await allEnded(
    contestants.map(async ({ name, settings, sessionId }, index) => {
      const place = sessionId
        ? { sessionId }
        : { cwd: flow.record.project, base, title: truncate(`${name}: ${flow.record.name}`, MAX_TITLE_LENGTH) };
      const run = await flow.turn(`candidate/${index}`, withDefaults({ ...request, ...place }, settings));
      flow.show(`candidate/${index}`, run.id, true);
      return run;
    }),
  );
  const passing = runs.filter(({ status }) => status === "succeeded");
  if (judge && passing.length > 1) await judgeBlind(flow, judge, request.prompt, passing);
  // Without a check, passing shows only that the agent did not crash.
  const scores = runs.flatMap(({ settings, status }, index) =>
    settings.checks.length > 0 ? { agent: contestants[index]?.name ?? "", passed: status === "succeeded" } : [],
  );
  keepScores(flow.deps, flow.record, scores);
  if (passing.length > 0) return;
  throw new GigaError("check_failed", {
    message: "No candidate passed, so there is no winner.",
    remedy: "`giga arena follow-up` sends them all another prompt, and `giga arena pick` chooses one anyway.",
  });
}

export const ARENA: Script<Arena> = { run: runArena, view: arenaOf };

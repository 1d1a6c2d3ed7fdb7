import * as z from "zod";
import { type ChangedFile, MAX_TITLE_LENGTH, Run, RunRequest } from "../../contracts/execution.ts";
import { atLevel } from "../../contracts/finding-words.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { complaint } from "../../core/problems.ts";
import { truncate } from "../../core/text.ts";
import { withDefaults } from "../../execution/api.ts";
import { filesOf } from "../../projects/api.ts";
import { keepScores } from "../agents/routing.ts";
import { allEnded, type Flow, latestRuns, type Script } from "../flow.ts";
import { type Journal, openJournal } from "../journal.ts";
import { type Automation, type AutomationDeps, Contestant } from "../models.ts";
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
  agents: z.array(z.string()).min(1, complaint("complaint.atLeastOne")).max(26),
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

const Size = Candidate.pick({ changedLines: true });

const linesIn = (files: readonly ChangedFile[]): number =>
  files.reduce((sum, file) => sum + file.added + file.removed, 0);

/** Measures one diff over all the session's turns, so that what a follow-up took back does not count. */
async function sizeOf({ sessions, projects }: AutomationDeps, run: Run): Promise<z.infer<typeof Size>> {
  const checkpoints = sessions.runsOf(run.sessionId).flatMap(({ checkpoint }) => checkpoint ?? []);
  const [from, to] = [checkpoints[0]?.before, checkpoints.at(-1)?.after];
  const files = from && to ? filesOf(await projects.trees(run.project).changes({ from, to })) : [];
  return { changedLines: linesIn(files) };
}

function candidatesOf(deps: AutomationDeps, journal: Journal): Candidate[] {
  const inOrder = [...latestRuns(journal, "candidate/")].sort(([a], [b]) => Number(a) - Number(b));
  const kept = inOrder.filter(([, runId]) => deps.sessions.run(runId));
  return kept.map(([index, runId]) => {
    const run = deps.execution.runs.get(runId);
    const unmeasured = { changedLines: linesIn(run.changedFiles) };
    const size = journal.read(`show/size/${index}`, Size) ?? unmeasured;
    const editedTests = (run.touched ?? []).flatMap(({ kind, path }) => (kind === "test" ? path : []));
    return { ...run, passed: run.status === "succeeded", editedTests, ...size };
  });
}

/** Best first. The first criterion on which two candidates differ decides, and the lower figure wins. */
function rank(candidates: Candidate[], judgement: Judgement | null): Candidate[] {
  const criteria: ((candidate: Candidate) => number)[] = [
    ({ passed }) => Number(!passed),
    ({ checks }) => -checks.filter(({ passed }) => passed).length,
    ({ findings = [] }) => Number(atLevel(findings, "look").length > 0),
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
      const run = await flow.turn(
        `candidate/${index}`,
        withDefaults({ ...request, ...place, prove: true, reviewer: null }, settings),
      );
      await flow.once(`size/${index}`, async () => flow.show(`size/${index}`, await sizeOf(flow.deps, run)));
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
  throw new GigaError("check_failed", say("automation.noWinner"));
}

export const ARENA: Script<Arena> = { run: runArena, view: arenaOf };

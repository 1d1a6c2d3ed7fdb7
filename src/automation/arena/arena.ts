import * as z from "zod";
import { MAX_TITLE_LENGTH, Run, RunRequest } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { quoteLines, truncate } from "../../core/text.ts";
import { withDefaults } from "../../execution/api.ts";
import { revisionsOf } from "../../projects/api.ts";
import { keepScores } from "../agents/routing.ts";
import { allEnded, type Flow } from "../flow.ts";
import { type Automation, type AutomationDeps, type Contestant, isTestFile } from "../models.ts";

const MAX_JUDGED_LENGTH = 40_000;

export const ArenaRequest = z.strictObject({
  ...RunRequest.pick({
    prompt: true,
    checks: true,
    permissions: true,
    fixAttempts: true,
    timeoutSeconds: true,
    noInput: true,
    base: true,
  }).shape,
  agents: z.array(z.string()).min(1).max(26),
  judge: z.string().optional().describe("An agent that orders the passing candidates without seeing their names"),
});

export interface ArenaSpec {
  request: Omit<z.infer<typeof ArenaRequest>, "agents" | "judge">;
  /** One with a session goes on in it. */
  contestants: (Contestant & { sessionId?: string })[];
  judge?: Contestant | undefined;
}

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
  judgement: z
    .object({ agent: z.string(), text: z.string(), order: z.array(z.string()) })
    .nullable()
    .describe("A model's opinion, not a measurement"),
});
export type Arena = z.infer<typeof Arena>;

function candidatesOf({ runtime, sessions, execution }: AutomationDeps, id: string): Candidate[] {
  const entries = [...runtime.records.journal(id, "latest/candidate/")].sort(([a], [b]) => Number(a) - Number(b));
  return entries.flatMap(([, runId]) => {
    if (!sessions.run(String(runId))) return [];
    const run = execution.runs.get(String(runId));
    // A follow-up is judged on all that its session has changed.
    const files = sessions
      .runsOf(run.sessionId)
      .flatMap((turn) => (turn.firstSeq <= run.firstSeq ? turn.changedFiles : []));
    const editedTests = [
      ...new Set(
        files
          .filter(({ path, oldPath = path, status }) => status !== "added" && isTestFile(oldPath))
          .map(({ path }) => path),
      ),
    ];
    return {
      ...run,
      passed: run.status === "succeeded",
      editedTests,
      changedLines: files.reduce((sum, { added, removed }) => sum + added + removed, 0),
    };
  });
}

export function arenaOf(deps: AutomationDeps, { id, finishedAt }: Automation): Arena {
  const { records } = deps.runtime;
  const judgement = (records.recall(id, "show/judgement") ?? null) as Arena["judgement"];
  const picked = records.recall(id, "picked") as string | undefined;
  const candidates = candidatesOf(deps, id);
  const criteria: ((candidate: Candidate) => number)[] = [
    ({ passed }) => Number(!passed),
    ({ checks }) => -checks.filter(({ passed }) => passed).length,
    ({ id: runId }) => judgement?.order.indexOf(runId) ?? 0,
    // Doing nothing is the smallest diff, and no achievement.
    ({ changedLines, changedFiles }) =>
      changedLines + changedFiles.length === 0 ? Number.MAX_SAFE_INTEGER : changedLines,
    ({ usage }) => usage.costUsd ?? Number.MAX_SAFE_INTEGER,
  ];
  if (finishedAt)
    candidates.sort((a, b) => criteria.map((criterion) => criterion(a) - criterion(b)).find(Boolean) ?? 0);
  return {
    candidates,
    winner: picked ?? (finishedAt && candidates[0]?.passed ? candidates[0].id : null),
    overruled: picked !== undefined,
    judgement,
  };
}

export async function patchText({ projects, sessions }: AutomationDeps, run: Run): Promise<string> {
  const { start, checkpoint } = revisionsOf(sessions.get(run.sessionId));
  return truncate(
    (await projects.patches(run.project, { from: start, to: checkpoint })).map(({ patch }) => patch).join(""),
    MAX_JUDGED_LENGTH,
  );
}

/** Has an agent give an opinion in a read-only session of its own, which is then put away. */
export async function consult(flow: Flow, key: string, judge: Contestant, prompt: string): Promise<Run> {
  const request = {
    ...judge.settings,
    prompt,
    cwd: flow.record.project,
    title: `Judging ${flow.record.name}`,
    mode: "read" as const,
    noInput: true,
    allowSensitive: true,
    literal: true,
  };
  const run = await flow.run(key, request);
  await flow.once(`${key}/away`, () => putAway(flow.deps, run.sessionId));
  return run;
}

/** Archives a session and removes its worktree. Its change stays in a ref, for diff and apply. */
export function putAway({ execution, projects, sessions }: AutomationDeps, sessionId: string): Promise<void> {
  return execution.sessions.whileIdle(sessionId, async (session) => {
    await execution.sessions.releaseAgent(sessionId);
    await projects.workspaces.remove(session, {
      onSaved: () => sessions.update(sessionId, { archived: true, workspace: { state: "planned" } }),
    });
  });
}

async function judgeBlind(flow: Flow, judge: Contestant, task: string, passing: Run[]): Promise<void> {
  // Ids are random, so their order tells the judge nothing about who is who.
  const lettered = passing
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .map((run, index) => ({ run, letter: String.fromCharCode(65 + index) }));
  const changes = await Promise.all(
    lettered.map(async ({ run, letter }) => `Change ${letter}:\n${quoteLines(await patchText(flow.deps, run))}`),
  );
  const prompt = `Each change below passed its checks on this task:\n${quoteLines(task)}\n\n${changes.join("\n\n")}\n\nCompare them for correctness and clarity. End with one line that orders them, best first, such as "RANKING: B, A".`;
  const { text, error } = await consult(flow, "judge", judge, prompt);
  const letters: string[] = [...text.matchAll(/RANKING:(.*)/g)].at(-1)?.[1]?.match(/\b[A-Z]\b/g) ?? [];
  const order = [...new Set(letters)].flatMap((letter) => lettered.find((one) => one.letter === letter)?.run.id ?? []);
  const isWhole = order.length === passing.length;
  const key = lettered.map(({ run, letter }) => `${letter} was ${run.agent}`).join(", ");
  flow.show("judgement", {
    agent: judge.name,
    order: isWhole ? order : [],
    text: `${error?.message ?? text}\n\n(${key}.${isWhole ? "" : " It gave no whole ranking, so this did not count."})`,
  });
}

export async function runArena(
  flow: Flow,
  { request: { base, ...request }, contestants, judge }: ArenaSpec,
): Promise<void> {
  const runs = await allEnded(
    contestants.map(async ({ name, settings, sessionId }, index) => {
      const place = sessionId
        ? { sessionId }
        : { cwd: flow.record.project, base, title: truncate(`${name}: ${flow.record.name}`, MAX_TITLE_LENGTH) };
      const run = await flow.run(`candidate/${index}`, withDefaults({ ...request, ...place }, settings));
      flow.show(`candidate/${index}`, run.id, true);
      return run;
    }),
  );
  const passing = runs.filter(({ status }) => status === "succeeded");
  if (judge && passing.length > 1) await judgeBlind(flow, judge, request.prompt, passing);
  // Without a check, passing shows only that the agent did not crash.
  keepScores(
    flow.deps,
    flow.record,
    runs.flatMap(({ settings, status }, index) =>
      settings.checks.length > 0 ? { agent: contestants[index]?.name ?? "", passed: status === "succeeded" } : [],
    ),
  );
  if (passing.length === 0)
    throw new GigaError("check_failed", {
      message: "No candidate passed, so there is no winner.",
      remedy: "Follow up with all of them, or pick one yourself.",
    });
}

import type { Run } from "../../../contracts/execution.ts";
import { timeLimitsOf } from "../../../contracts/limits.ts";
import type { BranchRehearsal, RehearsalRequest, RehearsedStep } from "../../../contracts/rehearsal.ts";
import { type ErrorBody, type ErrorCode, GigaError } from "../../../core/errors.ts";
import { type Advice, say } from "../../../core/messages/say.ts";
import { keepEnd } from "../../../core/text.ts";
import { withBrokenSource } from "../../../execution/api.ts";
import { PROJECT_CONFIG_FILE } from "../../../projects/api.ts";
import { askHooks } from "../arriving/commits.ts";
import type { LandingDeps } from "../models.ts";
import { createVerdicts } from "./verdicts.ts";
import { type Conditions, checkOut, runCommand } from "./worktree.ts";

// A rehearsal takes place in the queue's own worktree, by the queue's own steps. So it meets what a landing would, and
// the first landing finds that worktree set up and the branch already checked.

const OUTPUT_LENGTH = 1000;

interface Stage {
  deps: LandingDeps;
  request: RehearsalRequest;
  checks: string[];
  conditions: Conditions;
  /** Every run so far. */
  runs(): Run[];
}

type Outcome = Pick<BranchRehearsal, "steps" | "problems">;

const NOTHING: Outcome = { steps: [], problems: [] };

const problem = (code: ErrorCode, advice: Advice): ErrorBody[] => [new GigaError(code, advice).toJSON()];

function stepOf(kind: "setup" | "hooks", command: string | null, run: Run): RehearsedStep {
  const durationMs = Date.parse(run.finishedAt ?? "") - Date.parse(run.startedAt ?? run.createdAt);
  return { kind, command, passed: run.error === null, durationMs, output: "", runId: run.id };
}

async function setUp({ deps, request, conditions, runs }: Stage): Promise<Outcome> {
  await checkOut(deps, { ...conditions, noInput: request.isDryRun }, request.commit, { anew: request.isDryRun });
  const [run] = runs();
  if (!run) return NOTHING;
  const { setup = null } = deps.projects.trust.policyOf(request.project).config;
  // Its error has the end of its output already.
  return { steps: [stepOf("setup", setup, run)], problems: run.error ? [run.error] : [] };
}

async function check({ deps, request, checks, conditions, runs }: Stage, tree: string): Promise<Outcome> {
  if (checks.length === 0)
    return {
      steps: [],
      problems: request.isDryRun && !request.checks ? problem("check_failed", say("rehearsal.noChecks")) : [],
    };
  const subject = { tree, checks, permissions: request.permissions };
  await createVerdicts(deps, conditions).check(subject, conditions, { parent: request.commit, changes: 0 });
  const run = runs().at(-1);
  if (!run) return NOTHING;
  const steps = deps.execution.commands.outputOf(run).map(({ command, passed, durationMs, output }): RehearsedStep => {
    const shown = passed ? "" : keepEnd(output, OUTPUT_LENGTH);
    return { kind: "check", command, passed, durationMs, output: shown, runId: run.id };
  });
  const { id: runId, error: cause } = run;
  return { steps, problems: cause ? problem("branch_failing", say("rehearsal.checksFail", { runId, cause })) : [] };
}

/** The branch's last commit is made again, since its files should be what the hooks want. */
async function commitAgain(
  { deps, request: { project, commit }, conditions, runs }: Stage,
  tree: string,
): Promise<Outcome> {
  const { projects } = deps;
  const parent = (await projects.trees(project).lookUp(`${commit}^`)) || commit;
  const message = await projects.targets.history(project).messageOf(commit);
  const verdict = await askHooks(deps, conditions, { parent, tree, message });
  const run = runs().at(-1);
  if (!run) return NOTHING;
  const step = stepOf("hooks", null, run);
  // A message that they refuse, such as a merge's or a release's, says nothing of what a task's commit will meet.
  if (verdict.is !== "refused" || verdict.about === "message") return { steps: [step], problems: [] };
  return {
    steps: [{ ...step, passed: false, output: keepEnd(verdict.output.message, OUTPUT_LENGTH) }],
    problems: problem("git_failed", say("rehearsal.hooksRefuse", { runId: run.id })),
  };
}

async function noticesBrokenSource({ deps, request, checks, conditions }: Stage, tree: string) {
  const trees = deps.projects.trees(request.project);
  const testFiles = deps.projects.trust.policyOf(request.project).config.test_files;
  const broken = await withBrokenSource(trees, tree, await trees.files(tree), { testFiles, checks });
  if (!broken || (await checkOut(deps, conditions, await trees.commit(broken, [request.commit])))) return null;
  const { error } = await runCommand(deps, conditions, {
    label: say("rehearsal.brokenSourceLabel"),
    checks,
  });
  return error !== null;
}

function hostsOf({ deps }: Stage, runs: readonly Run[]): BranchRehearsal["hosts"] {
  const asked = runs.flatMap((run) => deps.runtime.audit.hostsOf({ sessionId: run.sessionId, runId: run.id }));
  return [...new Map(asked.map((one) => [one.host, one])).values()];
}

export async function rehearse(
  deps: LandingDeps,
  request: RehearsalRequest,
  signal: AbortSignal,
): Promise<BranchRehearsal> {
  const { projects, execution } = deps;
  const { project, onto, commit, permissions, timeoutSeconds, setupSeconds, env } = request;
  const { config } = projects.trust.policyOf(project);
  const checks = request.checks ?? config.checks;
  const runIds: string[] = [];
  const onStart = (run: Run): void => void runIds.push(run.id);
  // Only set-up may ask a person, since nothing can go on without it anyway.
  const conditions = { project, onto, permissions, timeoutSeconds, setupSeconds, env, signal, onStart, noInput: true };
  const stage: Stage = { deps, request, checks, conditions, runs: () => runIds.map(execution.runs.get) };
  const tree = await projects.trees(project).lookUp(`${commit}^{tree}`);
  const { hasHooks } = await projects.targets.commitHabits(project);

  const setup = config.setup ? await setUp(stage) : NOTHING;
  const isSetUp = setup.problems.length === 0;
  const checked = isSetUp ? await check(stage, tree) : NOTHING;
  const hooks = isSetUp && hasHooks ? await commitAgain(stage, tree) : NOTHING;
  const hosts = hostsOf(stage, stage.runs());
  const isGreen = checked.steps.length > 0 && checked.problems.length === 0;
  const checksMs = isGreen ? checked.steps.reduce((total, { durationMs }) => total + durationMs, 0) : null;
  // Checks can hang on broken source, and the queue waits meanwhile.
  const { checkSeconds } = timeLimitsOf(deps.userConfig(), config, { checksMs });
  const timed = { ...conditions, timeoutSeconds: Math.min(timeoutSeconds, checkSeconds) };
  const notices = isGreen ? await noticesBrokenSource({ ...stage, conditions: timed }, tree) : null;

  const blindness =
    notices === false ? problem("check_failed", say("rehearsal.blindChecks", { file: PROJECT_CONFIG_FILE })) : [];

  const outcomes = [setup, checked, hooks];
  return {
    steps: outcomes.flatMap(({ steps }) => steps),
    checksMs,
    hosts,
    noticesBrokenSource: notices,
    problems: [...outcomes.flatMap(({ problems }) => problems), ...blindness],
  };
}

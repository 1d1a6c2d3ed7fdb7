import { isDeepStrictEqual } from "node:util";
import { TaskSettings } from "../../../contracts/tasks.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { refuseSensitive, requireTrust } from "../../../execution/api.ts";
import { withoutRepositoryVariables } from "../../../projects/api.ts";
import type { AutomationPlan } from "../../flow.ts";
import { openJournal } from "../../journal.ts";
import type { Automation } from "../../models.ts";
import { type BacklogContext, tipOf } from "../context.ts";
import { isAtWork, type TaskRecord } from "../lifecycle.ts";
import { BacklogSpec, STAGING_BRANCH, type StartOptions } from "../models.ts";
import { settingsFor } from "../settings.ts";
import { survey } from "../staging/survey.ts";
import { refuseSecret } from "../writing/adding.ts";

const MAX_PREVIEWS = 20;
const GIT_REFUSES = 128;

const isUnderWay = (task: TaskRecord): boolean =>
  isAtWork(task) || (task.state.is !== "accepted" && task.versions.length > 0);

async function checkedOutBranch({ deps, store }: BacklogContext): Promise<string> {
  const branch = await deps.projects.trees(store.project).checkedOutBranch();
  if (branch && branch !== STAGING_BRANCH) return branch;
  throw new GigaError(
    "invalid_input",
    say("tasks.noBranchToBuildOn", { project: store.project, isDetached: !branch, branch }),
  );
}

/** The staging branch and the one that it follows. They stay as they are while tasks are on their way. */
export async function branchesFor(
  context: BacklogContext,
  asked: BacklogSpec,
): Promise<{ onto: string; base: string }> {
  const { store } = context;
  const last = store.backlog();
  const underWay = store.all().filter(isUnderWay);
  const isBound = underWay.length > 0 && (await tipOf(context, last.base)) !== "";
  if (last.base && (isBound || asked.only)) {
    if ((asked.onto ?? last.onto) === last.onto && (asked.base ?? last.base) === last.base) {
      return { onto: last.onto, base: last.base };
    }
    throw new GigaError(
      "conflict",
      say("tasks.branchesInUse", { count: underWay.length, base: last.base, onto: last.onto }),
    );
  }
  const onto = asked.onto ?? STAGING_BRANCH;
  // A staging branch is rebuilt, which must never happen to a branch of the user's. Work goes straight onto those.
  const isOurs = onto.startsWith("giga/") || (onto === last.onto && onto !== last.base);
  if (!isOurs && (await tipOf(context, onto))) return { onto, base: onto };
  return { onto, base: asked.base ?? (await checkedOutBranch(context)) };
}

/** The different settings that the tasks of this start will run with. */
export function kindsOfOpenTasks({ store }: BacklogContext, spec: BacklogSpec): TaskSettings[] {
  const open = store
    .all()
    .filter(({ id, state }) => (spec.only ?? id) === id && ["todo", "blocked"].includes(state.is));
  const kinds = new Set(open.map((task) => JSON.stringify(settingsFor(task.settings, spec.settings))));
  return [...kinds].slice(0, MAX_PREVIEWS).map((kind) => TaskSettings.parse(JSON.parse(kind)));
}

/** Each task lands as a commit in the user's name. Git can know its committer and not its author. */
async function requireIdentity({ deps, store }: BacklogContext, env: Environment): Promise<void> {
  const command = ["sh", "-c", "git var GIT_AUTHOR_IDENT && git var GIT_COMMITTER_IDENT"];
  const { exitCode } = await deps.execution.processes.runProgram(command, {
    cwd: store.project,
    env: withoutRepositoryVariables(env),
    signal: new AbortController().signal,
  });
  if (exitCode === GIT_REFUSES) throw new GigaError("invalid_config", say("tasks.noIdentity"));
}

/** Refuses now what would stop every task later, when nobody is there. Gives the agents that `--max-cost` may miss. */
async function requireRunnable(context: BacklogContext, spec: BacklogSpec, env: Environment): Promise<string[]> {
  const { deps, store } = context;
  requireTrust(store.project, deps.projects.trust.policyOf(store.project));
  refuseSecret(say("tasks.anOption"), spec, env);
  await requireIdentity(context, env);
  const unpriced = new Set<string>();
  for (const kind of kindsOfOpenTasks(context, spec)) {
    const request = { ...kind, prompt: "ready?", cwd: store.project, env };
    const { findings, settings } = await deps.execution.runs.preview(request);
    if (!kind.allowSensitive) refuseSensitive(findings);
    const agent = spec.maxCostUsd && (await deps.execution.runs.unpriced(settings, env));
    if (agent) unpriced.add(agent);
  }
  return [...unpriced];
}

const agrees = (asked: object, known: Record<string, unknown>): boolean =>
  Object.entries(asked).every(([name, value]) => value === undefined || isDeepStrictEqual(value, known[name]));

/** Whether an earlier start already does all that is asked, as when the same command is typed again. */
export function asksNoMore({ deps }: BacklogContext, { settings = {}, ...limits }: StartOptions, start: Automation) {
  const spec = openJournal(deps.runtime.records, start).spec(BacklogSpec);
  return !spec.only && agrees(limits, spec) && agrees(settings, spec.settings ?? {});
}

/** The options of a start whose `--until` has passed, without that. Going on with it would start nothing. */
export function withoutPastDeadline({ deps }: BacklogContext, start: Automation): StartOptions | undefined {
  const { until, only, unpriced, ...rest } = openJournal(deps.runtime.records, start).spec(BacklogSpec);
  return until && Date.parse(until) <= deps.clock.now() ? rest : undefined;
}

/** Checks a start of the backlog, and settles its branches. Nothing is stored or created yet. */
export async function planStart(
  context: BacklogContext,
  asked: BacklogSpec,
  env: Environment,
): Promise<AutomationPlan> {
  const { deps, store } = context;
  const { project } = store;
  await survey(context);
  const { onto, base } = await branchesFor(context, asked);
  if (!(await tipOf(context, base))) {
    throw new GigaError("not_found", say("tasks.unknownBase", { project, base }));
  }
  await deps.projects.targets.requireUsable(project, onto);
  const spec = { ...asked, onto, base };
  const unpriced = await requireRunnable(context, spec, env);
  return { kind: "backlog", name: "Backlog", project, total: 0, spec: { ...spec, unpriced } };
}

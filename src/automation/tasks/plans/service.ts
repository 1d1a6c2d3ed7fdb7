import type { PlannedTask, PlanRequest, TaskPlan } from "../../../contracts/task-plans.ts";
import type { Environment } from "../../../core/environment.ts";
import { errorFromBody, GigaError, refusal, toGigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { toYaml } from "../../../core/yaml.ts";
import { CANCELED } from "../../../runtime/api.ts";
import type { Asker, BacklogContext } from "../context.ts";
import type { Plan } from "../models.ts";
import { detailOf } from "../reporting/views.ts";
import { refuseSecret } from "../writing/adding.ts";
import { taskFileOf } from "../writing/task-file.ts";
import { tryChecks } from "./base-checks.ts";
import { converse } from "./conversation.ts";
import { proposalsOf, replaceProposals, savePlan, tasksOf } from "./proposals.ts";
import { planAfter } from "./requests.ts";

/** One project's plan. */
export interface Planner {
  get(): TaskPlan | null;
  /** Its tasks, in the format of an import. */
  asYaml(): Promise<string>;
  /** Gives the plan once its agent has answered. The agent goes on when the caller has gone. */
  ask(request: PlanRequest, env: Environment): Promise<TaskPlan>;
  /** Stops the agent, and keeps what was proposed before. */
  stop(): Promise<void>;
  /** Call it after an approval or a drop, which may have settled the plan. */
  tidy(): Promise<void>;
  /** Also removes the plan and its proposals. Gives their names. */
  discard(): Promise<string[]>;
}

function statusOf({ store, planning }: BacklogContext, plan: Plan): TaskPlan["status"] {
  if (planning) return "working";
  if (plan.request !== null) return plan.error ? "failed" : "interrupted";
  if (plan.questions.length > 0) return "asking";
  return proposalsOf(store, plan).length > 0 ? "proposed" : "settled";
}

function viewOf(context: BacklogContext, plan: Plan): TaskPlan {
  const { goal, sessionId, questions, summary, error, trial } = plan;
  const items = tasksOf(context.store, plan).map(({ id, settings }): PlannedTask => {
    const checks = (settings.checks ?? []).map((command) => ({
      command,
      passesAlready: trial.results.find((result) => result.command === command)?.passes ?? null,
    }));
    return { ...detailOf(context, id), checks };
  });
  return { goal, status: statusOf(context, plan), sessionId, questions, summary, items, untried: trial.problem, error };
}

/** Ends the planner's run. Its worktree, which holds the conversation, stays for as long as the plan is open. */
async function dismiss({ deps }: BacklogContext, plan: Plan | null, { isOpen = false } = {}): Promise<void> {
  const session = deps.sessions.session(plan?.sessionId ?? "");
  if (!session) return;
  for (const { runId } of deps.runtime.jobs(session.id)) await deps.runtime.cancel(runId, CANCELED);
  if (!isOpen && session.workspace.state !== "planned") await deps.execution.sessions.release(session.id, []);
}

async function work(context: BacklogContext, asked: Plan, asker: Asker): Promise<void> {
  const { deps, store } = context;
  const current = (): Plan => store.backlog().plan ?? asked;
  try {
    if (asked.request !== null) await converse(context, asked, asked.request, asker);
    const trial = await tryChecks(context, current(), asker);
    savePlan(store, { ...current(), trial });
  } catch (thrown) {
    const error = asker.signal.aborted ? errorFromBody(CANCELED) : toGigaError(thrown);
    // The next service goes on from here.
    if (error.code === "service_unavailable") throw error;
    if (error.code === "internal") deps.logger.error("A plan hit a bug", thrown);
    // After a revision that failed, the earlier proposals stand.
    const request = proposalsOf(store, current()).length > 0 ? null : current().request;
    savePlan(store, { ...current(), request, error: error.toJSON() });
  }
  const isOpen = current().questions.length + proposalsOf(store, current()).length > 0;
  await dismiss(context, current(), { isOpen });
}

export function openPlanner(context: BacklogContext): Planner {
  const { deps, store } = context;

  function requirePlan(): Plan {
    const { plan } = store.backlog();
    if (plan) return plan;
    throw new GigaError("not_found", say("plans.none"));
  }

  async function begin(request: PlanRequest, env: Environment): Promise<void> {
    refuseSecret(say("tasks.theMessage"), [request.goal, request.answers, request.feedback], env);
    const earlier = store.backlog().plan;
    if (context.planning && (request.answers || request.feedback)) throw refusal(say("plans.atWork"));
    const plan = await planAfter(context, request);
    if (context.planning && plan.key === earlier?.key) return;
    if (context.planning) throw refusal(say("plans.atWork"));
    if (plan.key !== earlier?.key) {
      // An agent that cannot run is refused before the earlier plan is given up.
      await deps.execution.runs.preview({
        ...plan.settings,
        permissions: "sandbox",
        prompt: "ready?",
        cwd: store.project,
        env,
      });
      await dismiss(context, earlier);
    }
    savePlan(store, plan);
    const controller = new AbortController();
    const done = work(context, plan, { env, signal: controller.signal }).finally(() => {
      context.planning = undefined;
    });
    context.planning = { controller, done };
    // The plan no longer reads as "working", which those who watch it must hear.
    done.then(() => savePlan(store, store.backlog().plan)).catch(() => {});
  }

  async function stop(): Promise<void> {
    context.planning?.controller.abort();
    await context.planning?.done;
  }

  return {
    stop: () => context.planTurn(stop),
    tidy: () =>
      context.planTurn(async () => {
        const { plan } = store.backlog();
        if (plan && statusOf(context, plan) === "settled") await dismiss(context, plan);
      }),
    asYaml: () => toYaml(taskFileOf(tasksOf(store, requirePlan()).filter(({ state }) => state.is !== "dropped"))),
    get() {
      const { plan } = store.backlog();
      return plan && viewOf(context, plan);
    },
    async ask(request, env) {
      const isCutShort = (): boolean => statusOf(context, requirePlan()) === "interrupted";
      await context.planTurn(async () => (!request.follow || isCutShort()) && begin(request, env));
      if (request.detach) return viewOf(context, requirePlan());
      await context.planning?.done;
      const plan = requirePlan();
      if (plan.error) throw errorFromBody(plan.error);
      return viewOf(context, plan);
    },
    discard: () =>
      context.planTurn(async () => {
        await stop();
        const plan = requirePlan();
        const names = proposalsOf(store, plan).map(({ id }) => id);
        await dismiss(context, plan);
        store.transaction(() => {
          replaceProposals(context, plan, [], {});
          savePlan(store, null);
        });
        return names;
      }),
  };
}

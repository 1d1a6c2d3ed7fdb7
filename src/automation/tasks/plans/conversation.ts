import type { Run, RunRequest } from "../../../contracts/execution.ts";
import type { TaskDraft } from "../../../contracts/tasks.ts";
import { errorFromBody, GigaError, toGigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { truncate } from "../../../core/text.ts";
import { type Asker, type BacklogContext, tipOf } from "../context.ts";
import type { Plan } from "../models.ts";
import { limitsFor } from "../settings.ts";
import { branchesFor } from "../working/planning.ts";
import { readAnswer } from "./answers.ts";
import { askAgain } from "./prompts.ts";
import { replaceProposals, savePlan } from "./proposals.ts";

// The planner is an ordinary run in a session of its own. Each of its turns has a key, so after a restart the same
// steps find the answers that it has given, and no turn is taken twice.

const RETRIES = 2;
const MAX_TASKS_OF_GOAL = 20;
const MAX_TASKS_OF_FILE = 100;

const PLANNERS_SETTINGS: Partial<RunRequest> = {
  mode: "read",
  permissions: "sandbox",
  checks: [],
  reviewer: null,
  noInput: true,
  literal: true,
  onLimit: "fail",
};

/** The planner reads the files that the tasks will begin with. */
async function startingPoint(context: BacklogContext): Promise<string> {
  const { onto, base } = await branchesFor(context, {});
  const hasStaged = context.store.all().some(({ state }) => state.is === "staged");
  return `refs/heads/${hasStaged && (await tipOf(context, onto)) ? onto : base}`;
}

async function takeTurn(context: BacklogContext, plan: Plan, key: string, prompt: string, asker: Asker): Promise<Run> {
  const { deps, store } = context;
  const { sessionId } = store.backlog().plan ?? plan;
  const place = sessionId
    ? { sessionId }
    : {
        cwd: store.project,
        base: await startingPoint(context),
        title: truncate(`Plan: ${plan.goal.replace(/\s+/g, " ")}`, 80),
      };
  const turn = { ...plan.settings, ...PLANNERS_SETTINGS, ...limitsFor(context, {}), ...place, prompt, env: asker.env };
  const onRun = (run: Run): void => savePlan(store, { ...plan, sessionId: run.sessionId });
  const run = await deps.execution.runs.ensure(key, { turn }, { signal: asker.signal, purpose: "plan", onRun });
  if (run.error) throw errorFromBody(run.error);
  return run;
}

/** An agent or a worker that does not exist would stop the start of the whole backlog. */
async function requireRunnable({ deps, store }: BacklogContext, drafts: readonly TaskDraft[], { env }: Asker) {
  for (const { settings = {} } of drafts) {
    const { agent, provider, on } = settings;
    if (agent || provider || on)
      await deps.execution.runs.preview({ ...settings, prompt: "ready?", cwd: store.project, env });
  }
}

async function takeAnswer(context: BacklogContext, plan: Plan, text: string, asker: Asker): Promise<void> {
  const { store } = context;
  const mayAsk = plan.answers.length === 0 && plan.tasks.length === 0;
  const answer = await readAnswer(text, { mayAsk, maxTasks: plan.isFile ? MAX_TASKS_OF_FILE : MAX_TASKS_OF_GOAL });
  if ("questions" in answer) return savePlan(store, { ...plan, request: null, questions: answer.questions });
  await requireRunnable(context, answer.drafts, asker);
  store.transaction(() => {
    const tasks = replaceProposals(context, plan, answer.drafts, asker.env);
    savePlan(store, { ...plan, request: null, tasks, summary: answer.summary });
  });
}

/** Puts the plan's request to its agent, and stores the questions or the proposals that come of it. */
export async function converse(context: BacklogContext, plan: Plan, request: string, asker: Asker): Promise<void> {
  let prompt = request;
  for (let attempt = 0; ; attempt += 1) {
    const { id, sessionId, text } = await takeTurn(
      context,
      plan,
      `${plan.key} ${plan.round} ${attempt}`,
      prompt,
      asker,
    );
    try {
      return await takeAnswer(context, { ...plan, sessionId }, text, asker);
    } catch (thrown) {
      const problem = toGigaError(thrown);
      if (problem.code === "internal" || problem.code === "service_unavailable") throw thrown;
      if (attempt === RETRIES) {
        throw new GigaError("agent_failed", say("plans.unusable", { runId: id, cause: problem.toJSON() }));
      }
      prompt = askAgain(problem.message);
    }
  }
}

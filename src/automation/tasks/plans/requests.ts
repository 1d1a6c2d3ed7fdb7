import { randomUUID } from "node:crypto";
import type { PlanRequest } from "../../../contracts/task-plans.ts";
import { GigaError, refusal } from "../../../core/errors.ts";
import { listed, say } from "../../../core/messages/say.ts";
import { sha256 } from "../../../core/security.ts";
import { truncate } from "../../../core/text.ts";
import { toYaml } from "../../../core/yaml.ts";
import type { BacklogContext } from "../context.ts";
import { isSettled } from "../lifecycle.ts";
import { Plan } from "../models.ts";
import { taskFileOf } from "../writing/task-file.ts";
import { answersNote, answersPrompt, firstPrompt, revisionPrompt } from "./prompts.ts";
import { proposalsOf } from "./proposals.ts";

const MAX_SHOWN_GOAL_LENGTH = 500;

const nextRound = (plan: Plan, request: string): Plan => ({ ...plan, request, round: plan.round + 1, error: null });

function newPlan({ deps, store }: BacklogContext, goal: string, { file, settings }: PlanRequest): Plan {
  const { checks } = deps.projects.trust.policyOf(store.project).config;
  const open = store.all().filter((task) => !isSettled(task));
  return Plan.parse({
    key: `plan ${randomUUID()}`,
    goal: file ?? truncate(goal.trim(), MAX_SHOWN_GOAL_LENGTH),
    digest: sha256(goal.trim()),
    isFile: file !== undefined,
    settings,
    request: firstPrompt({ goal, file, checks, open }),
  });
}

/** The plan that a request is about. The same goal goes on with the plan that it began, while that is open. */
function planFor(context: BacklogContext, asked: PlanRequest): Plan {
  const { plan } = context.store.backlog();
  const { goal, settings } = asked;
  if (goal === undefined) {
    if (plan) return plan;
    throw new GigaError("not_found", say("plans.none"));
  }
  const proposals = plan ? proposalsOf(context.store, plan).map(({ id }) => id) : [];
  const isOpen = plan && (plan.request !== null || plan.questions.length > 0 || proposals.length > 0);
  const isSame =
    plan?.digest === sha256(goal.trim()) &&
    JSON.stringify({ ...plan.settings, ...settings }) === JSON.stringify(plan.settings);
  if (isOpen && isSame) return plan;
  if (proposals.length > 0) throw refusal(say("plans.stillProposed", { tasks: listed(proposals, 5) }));
  return newPlan(context, goal, asked);
}

function answered(plan: Plan, given: readonly string[]): Plan {
  const { questions } = plan;
  if (given.length > questions.length || questions.length === 0) {
    throw new GigaError("invalid_input", say("plans.tooManyAnswers", { count: questions.length }));
  }
  const answers = questions.map((question, index) => ({ question, answer: given[index]?.trim() ?? "" }));
  return nextRound({ ...plan, answers, questions: [] }, answersPrompt(answers));
}

async function revised({ store }: BacklogContext, plan: Plan, feedback: string): Promise<Plan> {
  const proposals = proposalsOf(store, plan);
  if (proposals.length === 0) throw refusal(say("plans.nothingToRevise"));
  const own = proposals.map((task) => ({ ...task, prompt: task.prompt.replace(answersNote(plan.answers), "") }));
  return nextRound(plan, revisionPrompt(feedback, await toYaml(taskFileOf(own))));
}

/** The plan with what its agent is to be asked next, if anything. Nothing is stored yet. */
export async function planAfter(context: BacklogContext, asked: PlanRequest): Promise<Plan> {
  const plan = planFor(context, asked);
  if (asked.answers) return answered(plan, asked.answers);
  if (asked.feedback) return revised(context, plan, asked.feedback);
  return plan.error && plan.request !== null ? nextRound(plan, plan.request) : { ...plan, error: null };
}

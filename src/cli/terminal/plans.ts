import type { PlannedTask, TaskPlan } from "../../contracts/task-plans.ts";
import { truncate } from "../../core/text.ts";
import { oneLine, type Paint } from "./text.ts";

const MAX_PROMPT_LENGTH = 160;

/** A check is shown whole, since approving the plan lets it run. */
function linesOf({ id, title, after, prompt, checks, settings, status }: PlannedTask, paint: Paint): string[] {
  const { agent, model, provider, on } = settings;
  const facts = [
    after.length > 0 && `after ${after.join(", ")}`,
    agent,
    model,
    provider,
    on,
    status === "dropped" && status,
  ];
  const asked = truncate(oneLine(prompt.replace(/\s+/g, " ")), MAX_PROMPT_LENGTH);
  const marked = checks.map(({ command, passesAlready }) =>
    [`$ ${oneLine(command)}`, passesAlready && paint.yellow("passes already")].filter(Boolean).join("  "),
  );
  const details = [
    ...(asked === title ? [] : [paint.dim(asked)]),
    ...(marked.length > 0 ? marked : [paint.yellow("no check of its own")]),
  ];
  return [
    `${paint.bold(id)}  ${oneLine(title)}  ${paint.dim(oneLine(facts.filter(Boolean).join(", ")))}`.trimEnd(),
    ...details.map((line) => `    ${line}`),
  ];
}

export function showPlan({ summary, items, untried }: TaskPlan, paint: Paint): string {
  const hasPassing = items.some(({ checks }) => checks.some(({ passesAlready }) => passesAlready));
  return [
    oneLine(summary),
    items.flatMap((task) => linesOf(task, paint)).join("\n"),
    hasPassing && paint.yellow("A check that passes already cannot tell that its task is done."),
    untried && paint.yellow(`The checks were not tried. ${oneLine(untried.message)}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const showQuestions = ({ questions }: TaskPlan): string =>
  questions.map((question, index) => `${index + 1}. ${oneLine(question)}`).join("\n");

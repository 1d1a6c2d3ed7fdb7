import { MAX_QUESTIONS } from "../../../contracts/task-plans.ts";
import { quoteLines, truncate } from "../../../core/text.ts";
import type { TaskRecord } from "../lifecycle.ts";
import type { Plan } from "../models.ts";

const MAX_TASKS_NAMED = 50;

const INSTRUCTIONS = `Make a plan for the goal below. Read as much of this project as you need, and change nothing.

Other agents will do the tasks, each alone and with nobody to ask. A person then reviews each change by itself.

- Make as few tasks as the goal allows. One is often enough, and more than seven is seldom right. Add nothing that was not asked for.
- Keep each small enough to review in a few minutes. It must leave the project working, so its tests and docs belong to it. Make no task of research, review or polish.
- Its agent sees only its prompt. In a few sentences, say what must be true afterwards and where in the code that is. Write no code for it.
- Give "after" only where a task needs another's files. All others run at the same time, so they should not edit the same lines.
- Give each a check: a quick shell command, run from the project's root with no network, that fails now and passes once the task is done. If it runs a new test, name that test's file in the prompt. The project's own checks run anyway.`;

const FORMAT = `End your answer with one fenced YAML block, in this shape. Before it, say in a sentence or two what you assumed or left out.

\`\`\`yaml
tasks:
  - id: short-name
    title: The subject of its commit
    prompt: |
      What to do.
    after: [] # ids
    checks:
      - a command
\`\`\``;

const QUESTIONS = `If the project does not settle something that would change the plan, you may first ask, once, up to ${MAX_QUESTIONS} short questions. The block then has only \`questions:\` and a list of them.`;

interface Brief {
  goal: string;
  file: string | undefined;
  /** The project's own. */
  checks: readonly string[];
  open: readonly TaskRecord[];
}

export function firstPrompt({ goal, file, checks, open }: Brief): string {
  const tasks = open.slice(0, MAX_TASKS_NAMED).map(({ id, title }) => `${id}: ${truncate(title, 100)}`);
  const wanted = file
    ? `The goal is the open work in ${file}, which is quoted below. Leave out what it marks as done or postponed, and keep the order that it states.\n\n${quoteLines(goal)}`
    : `The goal:\n\n${goal}`;
  return [
    INSTRUCTIONS,
    checks.length > 0 && `The project's checks:\n\n${quoteLines(checks.join("\n"))}`,
    tasks.length > 0 &&
      `These tasks exist already. Do not repeat them, but yours can come after them:\n\n${quoteLines(tasks.join("\n"))}`,
    wanted,
    FORMAT,
    QUESTIONS,
  ]
    .filter(Boolean)
    .join("\n\n");
}

const exchangeOf = (answers: Plan["answers"]): string =>
  answers.map(({ question, answer }) => `${quoteLines(question)}\n${answer}`).join("\n\n");

export function answersPrompt(answers: Plan["answers"]): string {
  const given = answers.map((one) => ({ ...one, answer: one.answer || "Decide that yourself." }));
  return `The answers:\n\n${exchangeOf(given)}\n\nNow make the plan, and ask nothing more. ${FORMAT}`;
}

/** What each task's prompt ends with. */
export function answersNote(answers: Plan["answers"]): string {
  const given = answers.filter(({ answer }) => answer);
  return given.length > 0
    ? `\n\nWhoever asked for this work has answered these questions:\n\n${exchangeOf(given)}`
    : "";
}

export function revisionPrompt(feedback: string, proposals: string): string {
  const now = `These are the tasks that are still proposed, with any edits made by hand. Your new plan takes their place.`;
  return `Revise the plan:\n\n${feedback}\n\n${now}\n\n${quoteLines(proposals)}\n\n${FORMAT}`;
}

export const askAgain = (problem: string): string => `Your answer could not be used: ${problem}\n\n${FORMAT}`;

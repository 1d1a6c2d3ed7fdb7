import { basename } from "node:path";
import { text as readText } from "node:stream/consumers";
import { type Command, Option } from "commander";
import type { PlanRequest, TaskPlan } from "../../contracts/task-plans.ts";
import { EXIT, GigaError } from "../../core/errors.ts";
import { isFile } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { countOf } from "../../core/text.ts";
import { isDisconnect } from "../connection.ts";
import type { Cli } from "../context.ts";
import { readInput, saveOutput } from "../files.ts";
import { collect } from "../parser.ts";
import { showPlan, showQuestions } from "../terminal/plans.ts";
import { askChoice, askLine, declined } from "../terminal/prompts.ts";
import { oneLine } from "../terminal/text.ts";

/** One word with a folder or an extension is meant as a file, even if there is none. */
const FILE_NAME = /^\S*(?:\/\S*|\.[a-z]{1,5})$/i;
const TO_START = "`giga task start` works through the backlog.";

type Request = Partial<PlanRequest>;

type PlanFlags = PlanRequest["settings"] & {
  output?: string;
  yes?: boolean;
  answer?: string[];
  revise?: string;
  discard?: boolean;
};

async function goalOf(words: string[]): Promise<Request> {
  const goal = words.join(" ");
  if (words.length === 0) return {};
  if (goal === "-") return { goal: await readText(process.stdin) };
  return FILE_NAME.test(goal) || isFile(goal) ? { goal: readInput(goal), file: basename(goal) } : { goal };
}

/** Waits for the agent, also over a restart of the service. Ctrl-C stops it. */
async function ask(cli: Cli, request: Request): Promise<TaskPlan> {
  const place = cli.here();
  const stop = (): void => void cli.call("POST /api/backlog/plan/stop", { body: { cwd: cli.cwd } }).catch(() => {});
  await cli.call("POST /api/backlog/plan", { body: { ...request, ...place, detach: true } });
  const isNew = request.goal ?? request.answers ?? request.feedback;
  if (isNew) cli.out.aside(cli.out.stderr.paint.dim("Planning…"));
  process.once("SIGINT", stop);
  try {
    for (;;) {
      try {
        return await cli.call("POST /api/backlog/plan", { body: { ...place, follow: true } });
      } catch (error) {
        if (!isDisconnect(error)) throw error;
        cli.reconnect();
      }
    }
  } finally {
    process.off("SIGINT", stop);
  }
}

async function answersTo(cli: Cli, { questions }: TaskPlan): Promise<string[]> {
  cli.out.note("The agent asks first. An empty answer leaves the choice to it.");
  const answers: string[] = [];
  for (const question of questions) {
    cli.out.note(cli.out.stderr.paint.bold(oneLine(question)));
    const answer = await askLine("> ");
    if (answer === undefined) throw declined();
    answers.push(answer);
  }
  return answers;
}

/** Shows the plan, and has it revised until the person approves it or leaves it for later. */
async function discuss(cli: Cli, first: TaskPlan): Promise<{ plan: TaskPlan; isApproved: boolean }> {
  let plan = first;
  for (;;) {
    cli.out.note(`${showPlan(plan, cli.out.stderr.paint)}\n`);
    if (plan.status !== "proposed") return { plan, isApproved: false };
    const choice = await askChoice("This plan:", { y: "approve it", r: "revise it", n: "not now" });
    if (choice !== "r") return { plan, isApproved: choice === "y" };
    const feedback = await askLine("What should change? ");
    if (feedback) plan = await ask(cli, { feedback });
  }
}

const proposalsIn = ({ items }: TaskPlan): string[] =>
  items.filter(({ waitsFor }) => waitsFor?.kind === "proposal").map(({ id }) => id);

function whatNext(plan: TaskPlan, approved: number): string {
  if (approved > 0) return `Approved ${countOf(approved, "task")}. ${TO_START}`;
  if (plan.status !== "proposed") return "No task of this plan waits for approval.";
  const change = '`giga task edit TASK` and `giga task plan --revise "…"` change them';
  return `Proposed ${countOf(proposalsIn(plan).length, "task")}. ${change}, and \`giga task approve --all\` lets them run.`;
}

function leaveQuestions({ out }: Cli, plan: TaskPlan): void {
  const remedy = 'Nothing was added. Answer them in order: `giga task plan --answer "…" --answer "…"`.';
  out.result(plan, () => `The agent asks:\n${showQuestions(plan)}\n\n${remedy}`);
  process.exitCode = EXIT.agentFailed;
}

async function makePlan(cli: Cli, words: string[], flags: PlanFlags) {
  const { cwd, out } = cli;
  const { output, yes, answer, revise, discard, agent, model, effort, provider, account } = flags;
  const settings = { agent, model, effort, provider, account };
  if (discard) {
    if (words.length > 0) throw new GigaError("invalid_input", say("plans.discardTakesNoGoal"));
    const discarded = await cli.call("POST /api/backlog/plan/discard", { body: { cwd } });
    return out.result(discarded, ({ removed }) => `Discarded the plan and ${countOf(removed.length, "proposal")}.`);
  }
  const canAsk = cli.isInteractive() && !out.json;
  let plan = await ask(cli, { ...(await goalOf(words)), settings, answers: answer, feedback: revise });
  if (plan.status === "asking" && !canAsk) return leaveQuestions(cli, plan);
  if (plan.status === "asking") plan = await ask(cli, { answers: await answersTo(cli, plan) });

  const isDiscussed = canAsk && !yes;
  const decided = isDiscussed ? await discuss(cli, plan) : { plan, isApproved: yes };
  if (output) await saveOutput(output, (await cli.call("GET /api/backlog/plan/file", { query: { cwd } })).text);
  const tasks = decided.isApproved ? proposalsIn(decided.plan) : [];
  if (tasks.length > 0) await cli.call("POST /api/backlog/approve", { body: { cwd, tasks } });
  plan = (await cli.call("GET /api/backlog/plan", { query: { cwd } })).plan ?? decided.plan;
  const ending = [output && `Wrote ${oneLine(output)}.`, whatNext(plan, tasks.length)].filter(Boolean).join(" ");
  out.result(plan, (_, paint) => [!isDiscussed && showPlan(plan, paint), ending].filter(Boolean).join("\n\n"));
}

async function approve(cli: Cli, tasks: string[], { all = false }): Promise<void> {
  const { cwd, out } = cli;
  if (all === tasks.length > 0) throw new GigaError("invalid_input", say("plans.nameOrAll"));
  const [id] = tasks;
  if (id && tasks.length === 1) {
    const task = await cli.call("POST /api/tasks/{id}/approve", { id, body: { cwd } });
    return out.result(task, () => `${task.id} is in the backlog.`);
  }
  const page = await cli.call("POST /api/backlog/approve", { body: { cwd, tasks: all ? "all" : tasks } });
  out.result(page, ({ items }) => `Approved ${countOf(items.length, "task")}. ${TO_START}`);
}

/** The commands for tasks that an agent proposes. */
export function definePlanning(group: Command, cli: Cli): void {
  group
    .command("plan")
    .description("Have an agent turn a goal, or any file, into tasks for you to approve")
    .argument("[goal...]", "what you want, or a file that says it; - reads stdin; with none, the last plan goes on")
    .option("-a, --agent <id>", "the agent that plans (default: the configured one, else the first that is ready)")
    .option("-m, --model <model>", "its model")
    .option("--effort <level>", "how hard it thinks")
    .option("--provider <id>", "run it on this provider")
    .option("--account <name>", "one of its named logins")
    .option("-o, --output <file>", "also write the tasks as YAML")
    .option("-y, --yes", "approve the tasks")
    .option("--answer <text>", "answer its next question (repeatable)", collect)
    .addOption(new Option("--revise <feedback>", "have it change the proposed tasks").conflicts("answer"))
    .addOption(
      new Option("--discard", "remove the plan and its proposals").conflicts(["answer", "revise", "yes", "output"]),
    )
    .action((words: string[], flags: PlanFlags) => makePlan(cli, words, flags));
  group
    .command("approve")
    .description("Let tasks that an agent proposed run")
    .argument("[task...]")
    .option("--all", "every proposal")
    .action((tasks: string[], flags: { all?: boolean }) => approve(cli, tasks, flags));
}

import type { Command } from "commander";
import { EXIT, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { countOf } from "../../core/text.ts";
import { answerRequests } from "../approvals.ts";
import { DETACH } from "../automation.ts";
import { followBacklog } from "../backlog.ts";
import { changeTarget, printDiff } from "../changes.ts";
import type { Cli } from "../context.ts";
import { exitCodeOfUnlanded } from "../landing.ts";
import { taskRow } from "../terminal/tasks.ts";
import { oneLine } from "../terminal/text.ts";

// These commands ask nothing. Scripts pass the flag to everything that lands or drops.
const YES = ["-y, --yes", "accepted for scripts; nothing is asked"] as const;

const here = (cli: Cli) => ({ cwd: cli.cwd, env: cli.runEnvironment() });

/** The queue's checks run meanwhile, and in the sandbox they can ask for a host. */
async function whileChecking<T>(cli: Cli, work: () => Promise<T>): Promise<T> {
  const { root: project } = await cli.call("GET /api/project", { query: { cwd: cli.cwd } });
  const stop = new AbortController();
  answerRequests(cli, { project, createdAt: new Date().toISOString() }, stop.signal).catch(() => {});
  return work().finally(() => stop.abort());
}

async function accept(cli: Cli, tasks: string[]): Promise<void> {
  const { out } = cli;
  if (out.stderr.isTerminal && !out.json) {
    out.note(out.stderr.paint.dim("Landing through the queue: giga landing list"));
  }
  const page = await whileChecking(cli, () => cli.call("POST /api/backlog/accept", { body: { ...here(cli), tasks } }));
  out.list(page, { row: taskRow, empty: "" });
  const landed = page.items.filter(({ status }) => status === "accepted");
  const left = page.items.filter(({ status }) => status !== "accepted");
  process.exitCode = left.length === 0 ? EXIT.ok : exitCodeOfUnlanded(left);
  if (out.json) return;
  const { base, problem } = await cli.call("GET /api/backlog/report", { query: { cwd: cli.cwd } });
  out.note(`${countOf(landed.length, "task")} of ${page.items.length} on ${oneLine(base ?? "")}.`);
  const remedies = [...left.flatMap(({ error }) => error?.remedy ?? []), ...(problem ? [problem.message] : [])];
  for (const remedy of new Set(remedies)) out.note(out.stderr.paint.dim(oneLine(remedy)));
}

async function printTaskDiff(cli: Cli, id: string, { stat }: { stat?: boolean }): Promise<void> {
  const task = await cli.call("GET /api/tasks/{id}", { id, query: { cwd: cli.cwd } });
  if (!task.sessionId) {
    throw new GigaError("conflict", say("cli.taskNotBegun", { id: task.id }));
  }
  await printDiff(cli, await changeTarget(cli, task.sessionId, "latest"), { scope: "session", stat });
}

async function redo(cli: Cli, typed: string, message: string | undefined, { detach }: { detach?: boolean }) {
  const { id } = await cli.call("GET /api/tasks/{id}", { id: typed, query: { cwd: cli.cwd } });
  const started = await cli.call("POST /api/tasks/{id}/redo", { id, body: { ...here(cli), message } });
  if (!detach) return followBacklog(cli, started, id);
  const page = await cli.call("GET /api/tasks", { query: { cwd: cli.cwd } });
  cli.out.result(
    { ...page, id: started.id },
    () => `${id} is back in the backlog. \`giga task show ${id}\` says how it stands.`,
  );
}

/** The commands for the morning after. */
export function defineReviewing(group: Command, cli: Cli): void {
  group
    .command("diff")
    .description("Show a task's change")
    .argument("<task>")
    .option("--stat", "list the files only, which does not count as a review")
    .action((id: string, flags: { stat?: boolean }) => printTaskDiff(cli, id, flags));
  group
    .command("accept")
    .description("Land staged tasks on the base branch, with those that they come after")
    .argument("[task...]", "default: all that are staged")
    .option(...YES)
    .action((tasks: string[]) => accept(cli, tasks));
  group
    .command("drop")
    .description("Take a task out, and rebuild the staging branch without it; `redo` brings it back")
    .argument("<task>")
    .option(...YES)
    .action(async (id: string) => {
      const page = await whileChecking(cli, () => cli.call("POST /api/tasks/{id}/drop", { id, body: here(cli) }));
      cli.out.list(page, { row: taskRow, empty: "" });
    });
  group
    .command("redo")
    .description("Do a task again in the same conversation, with your feedback")
    .argument("<task>")
    .argument("[message]")
    .option(...DETACH)
    .action((id: string, message: string | undefined, flags: { detach?: boolean }) => redo(cli, id, message, flags));
  group
    .command("pr")
    .description("Push the staging branch, and open one pull request for it")
    .option("--title <title>", "the pull request's title")
    .option("--draft", "open it as a draft")
    .option("--allow-secrets", "push what looks like a secret")
    .option(...YES)
    .action(async ({ title, draft, allowSecrets }: { title?: string; draft?: boolean; allowSecrets?: boolean }) => {
      const body = { ...here(cli), title, draft, allowSecrets };
      const opened = await whileChecking(cli, () => cli.call("POST /api/backlog/pull-request", { body }));
      cli.out.result(opened, ({ url }) => oneLine(url));
    });
}

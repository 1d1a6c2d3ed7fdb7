import type { Command } from "commander";
import type { Page } from "../../contracts/serialization.ts";
import type { Task } from "../../contracts/tasks.ts";
import { EXIT, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { countOf, listOf } from "../../core/text.ts";
import { changeTarget, noteFindings, printDiff } from "../changes.ts";
import { sendWithComments } from "../comments.ts";
import type { Cli } from "../context.ts";
import { attending } from "../following/approvals.ts";
import { DETACH } from "../following/automation.ts";
import { followBacklog } from "../following/backlog.ts";
import { exitCodeOfUnlanded } from "../following/landing.ts";
import { confirmingIfNeeded } from "../targets.ts";
import { taskRow } from "../terminal/tasks.ts";
import { oneLine } from "../terminal/text.ts";

// `drop` and `pr` ask nothing. Scripts pass the flag to everything that lands or drops.
export const YES = ["-y, --yes", "accepted for scripts; nothing is asked"] as const;

/** The queue's checks run meanwhile, and in the sandbox they can ask for a host. */
export async function whileChecking<T>(cli: Cli, work: () => Promise<T>): Promise<T> {
  const { root: project } = await cli.call("GET /api/project", { query: { cwd: cli.cwd } });
  return attending(cli, { project, createdAt: new Date().toISOString() }, undefined, work);
}

interface AcceptFlags {
  yes?: boolean;
  allowSecrets?: boolean;
}

async function noteFindingsOf(cli: Cli, ids: readonly string[]): Promise<void> {
  for (const typed of cli.out.json ? [] : ids) {
    const { id, findings } = await cli.call("GET /api/tasks/{id}", { id: typed, query: { cwd: cli.cwd } });
    if (findings.length > 0) cli.out.note(cli.out.stderr.paint.bold(id));
    noteFindings(cli, findings, { withOutput: true });
  }
}

/** The service says whether the named tasks' findings need a person's word. */
async function requestAccept(cli: Cli, tasks: string[], flags: AcceptFlags): Promise<Page<Task>> {
  const body = { ...cli.here(), tasks, allowSecrets: flags.allowSecrets };
  const send = (confirmed?: boolean) =>
    whileChecking(cli, () => cli.call("POST /api/backlog/accept", { body: { ...body, confirmed } }));
  return confirmingIfNeeded(cli, flags.yes, () => "Accept all the same?", send);
}

async function accept(cli: Cli, tasks: string[], flags: AcceptFlags): Promise<void> {
  const { out } = cli;
  await noteFindingsOf(cli, tasks);
  if (out.stderr.isTerminal) {
    out.aside(out.stderr.paint.dim("Landing through the queue: giga landing list"));
  }
  const page = await requestAccept(cli, tasks, flags);
  out.list(page, { row: taskRow, empty: "" });
  const landed = page.items.filter(({ status }) => status === "accepted");
  const left = page.items.filter(({ status }) => status !== "accepted");
  process.exitCode = left.length === 0 ? EXIT.ok : exitCodeOfUnlanded(left);
  if (out.json) return;
  const { base, problem, held } = await cli.call("GET /api/backlog/report", { query: { cwd: cli.cwd } });
  out.note(`${countOf(landed.length, "task")} of ${page.items.length} on ${oneLine(base ?? "")}.`);
  const unnamed = tasks.length === 0 ? held.map(({ id }) => id) : [];
  if (unnamed.length > 0) out.note(`Still held: ${oneLine(listOf(unnamed))}.`);
  const remedies = [...left.flatMap(({ error }) => error?.remedy ?? []), ...(problem ? [problem.message] : [])];
  for (const remedy of new Set(remedies)) out.note(out.stderr.paint.dim(oneLine(remedy)));
}

async function printTaskDiff(cli: Cli, id: string, { stat }: { stat?: boolean }): Promise<void> {
  const task = await cli.call("GET /api/tasks/{id}", { id, query: { cwd: cli.cwd } });
  if (!task.sessionId) {
    throw new GigaError("conflict", say("cli.taskNotBegun", { id: task.id }));
  }
  const diff = await printDiff(cli, await changeTarget(cli, task.sessionId, "latest"), { scope: "session", stat });
  const ofBranch = task.findings.filter(({ text }) => !diff.findings.some((finding) => finding.text === text));
  noteFindings(cli, ofBranch, { withOutput: true });
}

async function redo(cli: Cli, typed: string, message: string | undefined, { detach }: { detach?: boolean }) {
  const { id, sessionId } = await cli.call("GET /api/tasks/{id}", { id: typed, query: { cwd: cli.cwd } });
  const started = await sendWithComments(cli, sessionId, message ?? "", (text) =>
    cli.call("POST /api/tasks/{id}/redo", { id, body: { ...cli.here(), message: text || undefined } }),
  );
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
    .argument("[task...]", "default: all that are staged, but those with findings that you have not seen")
    .option("-y, --yes", "take the named tasks whatever their findings")
    .option("--allow-secrets", "take a named task although it adds what looks like a secret")
    .action((tasks: string[], flags: AcceptFlags) => accept(cli, tasks, flags));
  group
    .command("drop")
    .description("Take a task out, and rebuild the staging branch without it; `redo` brings it back")
    .argument("<task>")
    .option(...YES)
    .action(async (id: string) => {
      const page = await whileChecking(cli, () => cli.call("POST /api/tasks/{id}/drop", { id, body: cli.here() }));
      cli.out.list(page, { row: taskRow, empty: "" });
    });
  group
    .command("redo")
    .description("Do a task again in the same conversation, with your feedback and comments")
    .argument("<task>")
    .argument("[message]")
    .option(...DETACH)
    .action((id: string, message: string | undefined, flags: { detach?: boolean }) => redo(cli, id, message, flags));
}

import type { Command } from "commander";
import { costCaveatOf } from "../../contracts/task-report.ts";
import { EXIT, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { RouteInput } from "../../ui/api.ts";
import type { Cli } from "../context.ts";
import { saveOutput } from "../files.ts";
import { DETACH } from "../following/automation.ts";
import { followBacklog } from "../following/backlog.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import type { RunFlags } from "../run-options.ts";
import { addTaskOptions, deadline, dollars, settingsFrom } from "../task-options.ts";
import { showRehearsal } from "../terminal/rehearsal.ts";
import { showReport, showTask, taskRow } from "../terminal/tasks.ts";
import { oneLine } from "../terminal/text.ts";
import { definePlanning } from "./task-planning.ts";
import { defineProposing } from "./task-proposing.ts";
import { defineReviewing } from "./task-reviewing.ts";
import { defineWriting } from "./task-writing.ts";

interface StartFlags extends RunFlags {
  onto?: string;
  parallel?: number;
  until?: string;
  detach?: boolean;
  dryRun?: boolean;
}

async function warnOfNoChecks(cli: Cli, { check }: StartFlags): Promise<void> {
  if (check !== undefined || cli.out.json) return;
  const { config } = await cli.call("GET /api/project", { query: { cwd: cli.cwd } });
  if (config.checks.length > 0) return;
  const note = "The project has no checks, so a task with none of its own lands unchecked. `giga init` proposes some.";
  cli.out.note(`${cli.out.stderr.paint.yellow("note:")} ${note}`);
}

async function rehearse({ out, call }: Cli, body: RouteInput<"POST /api/backlog/rehearse">["body"]): Promise<void> {
  out.aside("Trying set-up, the checks and the commit hooks as the night will…");
  const rehearsal = await call("POST /api/backlog/rehearse", { body });
  out.result(rehearsal, showRehearsal);
  if (rehearsal.problems.length > 0 || rehearsal.hosts.some(({ allowed }) => !allowed))
    process.exitCode = EXIT.checkFailed;
}

async function warnOfUnpriced(cli: Cli): Promise<void> {
  const caveat = costCaveatOf(await cli.call("GET /api/backlog/report", { query: { cwd: cli.cwd } }));
  if (caveat) cli.out.note(`${cli.out.stderr.paint.yellow("note:")} ${oneLine(caveat)}`);
}

function defineStart(group: Command, cli: Cli): void {
  const command = group
    .command("start")
    .description("Work through the backlog, and land each task on the staging branch")
    .option("--onto <branch>", "the staging branch (default: giga/next); your own branch takes the work unreviewed")
    .option("--base <branch>", "the branch that it follows (default: the one checked out)")
    .option("--parallel <n>", "how many agents work at once (default: 4)", wholeNumber)
    .option("--max-cost <dollars>", "start nothing new once this much is spent", dollars)
    .option("--until <time>", "start nothing new from this time, such as 07:00 or 8h", deadline)
    .option("--dry-run", "try set-up, the checks, the commit hooks and the sign-ins, and start no task")
    .option(...DETACH);
  addTaskOptions(command).action(async ({ maxCost, ...flags }: StartFlags) => {
    const { onto, base, parallel, until } = flags;
    const options = { onto, base, parallel, until, maxCostUsd: maxCost, settings: settingsFrom(cli, flags) };
    const body = { ...options, ...cli.here() };
    if (flags.dryRun) return rehearse(cli, body);
    const started = await cli.call("POST /api/backlog/start", { body });
    await warnOfNoChecks(cli, flags);
    if (maxCost) await warnOfUnpriced(cli);
    if (!flags.detach) return followBacklog(cli, started);
    const page = await cli.call("GET /api/tasks", { query: { cwd: cli.cwd } });
    cli.out.result({ ...page, id: started.id }, () => "The backlog is running. `giga task report` says how it stands.");
  });
}

function formatOf(path: string): "html" | "markdown" | "json" {
  if (/\.html?$/i.test(path)) return "html";
  if (/\.json$/i.test(path)) return "json";
  if (/\.(md|markdown|txt)$/i.test(path)) return "markdown";
  throw new GigaError("invalid_input", say("cli.unknownReportFormat", { path }));
}

async function printReport(cli: Cli, { output, all }: { output?: string; all?: boolean }): Promise<void> {
  const { cwd, out } = cli;
  if (output) {
    await saveOutput(output, await cli.open("GET /api/backlog/report", { query: { cwd, format: formatOf(output) } }));
    return out.result({ output }, () => `Wrote ${oneLine(output)}.`);
  }
  const report = await cli.call("GET /api/backlog/report", { query: { cwd } });
  out.result(report, (_, paint) => showReport(report, paint, { all }));
  const { lastStart } = report;
  if (lastStart?.finishedAt) await cli.call("POST /api/attention/seen", { body: { ids: [lastStart.id] } });
}

export const defineTask: Define = (group, cli) => {
  examples(
    group,
    'giga task plan "Add coupons to the cart"',
    "giga task import TODO.md",
    "giga task start --until 07:00",
    "giga task report",
    "giga task accept",
  );
  definePlanning(group, cli);
  defineWriting(group, cli);
  defineStart(group, cli);
  group
    .command("stop")
    .description("Stop the backlog; the next start goes on in the same sessions")
    .action(async () =>
      cli.out.list(await cli.call("POST /api/backlog/stop", { body: { cwd: cli.cwd } }), {
        row: taskRow,
        empty: "No task was running.",
      }),
    );
  group
    .command("list")
    .description("List the backlog")
    .option("--status <names>", "only tasks with one of these statuses, such as failed,blocked")
    .action(async ({ status }: { status?: string }) =>
      cli.out.list(await cli.call("GET /api/tasks", { query: { cwd: cli.cwd, status } }), {
        row: taskRow,
        empty: status
          ? "No task has that status."
          : 'No tasks yet. Plan some with `giga task plan "…"`, or add a list with `giga task import FILE`.',
      }),
    );
  group
    .command("show")
    .description("Show one task, with its prompt and its agent's answer")
    .argument("<task>")
    .action(async (id: string) =>
      cli.out.result(await cli.call("GET /api/tasks/{id}", { id, query: { cwd: cli.cwd } }), showTask),
    );
  group
    .command("report")
    .description("Say what needs you, what is staged and what failed")
    .option("-o, --output <file>", "write it as Markdown, HTML or JSON, by the file's name")
    .option("--all", "list every task, also when that takes more than a screen")
    .action((flags: { output?: string; all?: boolean }) => printReport(cli, flags));
  defineReviewing(group, cli);
  defineProposing(group, cli);
};

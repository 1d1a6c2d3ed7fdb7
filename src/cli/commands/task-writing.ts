import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import type { Command } from "commander";
import type { Imported, Task } from "../../contracts/tasks.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { countOf, listOf, truncate } from "../../core/text.ts";
import type { Cli } from "../context.ts";
import { readInput } from "../files.ts";
import { collect } from "../parser.ts";
import type { RunFlags } from "../run-options.ts";
import { addTaskOptions, names, settingsFrom } from "../task-options.ts";
import { showTask } from "../terminal/tasks.ts";
import { oneLine, type Paint, table } from "../terminal/text.ts";

const MAX_LISTED = 30;
const AFTER = ["--after <task>", "a task whose files this one needs (repeatable)", names] as const;
const TITLE = ["--title <title>", "its title (default: the prompt's first line)"] as const;

interface TaskFlags extends RunFlags {
  id?: string;
  after?: string[] | false;
  prompt?: string;
}

const orStdin = async (text: string): Promise<string> => (text === "-" ? readText(process.stdin) : text);

function defineAdd(group: Command, cli: Cli): void {
  const command = group
    .command("add")
    .description("Add a task to this project's backlog")
    .argument("<prompt>", "the change that you want; - reads it from stdin")
    .option("--id <name>", "its name (default: the first words of its title)")
    .option(...AFTER)
    .option(...TITLE);
  addTaskOptions(command).action(async (prompt: string, flags: TaskFlags) => {
    const { id, title, after } = flags;
    const draft = {
      id,
      title,
      after: after || undefined,
      prompt: await orStdin(prompt),
      settings: settingsFrom(cli, flags),
    };
    const task = await cli.call("POST /api/tasks", { body: { ...draft, ...cli.here() } });
    cli.out.result(task, () => task.id);
  });
}

function showImported({ items, known, updated, account }: Imported, isDryRun: boolean, paint: Paint): string {
  const rows = items.slice(0, isDryRun ? undefined : MAX_LISTED).map((task) => outlineRow(task, paint));
  const summary = [
    `${isDryRun ? "Would add" : "Added"} ${countOf(items.length, "task")}.`,
    known.length > 0 && `The backlog already had ${known.length}.`,
    updated.length > 0 && `${updated.length} of those ${isDryRun ? "would take" : "took"} the new text.`,
    items.length > 0 && !isDryRun && "`giga task start` works through them.",
  ];
  const read = account.map(({ message }) => oneLine(message));
  return [table(rows), ...read, summary.filter(Boolean).join(" ")].filter(Boolean).join("\n");
}

const outlineRow = ({ id, title, after }: Task, paint: Paint): string[] => [
  paint.bold(id),
  truncate(oneLine(title), 60),
  after.length > 0 ? paint.dim(`after ${listOf(after, 3)}`) : "",
];

async function sourceOf(
  file: string | undefined,
  { github, issues = github, label }: { github?: boolean; issues?: boolean; label?: string[] },
) {
  if (issues && !file) return { labels: label ?? [] };
  if (file === "-" && !issues && !label) return { name: "stdin", text: await readText(process.stdin) };
  if (file && !issues && !label) return { name: file, text: readInput(file), path: realpathSync(file) };
  throw new GigaError("invalid_input", say("cli.importNeedsOneSource"));
}

function defineImport(group: Command, cli: Cli): void {
  const command = group
    .command("import")
    .description("Add tasks from a Markdown checklist, a YAML file or the issues on your forge")
    .argument("[file]", "- reads a checklist from stdin")
    .option("--issues", "take the open issues, from GitHub, GitLab or Gitea")
    .option("--github", "the same as --issues")
    .option("--label <label>", "only issues with this label (repeatable)", collect)
    .option("--dry-run", "show how the list is read, and add nothing");
  addTaskOptions(command).action(
    async (file: string | undefined, flags: RunFlags & { github?: boolean; dryRun?: boolean }) => {
      const { dryRun = false } = flags;
      const body = { source: await sourceOf(file, flags), settings: settingsFrom(cli, flags), dryRun };
      const imported = await cli.call("POST /api/backlog/import", {
        body: { ...body, ...cli.here() },
      });
      cli.out.result(imported, (result, paint) => showImported(result, dryRun, paint));
      if (cli.out.json) return;
      for (const part of imported.leftOut) cli.out.note(`${cli.out.stderr.paint.yellow("left out:")} ${oneLine(part)}`);
    },
  );
}

function editInEditor({ env, isInteractive }: Cli, text: string): string {
  const editor = env.VISUAL || env.EDITOR || (isInteractive() && "vi");
  if (!editor) throw new GigaError("invalid_input", say("cli.nothingToEdit"));
  const folder = mkdtempSync(join(tmpdir(), "giga-task-"));
  const file = join(folder, "task.md");
  try {
    writeFileSync(file, `${text}\n`);
    // As in git, the editor is a shell line, which may have arguments.
    const { status } = spawnSync("/bin/sh", ["-c", `${editor} "$1"`, editor, file], { stdio: "inherit" });
    if (status === 0) return readInput(file).trimEnd();
    throw new GigaError("canceled", say("cli.editorFailed", { editor }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function defineEdit(group: Command, cli: Cli): void {
  const command = group
    .command("edit")
    .description("Change a task; with no option, its prompt opens in your editor")
    .argument("<task>")
    .argument("[prompt]", "the same as --prompt")
    .option("--prompt <text>", "its new prompt; - reads it from stdin")
    .option("--title <title>", "its new title, which is also its commit's subject")
    .option(...AFTER)
    .option("--no-after", "let it come after no task");
  addTaskOptions(command).action(async (id: string, argument: string | undefined, flags: TaskFlags) => {
    const { cwd } = cli;
    const hasOptions = Object.keys(flags).some((name) => command.getOptionValueSource(name) === "cli");
    let prompt = argument ?? flags.prompt;
    if (prompt !== undefined) prompt = await orStdin(prompt);
    else if (!hasOptions) {
      prompt = editInEditor(cli, (await cli.call("GET /api/tasks/{id}", { id, query: { cwd } })).prompt);
    }
    const after = flags.after === false ? [] : flags.after;
    const body = {
      prompt,
      after,
      title: flags.title,
      settings: settingsFrom(cli, flags),
      cwd,
      env: cli.runEnvironment(),
    };
    cli.out.result(await cli.call("PATCH /api/tasks/{id}", { id, body }), showTask);
  });
}

/** The commands that write the backlog. */
export function defineWriting(group: Command, cli: Cli): void {
  defineAdd(group, cli);
  defineImport(group, cli);
  defineEdit(group, cli);
}

import { text } from "node:stream/consumers";
import type { Command } from "commander";
import type { Deleted } from "../../execution/api.ts";
import type { Session, SessionDetail } from "../../sessions/api.ts";
import type { Cli } from "../context.ts";
import { deliverText } from "../files.ts";
import { choice, examples, ID_HELP, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation, targetOf } from "../targets.ts";
import { ago, oneLine, type Paint, plain, showFacts, table } from "../terminal/text.ts";
import { showChangeState, showStatus } from "../terminal/views.ts";
import { defineSessionFiles } from "./session-files.ts";

interface ListFlags {
  here?: boolean;
  archived?: boolean;
  limit?: number;
  cursor?: string;
}

const SWITCHES = [
  ["pin", "Keep a session at the top of the list", { pinned: true }, "Pinned"],
  ["unpin", "Let a pinned session take its place by date again", { pinned: false }, "Unpinned"],
  ["archive", "Hide a session from the list; a new run brings it back", { archived: true }, "Archived"],
  ["unarchive", "Show an archived session in the list again", { archived: false }, "Unarchived"],
] as const;

function rowOf({ id, status, agent, updatedAt, changes, changeState, pinned, title }: Session, paint: Paint): string[] {
  const lines = changes.files > 0 ? ` ${paint.green(`+${changes.added}`)} ${paint.red(`-${changes.removed}`)}` : "";
  const change = showChangeState(changeState, paint) + lines;
  return [id, showStatus(status, paint), agent ?? "", ago(updatedAt), change, `${pinned ? "★ " : ""}${oneLine(title)}`];
}

function showDeleted({ ref, keptFolder, teardownFailure }: Deleted): string {
  if (keptFolder) {
    return `Deleted. The repository no longer knows its worktree, so the files stay in ${oneLine(keptFolder)}.`;
  }
  const deleted = ref ? `Deleted. Its files are saved as ${ref}.` : "Deleted.";
  return teardownFailure ? `${deleted}\n${oneLine(teardownFailure.message)}` : deleted;
}

function defineList(command: Command, cli: Cli): void {
  command
    .option("--here", "only this project's sessions")
    .option("--archived", "list the archived sessions instead")
    .option("-n, --limit <n>", "how many to list (default: 50)", wholeNumber)
    .option("--cursor <cursor>", "the nextCursor of the page before")
    .action(async (words: string[], { here, archived, limit, cursor }: ListFlags) => {
      const query = {
        q: words.join(" "),
        cwd: here ? cli.cwd : undefined,
        archived: String(archived ?? false),
        limit,
        cursor,
      };
      cli.out.list(await cli.call("GET /api/sessions", { query }), {
        heading: ["SESSION", "STATUS", "AGENT", "ACTIVE", "CHANGE", "TITLE"],
        row: rowOf,
        empty: query.q || archived ? "No session matches." : 'No sessions yet. Start one with `giga run "…"`.',
      });
    });
}

function showSession(session: SessionDetail, paint: Paint): string {
  const { workspace, actions } = session;
  const steps = (["apply", "land", "commit", "push", "pr", "discard"] as const).map((name) => [
    name,
    actions[name].reason?.message ?? `giga ${name} ${session.id}`,
  ]);
  const facts = [
    ["project", session.project],
    ["workspace", `${workspace.path}${workspace.state === "discarded" ? " (discarded)" : ""}`],
    ["branch", workspace.branch ?? "none"],
    ...(workspace.port ? [["port", String(workspace.port)]] : []),
    ...(session.forkedFrom ? [["forked from", session.forkedFrom]] : []),
    ...steps,
  ];
  return `${table([rowOf(session, paint)])}\n${showFacts(facts, paint)}`;
}

async function exportSession(cli: Cli, id: string, flags: { format?: string; output?: string }): Promise<void> {
  const impliesJson = flags.output ? flags.output.endsWith(".json") : cli.out.json;
  const asJson = flags.format ? flags.format === "json" : impliesJson;
  const content = await text(
    await cli.open("GET /api/sessions/{id}/export", {
      id,
      query: { format: asJson ? "json" : "markdown" },
    }),
  );
  const { output } = flags;
  if (!output && asJson) return cli.out.stdout.write(`${content}\n`);
  if (!output) {
    return cli.out.result({ markdown: content }, () =>
      (cli.out.stdout.isTerminal ? plain(content) : content).trimEnd(),
    );
  }
  await deliverText(cli, content, output);
}

export const defineSession: Define = (group, cli) => {
  const withId = (name: string, summary: string): Command =>
    group.command(name).description(summary).argument("[id]", ID_HELP);
  const latest = (typed?: string): Promise<string> => targetOf(cli, typed, "latest");
  examples(
    group,
    "giga session search login timeout",
    "giga session export ses_9k --output notes.md",
    "giga session fork ses_9k",
  );

  defineList(
    group
      .command("list")
      .description("List sessions, pinned first")
      .argument("[words...]", "only those that mention all of these"),
    cli,
  );
  defineList(
    group.command("search").description("Find sessions by their titles, prompts and answers").argument("<words...>"),
    cli,
  );
  withId("show", "Show a session and its workspace").action(async (typed?: string) => {
    cli.out.result(await cli.call("GET /api/sessions/{id}", { id: await latest(typed) }), showSession);
  });
  group
    .command("rename")
    .description("Change a session's title")
    .argument("<id>")
    .argument("<title...>")
    .action(async (typed: string, words: string[]) => {
      const session = await cli.call("PATCH /api/sessions/{id}", {
        id: await latest(typed),
        body: { title: words.join(" ") },
      });
      cli.out.result(session, ({ title }) => `Renamed to "${oneLine(title)}".`);
    });
  for (const [name, summary, body, done] of SWITCHES) {
    withId(name, summary).action(async (typed?: string) => {
      cli.out.result(
        await cli.call("PATCH /api/sessions/{id}", { id: await latest(typed), body }),
        ({ title }) => `${done} "${oneLine(title)}".`,
      );
    });
  }
  defineSessionFiles(group, cli);
  withId("fork", "Copy a session's history and files into a new one")
    .option("--title <title>", "the copy's title")
    .action(async (typed: string | undefined, { title }: { title?: string }) => {
      cli.out.result(
        await cli.call("POST /api/sessions/{id}/fork", { id: await latest(typed), body: { title } }),
        ({ id }) => id,
      );
    });
  withId("export", "Write a session out as Markdown or JSON")
    .addOption(choice("--format <format>", "default: by the file's name, else markdown", ["markdown", "md", "json"]))
    .option("-o, --output <file>", "write to this file")
    .action(async (typed: string | undefined, flags: { format?: string; output?: string }) =>
      exportSession(cli, await latest(typed), flags),
    );
  group
    .command("delete")
    .description("Delete a conversation for good; work that was not applied is saved to a ref")
    .argument("<id>")
    .option("-y, --yes", "do not ask")
    .action(async (typed: string, { yes }: { yes?: boolean }) => {
      const { id, title } = await cli.call("GET /api/sessions/{id}", { id: await latest(typed) });
      await requireConfirmation(cli, yes, `Delete "${oneLine(title)}" for good?`);
      cli.out.result(await cli.call("DELETE /api/sessions/{id}", { id }), showDeleted);
    });
};

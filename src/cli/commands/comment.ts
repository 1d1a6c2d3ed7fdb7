import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import type { Command } from "commander";
import { quoteComment } from "../../contracts/comment-words.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { countOf } from "../../core/text.ts";
import type { LineComment } from "../../review/api.ts";
import { changeTarget } from "../changes.ts";
import { removeComments, sendWithComments, unsentComments } from "../comments.ts";
import type { Cli } from "../context.ts";
import { addDeliveryOptions, type Delivery, deliver } from "../following/delivery.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { plain } from "../terminal/text.ts";

interface Flags {
  session?: string;
}

const PLACE = ["<place>", "FILE:LINE, with the file's path as the diff shows it"] as const;

const pageOf = (items: LineComment[]) => ({ items, nextCursor: null });

function placeOf(place: string): { path: string; line: number } {
  const [, path, line] = /^(.+):([1-9]\d{0,8})$/s.exec(place) ?? [];
  if (!path) throw new GigaError("invalid_input", say("cli.commentPlace", { place }));
  return { path: posix.normalize(path), line: Number(line) };
}

async function add(cli: Cli, place: string, text: string, flags: Flags): Promise<void> {
  const { path, line } = placeOf(place);
  if (text.trim() === "") throw new GigaError("invalid_input", say("cli.commentEmpty"));
  const target = await changeTarget(cli, flags.session, "latest");
  const query = { scope: "session", patches: "false" } as const;
  const { sessionId: id, to: tree } = await cli.call("GET /api/sessions/{id}/diff", { id: target, query });
  const file = await cli.call("GET /api/sessions/{id}/files", { id, query: { path } });
  const lines = file.kind === "file" && file.text ? file.text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  // Only the start of a large file is read, so a later line goes without its quote.
  const code = lines[line - 1] ?? (lines.length > 0 && file.truncated ? "" : undefined);
  if (code === undefined) throw new GigaError("not_found", say("cli.commentLine", { path, line }));
  const body = { id: randomUUID(), path, line, removed: false, tree, code, text };
  await cli.call("PUT /api/sessions/{id}/comments", { id, body });
  cli.out.result(body, (comment) => plain(quoteComment(comment)));
}

async function list(cli: Cli, flags: Flags): Promise<void> {
  const comments = await unsentComments(cli, await changeTarget(cli, flags.session, "latest"));
  const none = "No unsent comments. Add one with `giga comment add`.";
  cli.out.result(pageOf(comments), ({ items }) => plain(items.map(quoteComment).join("\n\n")) || none);
}

async function remove(cli: Cli, place: string, flags: Flags): Promise<void> {
  const { path, line } = placeOf(place);
  const id = await changeTarget(cli, flags.session, "latest");
  const comments = (await unsentComments(cli, id)).filter((one) => one.path === path && one.line === line);
  if (comments.length === 0) throw new GigaError("not_found", say("cli.noComments", { place }));
  await removeComments(cli, id, comments);
  cli.out.result(pageOf(comments), ({ items }) => `Removed ${countOf(items.length, "comment")}.`);
}

async function send(cli: Cli, text: string, flags: Flags & Delivery): Promise<void> {
  const { id } = await cli.call("GET /api/sessions/{id}", { id: await changeTarget(cli, flags.session, "latest") });
  if ((await unsentComments(cli, id)).length === 0) {
    throw new GigaError("not_found", say("cli.noComments", { place: id }));
  }
  const started = sendWithComments(cli, id, text, (prompt) =>
    cli.call("POST /api/runs", { body: { prompt, sessionId: id, env: cli.runEnvironment() } }),
  );
  await deliver(cli, started, flags);
}

export const defineComment: Define = (group, cli) => {
  examples(group, 'giga comment add src/cart.ts:12 "This can be null"', "giga comment", "giga comment send");
  const subcommand = (name: string, description: string): Command =>
    group
      .command(name, { isDefault: name === "list" })
      .description(description)
      .option("--session <id>", "a run or session id; by default, this project's latest");
  subcommand("list", "List the comments that have not gone to the agent").action((flags: Flags) => list(cli, flags));
  subcommand("add", "Comment on a line of the session's files")
    .argument(...PLACE)
    .argument("<text...>")
    .action((place: string, words: string[], flags: Flags) => add(cli, place, words.join(" "), flags));
  subcommand("remove", "Remove the comments on a line")
    .argument(...PLACE)
    .action((place: string, flags: Flags) => remove(cli, place, flags));
  const sending = subcommand("send", "Send the comments to the agent, as its next turn").argument("[message...]");
  addDeliveryOptions(sending, cli);
  sending.action((words: string[], flags: Flags & Delivery) => send(cli, words.join(" "), flags));
};

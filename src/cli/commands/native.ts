import type { Command } from "commander";
import { countOf, truncate } from "../../core/text.ts";
import { addDeliveryOptions, type Delivery, deliver } from "../following/delivery.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { addRunOptions, askForTrust, type RunFlags, requestFrom } from "../run-options.ts";
import { ago, indent, oneLine, plain } from "../terminal/text.ts";
import { defineOpening } from "./terminal.ts";

export const defineNative: Define = (group, cli) => {
  examples(
    group,
    "giga native list",
    "giga native list rate limit",
    'giga native continue 01a2ae38 "now add the test"',
    "giga native open",
  );
  const withId = (name: string, summary: string): Command =>
    group.command(name).description(summary).argument("<conversation>", "a conversation's id, or the start of one");
  group
    .command("list")
    .description("List this project's conversations in the agents' own history")
    .argument("[words...]", "only conversations that have these words")
    .option("-a, --agent <id>", "only this agent's")
    .option("-n, --limit <n>", "how many", wholeNumber, 30)
    .option("--cursor <cursor>", "the nextCursor of the page before")
    .action(async (words: string[], { agent, limit, cursor }: { agent?: string; limit: number; cursor?: string }) => {
      const page = await cli.call("POST /api/native/discover", {
        body: { ...cli.here(), q: words.join(" "), agent, limit, cursor },
      });
      cli.out.list(page, {
        row: ({ id, agent: owner, updatedAt, turns, prompt }) => [
          oneLine(id),
          owner,
          ago(updatedAt),
          countOf(turns, "turn"),
          truncate(oneLine(prompt), 70),
        ],
        empty:
          words.length > 0
            ? "No conversation matches."
            : "The agents have no conversations of their own in this project.",
      });
      if (cli.out.json) return;
      for (const { path, reason } of page.skipped) {
        cli.out.note(`${cli.out.stderr.paint.yellow("skipped:")} ${oneLine(`${path}: ${reason}`)}`);
      }
    });
  withId("show", "Print a conversation, with secrets hidden").action(async (id: string) =>
    cli.out.result(await cli.call("POST /api/native/{id}/preview", { id, body: cli.here() }), ({ messages }, paint) =>
      messages
        .map(({ role, text }) => {
          if (role === "user") return paint.bold(indent(plain(text), "› "));
          return role === "tool" ? paint.dim(oneLine(text)) : plain(text);
        })
        .join("\n\n"),
    ),
  );
  withId("import", "Make a session of a conversation. Doing it again adds only what is new").action(
    async (id: string) =>
      cli.out.result(
        await cli.call("POST /api/native/{id}/import", { id, body: cli.here() }),
        ({ sessionId, added }) => `Added ${countOf(added, "turn")} to ${sessionId}.`,
      ),
  );
  const next = addRunOptions(
    withId("continue", "Import a conversation, and send its next message").argument("<prompt...>"),
  );
  addDeliveryOptions(next, cli);
  next.action(async (id: string, words: string[], flags: RunFlags & Delivery) => {
    const { sessionId } = await cli.call("POST /api/native/{id}/import", { id, body: cli.here() });
    await deliver(
      cli,
      cli.call("POST /api/runs", {
        body: { ...requestFrom(cli, words.join(" "), flags), sessionId, untrusted: await askForTrust(cli, flags) },
      }),
      flags,
    );
  });
  defineOpening(
    group
      .command("open")
      .description("Open a session in its agent's own terminal UI. What is said there joins the session"),
    cli,
    true,
  );
};

import { basename } from "node:path";
import type { GrantScope, InboxItem } from "../../contracts/permissions.ts";
import { withoutTwins } from "../../contracts/twins.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Cli } from "../context.ts";
import { clearAttention, showAttention } from "../following/attention.ts";
import { choice, examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { ago, indent, oneLine } from "../terminal/text.ts";
import { howToAnswer, showRequest, VERBS } from "../terminal/views.ts";

const ITEM_HELP = "an id from `giga inbox`, or the start of one";

function subjectOf(item: InboxItem): string {
  if (item.kind === "approval") return `${VERBS[item.action.kind]} ${oneLine(item.action.target)}`;
  return item.kind === "plan" ? "the plan" : oneLine(item.question);
}

async function askerOf(cli: Cli, item: InboxItem): Promise<string> {
  const { agent, title, project } = await cli.call("GET /api/sessions/{id}", { id: item.sessionId });
  const asker = item.kind === "approval" && item.workflow ? "a workflow" : (agent ?? "a command");
  return oneLine(`${asker} in ${basename(project)}: ${title}`);
}

/** An id is never guessed here: what waits can change between looking and answering. */
function idOf(cli: Cli, typed: string): string {
  if (typed !== "") return typed;
  throw new GigaError("invalid_input", say("cli.emptyRequestId", { flags: cli.out.json ? " --json" : "" }));
}

export const defineInbox: Define = (command, cli) => {
  command
    .option("--all", "also list failures and finished work that you have not seen")
    .option("--clear", "mark those as seen");
  examples(command, "giga inbox", "giga inbox --all", "giga inbox --json").action(
    async (flags: { all?: boolean; clear?: boolean }) => {
      if (flags.clear) return clearAttention(cli);
      if (flags.all) return showAttention(cli);
      const inbox = await cli.call("GET /api/inbox");
      const page = { ...inbox, items: withoutTwins(inbox.items) };
      const askers = cli.out.json ? [] : await Promise.all(page.items.map((item) => askerOf(cli, item)));
      cli.out.result(page, ({ items }, paint) =>
        items
          .map(
            (item, index) =>
              `${paint.yellow(item.kind)} from ${askers[index]} ${paint.dim(`· ${item.runId} · ${ago(item.createdAt)}`)}\n${indent(`${showRequest(item, paint)}\n${paint.dim(howToAnswer(item))}`)}`,
          )
          .join("\n\n"),
      );
      if (page.items.length === 0) cli.out.aside("Nothing is waiting for you.");
    },
  );
};

export const defineApprove: Define = (command, cli) => {
  command
    .argument("<id>", ITEM_HELP)
    .addOption(
      choice("--for <scope>", "allow exactly the same action again; for a project, this lasts 30 days", [
        "once",
        "session",
        "project",
      ]),
    );
  examples(command, "giga approve ask_7c", "giga approve ask_7c --for session").action(
    async (id: string, flags: { for?: GrantScope }) => {
      const resolved = await cli.call("POST /api/inbox/{id}/approve", {
        id: idOf(cli, id),
        body: { scope: flags.for, env: cli.runEnvironment() },
      });
      cli.out.result(resolved, ({ item, run }) =>
        run ? `Accepted the plan. Follow it with: giga logs --follow ${run.id}` : `Allowed: ${subjectOf(item)}`,
      );
    },
  );
};

export const defineDeny: Define = (command, cli) => {
  command.argument("<id>", ITEM_HELP).option("--reason <text>", "recorded, and passed on where the agent takes one");
  examples(command, 'giga deny ask_7c --reason "use the local copy"').action(
    async (id: string, { reason }: { reason?: string }) => {
      cli.out.result(
        await cli.call("POST /api/inbox/{id}/deny", { id: idOf(cli, id), body: { reason } }),
        ({ item }) => `Denied: ${subjectOf(item)}`,
      );
    },
  );
};

export const defineAnswer: Define = (command, cli) => {
  command.argument("<id>", ITEM_HELP).argument("<text...>", "a choice's number, or your own words");
  examples(command, "giga answer ask_7c 2", 'giga answer ask_7c "keep the old name"').action(
    async (id: string, words: string[]) => {
      const resolved = await cli.call("POST /api/inbox/{id}/answer", {
        id: idOf(cli, id),
        body: { text: words.join(" ") },
      });
      cli.out.result(resolved, ({ item }) => `Answered: ${subjectOf(item)}`);
    },
  );
};

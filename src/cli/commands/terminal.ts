import type { Command } from "commander";
import { theOnly } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import type { Cli } from "../context.ts";
import { attach, terminalSize } from "../following/attaching.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { ago } from "../terminal/text.ts";

interface Flags {
  agent?: string | boolean;
  model?: string;
  force?: boolean;
  detach?: boolean;
}

const OUTSIDE_SANDBOX = "This terminal is not sandboxed. To run the session's code in its sandbox, use `giga exec`.";

/** `agent` is what the command opens when its flags do not say. */
export function defineOpening(command: Command, cli: Cli, agent: boolean): void {
  command
    .argument("[id]", ID_HELP)
    .option("-a, --agent [id]", "open an agent's own terminal UI (default: the session's agent)")
    .option("-m, --model <model>", "the model for that agent")
    .option("--force", "resume although the agent's version, model, account or folder has changed")
    .option("-d, --detach", "print the terminal's id, and do not attach")
    .action(async (typed: string | undefined, { detach, model, force, ...flags }: Flags) => {
      const body = { agent: flags.agent ?? agent, model, force, ...terminalSize(), env: cli.runEnvironment() };
      const terminal = await cli.call("POST /api/sessions/{id}/terminals", {
        id: await targetOf(cli, typed, "latest"),
        body,
      });
      const latest = await cli.call("GET /api/runs/{id}", { id: terminal.sessionId }).catch(() => undefined);
      if (latest?.settings.permissions === "sandbox") cli.out.note(OUTSIDE_SANDBOX);
      if (detach || cli.out.json) cli.out.result(terminal, ({ id }) => id);
      else await attach(cli, terminal.id);
    });
}

async function onlyOne(cli: Cli, typed: string | undefined): Promise<string> {
  if (typed) return typed;
  const open = (await cli.call("GET /api/terminals")).items.filter(({ status }) => status === "running");
  return theOnly(open, (isAmbiguous) => say("cli.terminalUnclear", { isAmbiguous })).id;
}

export const defineTerminal: Define = (group, cli) => {
  examples(group, "giga terminal open", "giga terminal open ses_4f --agent", "giga terminal attach");
  defineOpening(group.command("open").description("Open a shell in a session's worktree"), cli, false);
  group
    .command("list")
    .description("List the terminals")
    .action(async () =>
      cli.out.list(await cli.call("GET /api/terminals"), {
        row: ({ id, sessionId, agent, status, startedAt }) => [id, sessionId, agent ?? "shell", status, ago(startedAt)],
        empty: "No terminals yet. Open one with `giga terminal open`.",
      }),
    );
  group
    .command("attach")
    .description("Join a terminal. Ctrl-] detaches, and it goes on")
    .argument("[terminal]", "default: the one that is open")
    .action(async (typed?: string) => attach(cli, await onlyOne(cli, typed)));
  group
    .command("close")
    .description("End a terminal and all that it started")
    .argument("[terminal]", "default: the one that is open")
    .action(async (typed?: string) =>
      cli.out.result(
        await cli.call("DELETE /api/terminals/{id}", { id: await onlyOne(cli, typed) }),
        ({ id }) => `Ended ${id}.`,
      ),
    );
};

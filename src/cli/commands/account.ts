import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { passThrough } from "../starting/passthrough.ts";
import { requireConfirmation } from "../targets.ts";
import { oneLine, table } from "../terminal/text.ts";

export const defineAccount: Define = (group, cli) => {
  examples(group, "giga account login claude work", 'giga run "…" --agent claude --account work');
  group
    .command("list")
    .description("List each agent's accounts, and whether they are signed in")
    .argument("[agent]")
    .action(async (agent?: string) =>
      cli.out.result(
        await cli.call("POST /api/accounts/probe", { body: { agent, env: cli.runEnvironment() } }),
        ({ items }, paint) =>
          table(
            items.map((item) => [
              item.agent,
              item.name ?? paint.dim("its own"),
              item.status === "ready" ? paint.green("signed in") : paint.yellow(item.status),
            ]),
          ),
      ),
    );
  for (const step of ["login", "logout"] as const) {
    group
      .command(step)
      .description(`Run the agent's own ${step}, for a named account or for its usual one`)
      .usage("<agent> [name] [-- args...]")
      .argument("<agent>")
      .argument("[words...]", "the account's name; what follows -- goes to the agent")
      .action(async (agent: string, words: string[]) => {
        const passed = process.argv.includes("--") ? process.argv.slice(process.argv.indexOf("--") + 1) : [];
        const name = words.length > passed.length ? words[0] : undefined;
        const { command, env } = await cli.call("POST /api/accounts", {
          body: { agent, name, step, env: cli.runEnvironment() },
        });
        passThrough(command[0] ?? agent, [...command.slice(1), ...passed], env);
      });
  }
  group
    .command("remove")
    .description("Delete a named account, with its login and the agent's own conversations")
    .argument("<agent>")
    .argument("<name>")
    .option("-y, --yes", "do not ask")
    .action(async (agent: string, id: string, { yes }: { yes?: boolean }) => {
      await requireConfirmation(cli, yes, `Delete the ${oneLine(agent)} account ${oneLine(id)}?`);
      cli.out.result(
        await cli.call("DELETE /api/accounts/{id}", { id, query: { agent } }),
        () => `Removed ${oneLine(id)}.`,
      );
    });
};

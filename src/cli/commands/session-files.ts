import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { changeTarget } from "../changes.ts";
import type { Cli } from "../context.ts";
import { saveOutput } from "../files.ts";
import { deliver } from "../following/delivery.ts";
import { ID_HELP } from "../parser.ts";
import { targetOf } from "../targets.ts";
import { oneLine } from "../terminal/text.ts";

/** The `giga session` subcommands that are about a session's files. */
export function defineSessionFiles(group: Command, cli: Cli): void {
  group
    .command("update")
    .description("Merge the base branch's new commits into a session")
    .argument("[id]", ID_HELP)
    .option("--from <ref>", "default: the branch that it began from")
    .option("--resolve", "hand conflicts to the agent")
    .action(async (typed: string | undefined, { from, resolve: handOver }: { from?: string; resolve?: boolean }) => {
      const body = { from, resolve: handOver, env: cli.runEnvironment() };
      const result = await cli.call("POST /api/sessions/{id}/update", {
        id: await changeTarget(cli, typed, "latest"),
        body,
      });
      cli.out.result(
        result,
        ({ updated, from: name }) => `${updated ? "Updated from" : "Already up to date with"} ${oneLine(name)}.`,
      );
      if (result.run && !cli.out.json) await deliver(cli, Promise.resolve(result.run), {});
    });
  group
    .command("artifacts")
    .description("List a session's patch, pull request draft, check output and new files")
    .argument("[id]", ID_HELP)
    .option("-o, --output <folder>", "write them into this folder")
    .action(async (typed: string | undefined, { output }: { output?: string }) => {
      const id = await targetOf(cli, typed, "latest");
      const page = await cli.call("GET /api/sessions/{id}/artifacts", { id });
      for (const { name } of output ? page.items : []) {
        const path = join(output ?? "", name);
        mkdirSync(dirname(path), { recursive: true });
        await saveOutput(path, await cli.open("GET /api/sessions/{id}/artifact", { id, query: { name } }));
      }
      cli.out.result(page, ({ items }) => items.map(({ name }) => oneLine(join(output ?? "", name))).join("\n"));
    });
}

import type { Command } from "commander";
import type { Cli } from "../context.ts";
import { oneLine } from "../terminal/text.ts";

type Removal = `DELETE /api/${"harnesses" | "catalog/sources" | "mcp" | "plugins" | "skills"}/{id}`;

/** For what goes by its name, with no question asked. */
export function defineRemove(group: Command, cli: Cli, route: Removal, argument: string, summary: string): void {
  group
    .command("remove")
    .description(summary)
    .argument(argument)
    .action(async (id: string) => cli.out.result(await cli.call(route, { id }), () => `Removed ${oneLine(id)}.`));
}

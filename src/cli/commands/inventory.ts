import { createRequire } from "node:module";
import type { Command } from "commander";
import type { Item } from "../../diagnostics/api.ts";
import { examples } from "../parser.ts";
import type { DefineReflective } from "../registry.ts";

function commandsUnder(command: Command, path: string): Item[] {
  const shape = [
    ...command.registeredArguments.map(
      (argument) =>
        `${argument.required ? "<" : "["}${argument.name()}${argument.variadic ? "..." : ""}${argument.required ? ">" : "]"}`,
    ),
    ...command.options.flatMap(({ flags, hidden, long }) => (hidden || long === "--json" ? [] : flags)),
  ];
  const own = command.commands.length > 0 ? [] : [{ name: path, summary: command.description(), shape }];
  return [...own, ...command.commands.flatMap((sub) => commandsUnder(sub, `${path} ${sub.name()}`))];
}

export const defineInventory: DefineReflective = (command, cli, program) => {
  examples(command, "giga inventory", "giga inventory --json").action(async () => {
    const { inventoryOf, renderInventory } = await (await import("../../diagnostics/api.ts")).loadInventory();
    const { ROUTES } = await (await import("../../ui/api.ts")).loadRoutes();
    const library = createRequire(import.meta.filename)("../index.mjs");
    cli.out.result(
      inventoryOf({ commands: commandsUnder(await program(() => true), "giga"), routes: ROUTES, library }),
      renderInventory,
    );
  });
};

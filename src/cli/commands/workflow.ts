import { InvalidArgumentError } from "commander";
import { DETACH, defineListing, defineStarted, followAutomation } from "../following/automation.ts";
import { choice, examples, ID_HELP, ON } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { oneLine } from "../terminal/text.ts";

function input(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("It must be NAME=VALUE.");
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

export const defineAgent: Define = (group, cli) => {
  defineListing(examples(group, "giga agent show reviewer", 'giga run "…" --agent reviewer@claude'), cli, "agents");
};

export const defineWorkflow: Define = (group, cli) => {
  examples(group, 'giga workflow run plan-implement-review --input task="add a --json flag"')
    .command("run")
    .description("Start a workflow")
    .argument("<name>")
    .option("-i, --input <name=value>", "a value for one of its inputs (repeatable)", input)
    .option(...ON)
    .option(...DETACH)
    .action(async (id: string, flags: { input?: Record<string, string>; detach?: boolean; on?: string }) => {
      await followAutomation(
        cli,
        await cli.call("POST /api/workflows/{id}/start", {
          id,
          body: { inputs: flags.input, on: flags.on, ...cli.here() },
        }),
        flags,
      );
    });
  defineListing(group, cli, "workflows");
  defineStarted(group, cli, "workflow");
};

export const definePromote: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .addOption(choice("--to <kind>", "the kind of file", ["agent", "workflow", "eval"]).makeOptionMandatory())
    .requiredOption("--name <name>", "the file's name");
  examples(command, "giga promote --to eval --name cart-total").action(
    async (typed: string | undefined, { to, name }: { to: "agent" | "workflow" | "eval"; name: string }) => {
      cli.out.result(
        await cli.call("POST /api/runs/{id}/promote", {
          id: await targetOf(cli, typed, "latest"),
          body: { kind: `${to}s`, name },
        }),
        ({ path }) => `Wrote ${oneLine(path)}.`,
      );
    },
  );
};

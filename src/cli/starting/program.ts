import { Command } from "commander";
import { GigaError } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { VERSION } from "../../core/version.ts";
import { COMMANDS } from "../commands/table.ts";
import type { Cli } from "../context.ts";

const EPILOGUE = `
An agent's own command:
  codex | claude | gemini | opencode ARGS...
The same on a provider: --provider ID --model M codex ARGS...

The main job:
  giga run "fix the failing test" --agent codex --check "npm test"
  giga diff && giga apply

\`giga help COMMAND\` shows a command's options and examples.`;

const MAX_GUESSES = 3;

const pathOf = (command: Command): string => (command.parent ? `${pathOf(command.parent)} ` : "") + command.name();

function refuseUsage(command: Command): Command {
  return command.exitOverride((error) => {
    if (error.exitCode === 0) throw error;
    const path = pathOf(command);
    const fault =
      error.code === "commander.help"
        ? say("cli.needsSubcommand", { command: path })
        : error.message.replace(/^error: /, "");
    throw new GigaError("invalid_input", joined([fault, say("cli.seeHelp", { command: path })]));
  });
}

function finish(command: Command): void {
  // A group takes it too, so that a missing subcommand is reported as that.
  refuseUsage(command).option("--json", "print the result as JSON");
  command.commands.forEach(finish);
}

/** Only the commands that are `wanted` are loaded. The rest have just their summary. */
export async function buildProgram(cli: Cli, wanted: (name: string) => boolean): Promise<Command> {
  const program = refuseUsage(new Command("giga"))
    .description("Runs coding agents in their own git worktrees, asks before risky steps, and lands what you reviewed.")
    .version(VERSION, "-V, --version", "print the version")
    .helpOption("-h, --help", "show help")
    .option("--all", "with --help, list every command")
    .helpCommand(false)
    .enablePositionalOptions()
    .configureOutput({ outputError() {} })
    .addHelpText("after", EPILOGUE);
  for (const [heading, entries] of Object.entries(COMMANDS)) {
    for (const [name, { summary, load }] of Object.entries(entries)) {
      const command = program.command(name).description(summary).helpGroup(heading);
      if (!wanted(name)) continue;
      (await load())(command, cli, (others) => buildProgram(cli, others));
      finish(command);
    }
  }
  return program;
}

/** `giga trust` is a fair guess at `giga project trust`. Any other unknown word is left to the parser. */
export async function refuseMisplaced(cli: Cli, word: string): Promise<void> {
  if (word.startsWith("-") || Object.values(COMMANDS).some((entries) => word in entries)) return;
  const meant = (await buildProgram(cli, () => true)).commands
    .flatMap(({ commands }) => commands)
    .filter((command) => command.name() === word)
    .sort((a, b) => Number(b.parent?.name() === "session") - Number(a.parent?.name() === "session"))
    .slice(0, MAX_GUESSES);
  if (meant.length === 0) return;
  throw new GigaError(
    "invalid_input",
    say("cli.unknownCommand", { word, guesses: meant.map((command) => `\`${pathOf(command)}\``).join(", ") }),
  );
}

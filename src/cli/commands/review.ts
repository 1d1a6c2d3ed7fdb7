import { resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import { GigaError } from "../../core/errors.ts";
import { countOf } from "../../core/text.ts";
import type { Cli } from "../context.ts";
import { type ApplyChoice, applyChange, printDiff } from "../landing.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation, targetOf } from "../targets.ts";
import { oneLine } from "../terminal/text.ts";
import { showFiles } from "../terminal/views.ts";

interface DiffFlags {
  all?: boolean;
  turn?: boolean;
  stat?: boolean;
  patch?: boolean;
}

function addTarget(command: Command): Command {
  return command
    .usage("[options] [id] [-- path...]")
    .argument("[id]", ID_HELP)
    .argument("[path...]", "only these files or folders");
}

/** As in git, what follows `--` is a path, so `giga apply -- src` names no id. */
function splitTarget(cli: Cli, command: Command): { typed: string | undefined; paths: string[] } {
  const dashes = process.argv.indexOf("--");
  const allArePaths = dashes !== -1 && process.argv.length - dashes - 1 === command.args.length;
  const [typed, ...paths] = allArePaths ? [undefined, ...command.args] : command.args;
  return { typed, paths: paths.map((path = "") => resolve(cli.cwd, path)) };
}

export const defineDiff: Define = (command, cli) => {
  addTarget(command)
    .option("--stat", "list the files only")
    .addOption(new Option("--turn", "only what this run changed").conflicts("all"))
    .option("--all", "the whole session, including what was applied")
    .addOption(new Option("--patch", "the whole patch with binary files, for git apply").conflicts(["stat", "json"]));
  examples(command, "giga diff", "giga diff run_4f --turn -- src", "giga diff --patch > change.patch").action(
    async () => {
      const flags = command.opts<DiffFlags>();
      const { typed, paths } = splitTarget(cli, command);
      const id = await targetOf(cli, typed, "latest");
      const scope = flags.turn ? "turn" : flags.all ? "session" : "pending";
      if (!flags.patch) return void (await printDiff(cli, id, { scope, paths, stat: flags.stat }));
      if (cli.out.stdout.isTerminal) {
        throw new GigaError("invalid_input", {
          message: "--patch prints raw bytes, which could upset a terminal.",
          remedy: "Send it to a file or a pipe.",
        });
      }
      await pipeline(
        await (await cli.client()).open("GET /api/sessions/{id}/patch", { id, query: { scope, path: paths } }),
        process.stdout,
      );
    },
  );
};

export const defineApply: Define = (command, cli) => {
  addTarget(command)
    .option("--expect <digest>", "refuse unless the change has this digest")
    .addOption(new Option("--undo", "take the latest apply back out of your checkout").conflicts("expect"))
    .option("-y, --yes", "do not ask about a change that you have not seen");
  examples(command, "giga diff && giga apply", "giga apply -- src/parser.ts", "giga apply --undo").action(async () => {
    const flags = command.opts<ApplyChoice & { undo?: boolean }>();
    const { typed, paths } = splitTarget(cli, command);
    if (!flags.undo) return void (await applyChange(cli, await targetOf(cli, typed, "changed"), { ...flags, paths }));
    if (paths.length > 0)
      throw new GigaError("invalid_input", {
        message: "--undo takes back a whole apply.",
        remedy: "Leave out the paths.",
      });
    const undone = await cli.call("DELETE /api/sessions/{id}/apply", { id: await targetOf(cli, typed, "latest") });
    cli.out.result(
      undone,
      ({ files }, paint) =>
        `${files.length > 0 ? `${showFiles(files, paint)}\n` : ""}Took back ${countOf(files.length, "file")}.`,
    );
  });
};

export const defineDiscard: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .option("--undo", "bring a discarded worktree back")
    .option("-y, --yes", "do not ask");
  examples(command, "giga discard", "giga discard ses_9k --undo").action(
    async (typed: string | undefined, flags: { undo?: boolean; yes?: boolean }) => {
      const id = await targetOf(cli, typed, flags.undo ? "latest" : "changed");
      if (flags.undo) {
        return cli.out.result(
          await cli.call("DELETE /api/sessions/{id}/discard", { id }),
          ({ workspace }) => `Restored ${oneLine(workspace.path)}.`,
        );
      }
      const { title } = await cli.call("GET /api/sessions/{id}", { id });
      await requireConfirmation(cli, flags.yes, `Discard the worktree of "${oneLine(title)}"?`);
      const discarded = await cli.call("POST /api/sessions/{id}/discard", { id });
      cli.out.result(
        discarded,
        ({ ref, sessionId }, paint) =>
          `Discarded, and saved as ${ref}.\n${paint.dim(`To bring it back: giga discard ${sessionId} --undo`)}`,
      );
    },
  );
};

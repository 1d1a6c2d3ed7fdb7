import { Option } from "commander";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { examples } from "../parser.ts";
import type { DefineReflective } from "../registry.ts";
import { complete, SCRIPTS } from "../starting/completion.ts";

export const defineCompletion: DefineReflective = (command, cli, program) => {
  command
    .argument("<shell>", "bash, zsh, fish or powershell")
    .allowExcessArguments()
    .addOption(new Option("--words").hideHelp());
  examples(command, 'eval "$(giga completion bash)"', "giga completion fish | source").action(
    async (shell: string, { words }: { words?: boolean }) => {
      if (words) {
        // The last word comes after an "=", since some shells drop an empty argument.
        const current = command.args.at(-1) ?? "=";
        const before = command.args.slice(0, -1);
        const items = await complete(cli, await program((name) => name === before[0]), before, current.slice(1));
        return cli.out.result({ items, nextCursor: null }, () => items.join("\n"));
      }
      const script = Object.entries(SCRIPTS).find(([name]) => name === shell)?.[1];
      if (!script) {
        throw new GigaError(
          "invalid_input",
          say("cli.unknownShell", { shell, shells: Object.keys(SCRIPTS).join(", ") }),
        );
      }
      cli.out.result({ script }, () => script);
    },
  );
};

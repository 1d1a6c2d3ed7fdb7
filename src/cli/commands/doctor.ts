import { EXIT } from "../../core/errors.ts";
import { choice, examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, table } from "../terminal/text.ts";

export const defineDoctor: Define = (command, cli) => {
  command
    .addOption(
      choice("--fail-on <level>", "exit 1 on a finding of this level or worse", ["warning", "error", "never"]).default(
        "error",
      ),
    )
    .option("--fix", "make the repairs that are safe");
  examples(command, "giga doctor", "giga doctor --json --fail-on warning").action(
    async ({ failOn, fix }: { failOn: string; fix?: boolean }) => {
      const report = await cli.call("POST /api/doctor", { body: { fix, cwd: cli.cwd, env: cli.runEnvironment() } });
      cli.out.result(report, ({ items }, paint) => {
        const marks = { ok: paint.green("✓"), warning: paint.yellow("!"), error: paint.red("✗") };
        return table(
          items.flatMap(({ level, subject, message, remedy }) => [
            [marks[level], subject, oneLine(message)],
            ...(remedy ? [["", "", paint.dim(oneLine(remedy))]] : []),
          ]),
        );
      });
      if (failOn !== "never" && report.items.some(({ level }) => level === "error" || level === failOn))
        process.exitCode = EXIT.checkFailed;
    },
  );
};

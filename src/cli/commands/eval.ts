import { text } from "node:stream/consumers";
import { Option } from "commander";
import { deliverText, saveOutput } from "../files.ts";
import { automationId, DETACH, defineListing, defineStarted, followAutomation } from "../following/automation.ts";
import { choice, collect, examples, ON, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine } from "../terminal/text.ts";

type Format = "json" | "junit" | "html";

const formatOf = (file = ""): Format => {
  if (file.endsWith(".xml")) return "junit";
  return /\.html?$/.test(file) ? "html" : "json";
};

export const defineEval: Define = (group, cli) => {
  const report = async (id: string, format: Format): Promise<string> =>
    text(await cli.open("GET /api/automations/{id}/report", { id, query: { format } }));
  examples(
    group,
    'giga eval from-git --check "npm test"',
    "giga eval run from-git --agent codex --agent claude --report report.html",
  )
    .command("run")
    .description("Run every case with every agent. It exits with 1 on a regression from the pinned baseline")
    .argument("<name>")
    .option("-a, --agent <id>", "try this agent instead of those in the file (repeatable)", collect)
    .option("--repetitions <n>", "how often to try each case, instead of what the file says", wholeNumber)
    .option(...ON)
    .option("--report <file>", "write a .json, .xml (JUnit) or .html report (repeatable)", collect)
    .addOption(new Option(...DETACH).conflicts("report"))
    .action(
      async (
        name: string,
        flags: { agent?: string[]; repetitions?: number; report?: string[]; detach?: boolean; on?: string },
      ) => {
        const body = {
          agents: flags.agent,
          on: flags.on,
          repetitions: flags.repetitions,
          ...cli.here(),
        };
        const started = await cli.call("POST /api/evals/{id}/start", { id: name, body });
        await followAutomation(cli, started, flags);
        for (const file of flags.report ?? []) await saveOutput(file, await report(started.id, formatOf(file)));
      },
    );
  group
    .command("from-git")
    .description("Write an eval from the commits whose tests fail before them and pass after")
    .option("--check <command>", "the command that runs the tests (default: the project's last check)")
    .option("--name <name>", "the eval's name (default: from-git)")
    .option("--commits <n>", "how far back to look (default: 200)", wholeNumber)
    .option("--cases <n>", "how many to keep (default: 20)", wholeNumber)
    .action(
      async ({ check, name, commits, cases }: { check?: string; name?: string; commits?: number; cases?: number }) => {
        await followAutomation(
          cli,
          await cli.call("POST /api/evals/from-git", {
            body: { check, name, commits, cases, ...cli.here() },
          }),
        );
      },
    );
  group
    .command("report")
    .description("Write a report")
    .argument("[id]", "default: this project's latest")
    .option("-o, --output <file>", "write to this file")
    .addOption(choice("--format <format>", "default: by the file's name, else json", ["json", "junit", "html"]))
    .action(
      async (typed: string | undefined, { output, format = formatOf(output) }: { output?: string; format?: Format }) =>
        deliverText(cli, await report(await automationId(cli, "eval", typed), format), output),
    );
  group
    .command("pin")
    .description("Make these results the baseline")
    .argument("[id]", "default: this project's latest")
    .action(async (typed?: string) =>
      cli.out.result(
        await cli.call("POST /api/automations/{id}/baseline", { id: await automationId(cli, "eval", typed) }),
        ({ id, name }) => `${id} is the baseline of ${oneLine(name)}.`,
      ),
    );
  defineListing(group, cli, "evals");
  defineStarted(group, cli, "eval");
};

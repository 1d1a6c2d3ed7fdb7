import { resolve } from "node:path";
import { errorFromBody } from "../../core/errors.ts";
import { isFile } from "../../core/files.ts";
import { listOf } from "../../core/text.ts";
import type { HarnessStatus } from "../../execution/api.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, type Paint, table } from "../terminal/text.ts";
import { defineHarnessSdk, reportCases } from "./plugin.ts";
import { defineRemove } from "./removing.ts";

function rowOf({ id, name, status, version, problem }: HarnessStatus, paint: Paint): string[] {
  const unready = status === "missing" ? paint.dim : paint.yellow;
  const colour = status === "ready" ? paint.green : unready;
  return [
    id,
    colour(status),
    oneLine(version ?? ""),
    oneLine(status === "broken" ? (problem?.message ?? "") : (problem?.remedy ?? name)),
  ];
}

function showHarness(harness: HarnessStatus, paint: Paint): string {
  const { command, capabilities, models, commands, problem } = harness;
  const facts = [
    ["agent", `${harness.name} ${harness.version ?? ""}`],
    ["status", problem ? `${problem.message} ${problem.remedy}` : harness.status],
    ["command", command.join(" ")],
    ["rules hold for", capabilities.enforces.join(", ") || "only what it chooses to ask about"],
    ["sandbox", capabilities.sandbox ? "its own, or --permissions sandbox" : "only with --permissions sandbox"],
    [
      "models",
      listOf(
        models.map(({ id }) => id),
        20,
      ),
    ],
    ["efforts", [...new Set(models.flatMap(({ efforts }) => efforts))].join(", ")],
    [
      "commands",
      listOf(
        commands.map(({ name }) => `/${name}`),
        20,
      ),
    ],
  ];
  return table(facts.flatMap(([name = "", value]) => (value ? [[paint.dim(name), oneLine(value)]] : [])));
}

/** The agent will start in a worktree, so a file named from here has to be named in full. */
function anchored(word: string, position: number): string {
  const isPath = position > 0 || word.includes("/");
  return isPath && isFile(word) ? resolve(word) : word;
}

export const defineHarness: Define = (group, cli) => {
  examples(group, "giga harness list", "giga harness show codex", "giga harness add my-agent -- my-agent --acp");
  const probe = (id?: string) => cli.call("POST /api/harnesses/probe", { body: { id, env: cli.runEnvironment() } });

  group
    .command("list")
    .description("List the agents, and whether each is installed and signed in")
    .action(async () =>
      cli.out.result(await probe(), ({ items }, paint) => table(items.map((item) => rowOf(item, paint)))),
    );
  group
    .command("show")
    .description("Show an agent's models, commands and what can be enforced for it")
    .argument("<id>")
    .action(async (id: string) => {
      for (const harness of (await probe(id)).items) cli.out.result(harness, showHarness);
    });
  group
    .command("compatibility")
    .description("Check an installed agent for each protocol feature that GigaLoom uses. No model is called")
    .argument("<id>")
    .action(async (id: string) => {
      for (const { problem, version, features = [] } of (await probe(id)).items) {
        if (problem) throw errorFromBody(problem);
        reportCases(
          cli,
          { id, version, features },
          features.map(({ name, neededFor, present }) => ({
            name,
            problem: present ? null : `needed for ${neededFor}`,
          })),
        );
      }
    });
  group
    .command("add")
    .description("Register any agent that speaks ACP on stdin and stdout")
    .usage("[options] <id> -- <command...>")
    .argument("<id>", "the name to give to --agent")
    .argument("<command...>", "the program and its arguments")
    .action(async (id: string, words: string[]) => {
      const added = await cli.call("POST /api/harnesses", {
        body: { id, command: words.map(anchored), env: cli.runEnvironment() },
      });
      cli.out.result(added, () => `Added ${id}. Use it with: giga run "…" --agent ${id}`);
      if (added.problem) cli.out.note(`${cli.out.stderr.paint.yellow("note:")} ${oneLine(added.problem.message)}`);
    });
  defineHarnessSdk(group, cli);
  defineRemove(group, cli, "DELETE /api/harnesses/{id}", "<id>", "Forget an added agent");
};

import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { EXIT } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import type { Cli } from "../context.ts";
import { addChangeOptions, type ChangeFlags, changeIntegrations } from "../dialogs/installing.ts";
import { writeNewFolder } from "../files.ts";
import { collect, examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation } from "../targets.ts";
import { oneLine, table } from "../terminal/text.ts";
import { extensionName } from "./extension-name.ts";
import { defineRemove } from "./removing.ts";

// The examples ship with the package, beside the built command.
const EXAMPLES = join(import.meta.dirname, "..", "..", "examples");

export function reportCases(cli: Cli, report: unknown, cases: { name: string; problem: string | null }[]): void {
  cli.out.result(report, (_, paint) =>
    table(
      cases.map(({ name, problem }) => [
        problem ? paint.red("✗") : paint.green("✓"),
        oneLine(name),
        oneLine(problem ?? ""),
      ]),
    ),
  );
  if (cases.some(({ problem }) => problem)) process.exitCode = EXIT.checkFailed;
}

export function defineScaffold(group: Command, cli: Cli, kind: "harness" | "integration"): void {
  group
    .command("scaffold")
    .description(`Start a plugin with a working ${kind === "harness" ? kind : "catalog"}, in a folder of this name`)
    .argument("<name>", "such as our-tools", extensionName)
    .action((name: string) => {
      const folder = resolve(name);
      const example = join(EXAMPLES, `${kind}-plugin`);
      const renamed = (file: string) => readFileSync(join(example, file), "utf8").replaceAll(`example-${kind}`, name);
      writeNewFolder(folder, Object.fromEntries(readdirSync(example).map((file) => [file, renamed(file)])));
      cli.out.result(
        { name, folder },
        () => `Wrote ${name}/index.js. Next:\n  giga plugin add ./${name}\n  giga ${kind} conformance ${name}`,
      );
    });
}

export function defineHarnessSdk(group: Command, cli: Cli): void {
  addChangeOptions(
    group
      .command("install")
      .description("Install an agent from the ACP Registry into a private folder")
      .argument("<id>"),
  )
    .option("--unverified", "accept a download that has no checksum")
    .action(async (id: string, flags: ChangeFlags) => {
      const stale = (await cli.call("GET /api/catalog/sources")).items.filter(
        (source) => source.format === "acp-registry" && source.stale,
      );
      const fetched =
        stale.length > 0
          ? await cli.call("POST /api/catalog/sync", {
              body: { ids: stale.map((source) => source.id), env: cli.runEnvironment() },
            })
          : undefined;
      for (const { problem } of fetched?.items ?? []) {
        if (problem) cli.out.note(`${cli.out.stderr.paint.yellow("note:")} ${oneLine(problem)}`);
      }
      await changeIntegrations(cli, { action: "install", names: [id], kind: "agent" }, flags);
    });
  defineScaffold(group, cli, "harness");
  group
    .command("conformance")
    .description("Test that an agent does all that GigaLoom relies on")
    .argument("<id>")
    .option("-m, --model <model>", "the model, by the agent's name for it")
    .option(
      "--phrase <kind=text>",
      "your own wording of the say, run or recall prompt, with {text} in it (repeatable)",
      collect,
    )
    .option("-y, --yes", "do not ask")
    .action(async (id: string, { model, phrase = [], yes }: { model?: string; phrase?: string[]; yes?: boolean }) => {
      await requireConfirmation(cli, yes, `This sends about ten short prompts to the model of ${oneLine(id)}. Go on?`);
      const phrases = Object.fromEntries(phrase.map((pair) => pair.split(/=(.*)/s)));
      const report = await cli.call("POST /api/harnesses/{id}/conformance", {
        id,
        body: { model, phrases, env: cli.runEnvironment() },
      });
      reportCases(cli, report, report.results);
    });
  group
    .command("matrix")
    .description("Show what each agent can do, from its conformance results")
    .action(async () =>
      cli.out.result(await cli.call("GET /api/conformance"), ({ reports, matrix }) =>
        reports.length > 0
          ? table(matrix.map((row) => row.map(oneLine)))
          : "No results yet. Run `giga harness conformance ID`.",
      ),
    );
}

export const definePlugin: Define = (group, cli) => {
  examples(group, "giga harness scaffold my-agent", "giga plugin add ./my-agent");
  group
    .command("add")
    .description("Install an npm package as a plugin, or replace it")
    .argument("<package>", "its name, or a ./folder")
    .option("-y, --yes", "do not ask")
    .action(async (given: string, { yes }: { yes?: boolean }) => {
      await requireConfirmation(cli, yes, `${oneLine(given)} will run inside GigaLoom, with your rights. Add it?`);
      const added = await cli.call("POST /api/plugins", {
        body: { package: given.startsWith(".") ? resolve(given) : given, env: cli.runEnvironment() },
      });
      cli.out.result(added, ({ name, harnesses, catalogs }) =>
        oneLine(`Added ${name}, with ${listOf([...harnesses, ...catalogs]) || "nothing in it"}.`),
      );
    });
  group
    .command("list")
    .description("List the plugins, and why any was not loaded")
    .action(async () =>
      cli.out.list(await cli.call("GET /api/plugins"), {
        row: ({ name, version, harnesses, catalogs, problem }, paint) => [
          oneLine(name),
          oneLine(version),
          problem ? paint.red(oneLine(problem)) : listOf([...harnesses, ...catalogs]),
        ],
        empty: "No plugins yet. Add one with `giga plugin add`.",
      }),
    );
  defineRemove(group, cli, "DELETE /api/plugins/{id}", "<name>", "Remove a plugin");
};

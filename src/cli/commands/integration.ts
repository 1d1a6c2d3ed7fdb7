import { resolve } from "node:path";
import type { Command, Option } from "commander";
import type { PackageKind } from "../../contracts/plugins.ts";
import { EXIT, exitCodeOf } from "../../core/errors.ts";
import { listOf, truncate } from "../../core/text.ts";
import type { CatalogSource, SourceStatus } from "../../integrations/api.ts";
import type { Cli } from "../context.ts";
import { addChangeOptions, type ChangeFlags, changeIntegrations } from "../dialogs/installing.ts";
import { choice, collect, examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { ago, oneLine, type Paint, table } from "../terminal/text.ts";
import { defineScaffold, reportCases } from "./plugin.ts";
import { defineRemove } from "./removing.ts";

const KINDS = ["mcp", "skill", "plugin", "agent"];

const scopeOption = (): Option =>
  choice("--scope <scope>", "your own settings, or this project's (default: user)", ["user", "project"]);

function showFreshness({ fetchedAt, stale }: Pick<SourceStatus, "fetchedAt" | "stale">, paint: Paint): string {
  if (stale) return paint.yellow(fetchedAt ? ago(fetchedAt) : "never fetched");
  return paint.dim(fetchedAt ? ago(fetchedAt) : "");
}

function showSources({ items }: { items: SourceStatus[] }, paint: Paint): string {
  return table(
    items.map(({ id, format, url, entries, fetchedAt, stale, problem, faults }) => [
      id,
      format,
      String(entries),
      showFreshness({ fetchedAt, stale }, paint),
      problem
        ? paint.red(oneLine(problem))
        : oneLine(url) + (faults[0] ? paint.dim(`  not all can be installed, such as ${oneLine(faults[0])}`) : ""),
    ]),
  );
}

function defineCatalog(group: Command, cli: Cli): void {
  function reportFetched(page: { items: SourceStatus[] }): void {
    cli.out.result(page, showSources);
    if (page.items.some(({ problem }) => problem)) process.exitCode = exitCodeOf("download_failed");
  }
  group
    .command("search")
    .description("Search the catalogs, as last fetched")
    .argument("[words...]")
    .addOption(choice("--kind <kind>", "only these", KINDS))
    .option("-n, --limit <n>", "how many", wholeNumber, 30)
    .option("--cursor <cursor>", "the nextCursor of the page before")
    .action(async (words: string[], flags: { kind?: PackageKind; limit: number; cursor?: string }) => {
      const { kind, limit, cursor } = flags;
      const page = await cli.call("GET /api/catalog", { query: { q: words.join(" "), kind, limit, cursor } });
      cli.out.list(page, {
        row: ({ id, kind, version, description, problem }, paint) => [
          oneLine(id),
          kind ?? "",
          oneLine(version),
          problem ? paint.red(oneLine(problem)) : truncate(oneLine(description), 90),
        ],
        empty: "No package matches.",
      });
      if (cli.out.json) return;
      const stale = (await cli.call("GET /api/catalog/sources")).items.flatMap((source) =>
        source.stale ? source.id : [],
      );
      if (stale.length > 0) {
        cli.out.note(`Not fetched lately: ${listOf(stale)}. \`giga integration sync\` fetches them.`);
      }
    });
  group
    .command("sync")
    .description("Fetch the catalogs")
    .argument("[ids...]", "only these")
    .action(async (ids: string[]) =>
      reportFetched(await cli.call("POST /api/catalog/sync", { body: { ids, env: cli.runEnvironment() } })),
    );
  const source = group.command("source").description("List, add and remove catalogs");
  source
    .command("list")
    .description("List the catalogs, and how fresh each is")
    .action(async () => cli.out.result(await cli.call("GET /api/catalog/sources"), showSources));
  source
    .command("add")
    .description("Add a catalog, or replace one, and fetch it")
    .argument("<id>")
    .argument("<url>", "for a marketplace, a git URL or a folder")
    .addOption(
      choice("--format <format>", "what is there", [
        "mcp-registry",
        "acp-registry",
        "marketplace",
        "skills",
      ]).makeOptionMandatory(),
    )
    .action(async (id: string, url: string, { format }: Pick<CatalogSource, "format">) =>
      reportFetched(
        await cli.call("POST /api/catalog/sources", {
          body: { id, format, url: /^[^/]+:/.test(url) ? url : resolve(url), env: cli.runEnvironment() },
        }),
      ),
    );
  defineRemove(source, cli, "DELETE /api/catalog/sources/{id}", "<id>", "Remove a catalog");
}

const ACTIONS = {
  install: "Install packages into one or more agents, all or nothing",
  update: "Bring installed packages up to their catalog's version",
  enable: "Put disabled packages back",
  disable: "Take packages out of the agents, and keep them for later",
  remove: "Remove packages for good",
} as const;

export const defineIntegration: Define = (group, cli) => {
  examples(
    group,
    "giga integration sync",
    "giga integration search browser",
    "giga integration install playwright --agent codex --agent claude",
    "giga integration undo",
  );
  defineCatalog(group, cli);
  for (const action of Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]) {
    const command = group.command(action).description(ACTIONS[action]).addOption(scopeOption());
    command.argument(
      "<names...>",
      action === "install"
        ? "catalog ids, names, your own servers and skills, or ./folders"
        : "as in `giga integration list`",
    );
    if (action === "install") {
      command.option("-a, --agent <id>", "into this agent's own settings (repeatable; default: GigaLoom's)", collect);
    }
    if (action === "install" || action === "update") {
      command.option("--unverified", "accept a download that has no checksum");
    }
    addChangeOptions(command).action((names: string[], flags: ChangeFlags) =>
      changeIntegrations(cli, { action, names }, flags),
    );
  }
  addChangeOptions(group.command("undo").description("Take back the latest change")).action((flags: ChangeFlags) =>
    changeIntegrations(cli, { action: "undo" }, flags),
  );
  group
    .command("list")
    .description("List what is installed")
    .action(async () =>
      cli.out.list(await cli.call("GET /api/integrations"), {
        row: ({ name, kind, version, enabled, agents, root }, paint) => [
          name,
          kind,
          oneLine(version),
          enabled ? agents.join(", ") : paint.yellow("disabled"),
          oneLine(root ?? "user"),
        ],
        empty: "No integrations yet. Find one with `giga integration search`.",
      }),
    );
  group
    .command("verify")
    .description("Ask each agent whether it sees an installed package")
    .argument("<name>")
    .addOption(scopeOption())
    .action(async (id: string, { scope }: ChangeFlags) => {
      const page = await cli.call("POST /api/integrations/{id}/verify", {
        id,
        body: { scope, ...cli.here() },
      });
      cli.out.result(page, ({ items }, paint) =>
        table(
          items.map(({ agent, status, detail }) => [
            agent,
            (status === "missing" ? paint.red : paint.green)(status),
            oneLine(detail),
          ]),
        ),
      );
      if (page.items.some(({ status }) => status === "missing")) process.exitCode = EXIT.checkFailed;
    });
  defineScaffold(group, cli, "integration");
  group
    .command("conformance")
    .description("Fetch and check a catalog's packages, and install none")
    .argument("<catalog>")
    .action(async (id: string) => {
      const page = await cli.call("POST /api/catalog/sources/{id}/conformance", {
        id,
        body: { env: cli.runEnvironment() },
      });
      reportCases(cli, page, page.items);
    });
};

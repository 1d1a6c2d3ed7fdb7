import { resolve } from "node:path";
import type { Command } from "commander";
import type { RouteReply } from "../../ui/api.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { showTrustRequest } from "../run-options.ts";
import { requireConfirmation } from "../targets.ts";
import { indent, oneLine, type Paint, plain, showFacts } from "../terminal/text.ts";

function showProject(
  { root, branch, isRepository, config, trust }: RouteReply<"GET /api/project">,
  paint: Paint,
): string {
  const needsTrust = trust.settings.length + trust.files.length > 0;
  const doubt = trust.changed ? "changed since you trusted it" : "not trusted";
  const state = trust.trusted ? "trusted" : doubt;
  const facts = [
    ["project", root],
    ["branch", isRepository ? (branch ?? "none") : "not a git repository"],
    ...(config.agent ? [["agent", config.agent]] : []),
    ...(config.permissions ? [["permissions", config.permissions]] : []),
    ...Object.keys(config.presets).map((name) => ["preset", name]),
    ...config.rules.map(({ effect, action, pattern }) => ["rule", `${effect} ${action} ${pattern}`]),
    ["trust", needsTrust ? `${state}:` : "nothing here needs it"],
  ];
  return showFacts(facts, paint) + (needsTrust ? `\n${showTrustRequest(trust)}` : "");
}

export const defineProject: Define = (group, cli) => {
  const withFolder = (name: string, summary: string): Command =>
    group.command(name).description(summary).argument("[folder]", "a folder in the project", ".");
  examples(group, "giga project show", "giga project trust");

  withFolder("show", "Show the project's settings and what needs trust").action(async (folder: string) => {
    cli.out.result(await cli.call("GET /api/project", { query: { cwd: resolve(folder) } }), showProject);
  });
  withFolder("trust", "Let the project's commands and agent hooks run, until they change")
    .option("-y, --yes", "do not ask")
    .action(async (folder: string, { yes }: { yes?: boolean }) => {
      const cwd = resolve(folder);
      const { trust } = await cli.call("GET /api/project", { query: { cwd } });
      if (!trust.trusted && cli.isInteractive()) {
        await requireConfirmation(cli, yes, `${showTrustRequest(trust)}\nTrust these?`);
      }
      cli.out.result(await cli.call("POST /api/project/trust", { body: { cwd, digest: trust.digest } }), showProject);
    });
  withFolder("untrust", "Stop trusting the project").action(async (folder: string) => {
    cli.out.result(await cli.call("DELETE /api/project/trust", { query: { cwd: resolve(folder) } }), showProject);
  });
  withFolder("instructions", "Show the instructions that an agent starts with here")
    .requiredOption("-a, --agent <id>", "the agent whose instructions to show")
    .action(async (folder: string, { agent }: { agent: string }) => {
      const page = await cli.call("POST /api/project/instructions", {
        body: { cwd: resolve(folder), agent, env: cli.runEnvironment() },
      });
      cli.out.result(page, ({ items }, paint) =>
        items
          .map(
            ({ origin, name, text }) =>
              `${paint.bold(`${origin}: ${oneLine(name)}`)}\n${indent(plain(text).trimEnd())}`,
          )
          .join("\n\n"),
      );
    });
  group
    .command("list")
    .description("List the projects that have sessions")
    .action(async () =>
      cli.out.result(await cli.call("GET /api/projects"), ({ items }) =>
        items.map(({ root }) => oneLine(root)).join("\n"),
      ),
    );
};

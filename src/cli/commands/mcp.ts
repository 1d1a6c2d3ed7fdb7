import { resolve } from "node:path";
import { Argument, type Command, InvalidArgumentError } from "commander";
import type { Profile } from "../../contracts/permissions.ts";
import { GigaError } from "../../core/errors.ts";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import type { RouteReply } from "../../ui/api.ts";
import type { Cli } from "../context.ts";
import { choice, examples, PROFILES } from "../parser.ts";
import type { Define } from "../registry.ts";
import { openInBrowser } from "../terminal/browser.ts";
import { oneLine, table, visible } from "../terminal/text.ts";
import { extensionName } from "./extension-name.ts";
import { scaffoldServer } from "./mcp-scaffold.ts";
import { defineRemove } from "./removing.ts";

type Pairs = Record<string, string>;
type Server = RouteReply<"POST /api/mcp">;

function variable(text: string, earlier: Pairs | undefined): Pairs {
  const [name = "", ...value] = text.split("=");
  return { ...earlier, [name]: value.length > 0 ? value.join("=") : `\${${name}}` };
}

function header(text: string, earlier: Pairs | undefined): Pairs {
  const [, name, value = ""] = /^([\w-]+)\s*[:=]\s*(.*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It must be 'NAME: VALUE'.");
  return { ...earlier, [name]: value };
}

function jsonObject(text: string): Record<string, unknown> {
  const value = parseJson(text);
  if (!isRecord(value)) throw new InvalidArgumentError(`It must be a JSON object, such as '{"message":"hi"}'.`);
  return value;
}

const startOf = ({ command, url }: Server): string => oneLine(url ?? command?.join(" ") ?? "");
const profileOf = ({ tools }: Server): string =>
  oneLine(
    Object.entries(tools)
      .map(([tool, effect]) => `${effect} ${tool}`)
      .join(", "),
  );

function defineRegistering(group: Command, cli: Cli): void {
  group
    .command("add")
    .description("Add a server, or replace one and keep its tools' settings")
    .argument("<name>")
    .argument("[command...]", "after --, the program and its arguments")
    .option("--url <url>", "a remote server's address, instead of a command")
    .option("--sse", "the remote server uses the older SSE transport")
    .option("--env <name[=value]>", "a variable for it; without a value, yours is passed on (repeatable)", variable)
    .option("--header <name: value>", "a header for each request (repeatable)", header)
    .action(
      async (
        name: string,
        [program, ...words]: string[],
        flags: { url?: string; sse?: boolean; env?: Pairs; header?: Pairs },
      ) => {
        // It starts in a run's worktree, where a relative path would mean another file.
        const command =
          program === undefined
            ? undefined
            : [program, ...words].map((word) => (/^\.\.?\//.test(word) ? resolve(word) : word));
        const earlier = (await cli.call("GET /api/mcp")).items.find((known) => known.name === name);
        const added = await cli.call("POST /api/mcp", {
          body: {
            name,
            command,
            url: flags.url,
            env: flags.env,
            headers: flags.header,
            transport: flags.sse ? "sse" : undefined,
            tools: earlier?.tools,
          },
        });
        cli.out.result(added, () => `${earlier ? "Replaced" : "Added"} ${name}. Try it with: giga mcp probe ${name}`);
      },
    );
  group
    .command("import")
    .description("Add the servers that Codex, Claude Code, Gemini CLI and OpenCode already have")
    .argument("[file]", "read only this file, such as a project's .mcp.json")
    .option("--dry-run", "show what would be added")
    .action(async (file: string | undefined, { dryRun }: { dryRun?: boolean }) => {
      const found = await cli.call("POST /api/mcp/import", {
        body: { file: file && resolve(file), dryRun, ...cli.here() },
      });
      const added = dryRun ? "would add" : "added";
      const rows = found.items.map(({ name, server, skipped, variables, ignored }) => {
        if (!server || skipped) return ["left out", oneLine(name), oneLine(skipped ?? "")];
        const toExport = variables.length > 0 ? `  (export ${variables.join(", ")})` : "";
        const without = ignored ? `  (without ${oneLine(ignored.join(", "))})` : "";
        return [added, oneLine(name), startOf(server) + toExport + without];
      });
      cli.out.result(found, () => table(rows) || "No MCP servers were found.");
    });
  group
    .command("list")
    .description("List the servers")
    .action(async () =>
      cli.out.list(await cli.call("GET /api/mcp"), {
        row: (server) => [server.name, startOf(server), profileOf(server)],
        empty: "No MCP servers yet. Add one with `giga mcp add` or `giga mcp import`.",
      }),
    );
  defineRemove(group, cli, "DELETE /api/mcp/{id}", "<name>", "Remove a server");
  group
    .command("tool")
    .description("Say whether an agent may call a tool")
    .argument("<name>")
    .argument("<tool>", "its name; * is a wildcard")
    .addArgument(new Argument("<effect>").choices(["allow", "ask", "deny", "default"]))
    .action(async (name: string, tool: string, effect: Server["tools"][string] | "default") => {
      const body = { tool, effect: effect === "default" ? null : effect };
      const changed = await cli.call("PATCH /api/mcp/{id}/tools", { id: name, body });
      cli.out.result(changed, () => `${name}: ${profileOf(changed) || "the run's permissions decide"}`);
    });
}

function defineSignIn(group: Command, cli: Cli): void {
  group
    .command("login")
    .description("Sign in to a remote server with OAuth")
    .argument("<name>")
    .option("--client-id <id>", "for a server that registers no clients itself")
    .option("--no-open", "only print the address")
    .action(async (id: string, { clientId, open }: { clientId?: string; open: boolean }) => {
      const { url } = await cli.call("POST /api/mcp/{id}/login", { id, body: { clientId, env: cli.runEnvironment() } });
      cli.out.note(`Sign in at ${url}`);
      if (open) await openInBrowser(url);
      cli.out.result(await cli.call("GET /api/mcp/{id}/login", { id }), () => `Signed in to ${id}.`);
    });
  group
    .command("logout")
    .description("Forget the login to a remote server")
    .argument("<name>")
    .action(async (id: string) =>
      cli.out.result(await cli.call("DELETE /api/mcp/{id}/login", { id }), () => `Signed out of ${id}.`),
    );
}

export const defineMcp: Define = (group, cli) => {
  examples(
    group,
    "giga mcp add docs --env DOCS_TOKEN -- node ./server.mjs",
    "giga mcp tool docs 'delete*' deny",
    'giga run "…" --mcp docs',
  );
  defineRegistering(group, cli);
  defineSignIn(group, cli);
  group
    .command("serve")
    .description("Be an MCP server through which an agent starts, reads and messages sessions")
    .addOption(
      choice(
        "--permissions <profile>",
        "the profile of the sessions that it starts, when no run started it",
        PROFILES,
      ).default("workspace"),
    )
    .action(async ({ permissions }: { permissions: Profile }) =>
      (await import("../serving/mcp-server.ts")).serveMcp(cli, permissions),
    );
  group
    .command("new")
    .description("Start a server of your own, in a folder of this name")
    .argument("<name>", "such as team-docs", extensionName)
    .action((name: string) => {
      const folder = resolve(name);
      scaffoldServer(folder, name);
      cli.out.result(
        { name, folder },
        () =>
          `Wrote ${name}/server.js. Next:\n  npm install --prefix ${name}\n  giga mcp add ${name} -- node ./${name}/server.js`,
      );
    });
  group
    .command("probe")
    .description("Connect to a server, and list its tools, resources and prompts")
    .argument("<name>")
    .action(async (id: string) =>
      cli.out.result(
        await cli.call("POST /api/mcp/{id}/probe", { id, body: cli.here() }),
        ({ server, tools, resources, prompts }) => {
          const rows = [
            ...tools.map(({ name, description = "" }) => ["tool", name, description]),
            ...resources.map(({ name, uri }) => ["resource", name, uri]),
            ...prompts.map(({ name, description = "" }) => ["prompt", name, description]),
          ];
          return `${oneLine(server)}\n${table(rows.map((row) => row.map(oneLine)))}`;
        },
      ),
    );
  group
    .command("call")
    .description("Call one of a server's tools")
    .argument("<name>")
    .argument("<tool>")
    .argument("[arguments]", "a JSON object", jsonObject)
    .action(async (id: string, tool: string, given: Record<string, unknown> | undefined) => {
      const result = await cli.call("POST /api/mcp/{id}/call", { id, body: { ...cli.here(), tool, arguments: given } });
      const text = result.content.map((part) => part.text ?? `(${part.type})`).join("\n");
      if (result.isError) {
        throw new GigaError("mcp_failed", say("cli.toolFailed", { output: text, name: id }));
      }
      cli.out.result(result, () => visible(text));
    });
};

import { join, resolve } from "node:path";
import { claimDataFolder } from "../../core/data-folder.ts";
import { listOf } from "../../core/text.ts";
import { writeNewFolder } from "../files.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, table } from "../terminal/text.ts";
import { extensionName } from "./extension-name.ts";
import { defineRemove } from "./removing.ts";

const ignoring = ({ ignored }: { ignored: string[] }): string =>
  ignored.length > 0 ? ` These fields have no effect in a run: ${oneLine(listOf(ignored))}.` : "";

function scaffold(parent: string, name: string): string {
  const folder = join(parent, name);
  writeNewFolder(folder, {
    "SKILL.md": `---\nname: "${name}"\ndescription: What this skill does, and when to use it.\n---\n\n1. The first step.\n`,
  });
  return folder;
}

export const defineSkill: Define = (group, cli) => {
  examples(group, "giga skill add ./release-notes", 'giga run "…" --skill reproduce-first');
  group
    .command("list")
    .description("List the skills: added, this project's, your agents' own, and built in")
    .action(async () =>
      cli.out.result(await cli.call("POST /api/skills/discover", { body: cli.here() }), ({ items }) =>
        table(
          items.map(({ name, origin, description, problem }) => [
            oneLine(name),
            origin.replace("-", " "),
            oneLine(problem ?? description),
          ]),
        ),
      ),
    );
  group
    .command("add")
    .description("Copy a skill from a folder, or from one commit of a git repository")
    .argument("<source>", "a folder, or a git URL")
    .option("--commit <id>", "the whole id of the commit")
    .option("--path <folder>", "the skill's folder within the source")
    .action(async (given: string, { commit, path }: { commit?: string; path?: string }) => {
      const source = /^[^/]+:/.test(given) ? given : resolve(given);
      const added = await cli.call("POST /api/skills", { body: { source, commit, path, env: cli.runEnvironment() } });
      cli.out.result(added, ({ name }) => `Added ${name}.${ignoring(added)} Use it with: giga run "…" --skill ${name}`);
    });
  group
    .command("validate")
    .description("Check a skill's folder")
    .argument("<folder>")
    .action(async (folder: string) =>
      cli.out.result(
        await cli.call("POST /api/skills/check", { body: { folder: resolve(folder) } }),
        (skill) => `${skill.name} is valid.${ignoring(skill)}`,
      ),
    );
  group
    .command("new")
    .description("Start a skill in this project's .agents/skills")
    .argument("<name>", "such as release-notes", extensionName)
    .action(async (name: string) => {
      const { root } = await cli.call("GET /api/project", { query: { cwd: cli.cwd } });
      cli.out.result(
        { name, folder: scaffold(join(root, ".agents", "skills"), name) },
        ({ folder }) => `Now write ${oneLine(folder)}/SKILL.md.`,
      );
    });
  group
    .command("proxy")
    .description("Serve other sites' skill catalogs to a team, read-only and cached")
    .argument("<upstreams...>", "each a site, or its index.json")
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--port <port>", "the port to listen on", wholeNumber, 8092)
    .option("--max-age <seconds>", "how long an index is served before it is fetched again", wholeNumber, 3600)
    .action(async (upstreams: string[], { host, port, maxAge }: { host: string; port: number; maxAge: number }) => {
      const { startCatalogProxy } = await (await import("../../skills/api.ts")).loadCatalogProxy();
      const cache = join(claimDataFolder(cli.folder).cache, "skill-proxy");
      const onProblem = (message: string): void => cli.out.note(oneLine(message));
      const url = await startCatalogProxy({
        upstreams,
        cache,
        host,
        port,
        maxAgeSeconds: maxAge,
        env: cli.runEnvironment(),
        onProblem,
      });
      cli.out.result({ url }, () => `Serving. To use it: giga integration source add team ${url} --format skills`);
    });
  defineRemove(group, cli, "DELETE /api/skills/{id}", "<name>", "Remove a skill that was added");
};

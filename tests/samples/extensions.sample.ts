import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listedAgent } from "../../src/integrations/catalog/acp-registry.ts";
import { readPluginManifest } from "../../src/integrations/catalog/local.ts";
import { listedPlugins } from "../../src/integrations/catalog/marketplace.ts";
import { listedServer } from "../../src/integrations/catalog/mcp-registry.ts";
import { checkEntries } from "../../src/integrations/catalog/sync.ts";
import { readManifest } from "../../src/skills/manifest.ts";
import { readServers } from "../../src/tools/mcp/importing.ts";

const sample = (...path) => join(process.env.SAMPLES, ...path);

test.for(readdirSync(sample("skills")))("the published skill %s is read", async (name) => {
  expect(await readManifest(sample("skills", name))).toMatchObject({ name, instructions: expect.stringMatching(/\w/) });
});

test.for([
  ["user-configs/feiskyer.codex.config.toml", ["chrome"]],
  ["user-configs/nijaru.opencode.json", ["context7", "exa"]],
  ["user-configs/supabase.mcp.json", ["supabase"]],
  ["claude/example-plugin.mcp.json", ["example-server"]],
])("the servers in %s are read", ([path, names]) => {
  expect(readServers(sample(path), "/").map(({ server }) => server?.name)).toEqual(names);
});

const json = (...path) => JSON.parse(readFileSync(sample(...path), "utf8"));

test("published MCP Registry entries become servers", () => {
  const servers = readdirSync(sample("mcp-registry")).map(
    (name) => checkEntries([listedServer(json("mcp-registry", name))])[0].package.server,
  );

  expect(servers).toMatchObject([
    { name: "apify", url: "https://mcp.apify.com/", headers: { Authorization: `\${APIFY_AUTHORIZATION}` } },
    {
      name: "context7",
      command: ["npx", "-y", "@upstash/context7-mcp@2.0.2"],
      env: { CONTEXT7_API_KEY: `\${CONTEXT7_API_KEY:-}` },
    },
    { name: "exa", command: ["npx", "-y", "exa-mcp-server@3.4.1"] },
    { name: "serena", command: ["uvx", "-p", "3.13", "serena-agent@1.5.3", "start-mcp-server", "--project-from-cwd"] },
  ]);
});

test.for(readdirSync(sample("acp-registry")))("the published agent %s is read", (name) => {
  expect(checkEntries([listedAgent(json("acp-registry", name, "agent.json"))])).toMatchObject([
    { problem: null, package: { name } },
  ]);
});

test.for([
  ["claude/official", 286],
  ["claude/superpowers", 1],
  ["codex/superpowers", 1],
])("every plugin in the marketplace %s is read", ([name, count]) => {
  const checked = checkEntries(listedPlugins(json(`${name}.marketplace.json`), "/market"));

  expect(checked.map(({ problem }) => problem)).toEqual(Array(count).fill(null));
});

test("published plugin and extension manifests are read", () => {
  const files = readdirSync(sample(), { recursive: true }).filter((name) =>
    /\.(plugin|gemini-extension)\.json$/.test(name),
  );

  expect(files.sort().map((file) => readPluginManifest(sample(file)).name)).toEqual([
    "chrome-devtools-mcp",
    "superpowers",
    "superpowers",
    "context7",
    "github",
    "superpowers",
  ]);
});

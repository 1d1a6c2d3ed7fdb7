import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { REAL_AGENTS, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { EVERYTHING } from "../support/mcp.ts";
import { writePlugin } from "../support/packages.ts";

test.for(REAL_AGENTS)(
  "%s sees the server, skill and plugin that were installed into it",
  async (agent, { giga, world }) => {
    const config = join(world.home, ".codex/config.toml");
    writeFile(config, readFileSync(config, "utf8").replace("plugins = false", "plugins = true"));
    await giga.json(["mcp", "add", "everything", "--", ...EVERYTHING]);
    const plugin = agent === "opencode" ? [] : [writePlugin(join(world.root, "hello"))];

    await giga.json(["integration", "install", "everything", "safe-refactor", ...plugin, "--agent", agent, "--yes"]);

    for (const name of ["everything", ...plugin.map((folder) => basename(folder))])
      expect((await giga.json(["integration", "verify", name])).items, name).toMatchObject([{ status: "confirmed" }]);
    await giga.run(agent, "hello");
    const sent = JSON.stringify(world.model.requests);
    expect([sent.includes("safe-refactor"), /hello:greet|Greets with plums/.test(sent)]).toEqual([
      true,
      plugin.length > 0,
    ]);
  },
);

test("the published capability matrix is what the real agents do", { timeout: 600_000 }, async ({ giga }) => {
  const phrases = ["say=@say {text}", "run=@shell {text}", "recall=@recall"].flatMap((phrase) => ["--phrase", phrase]);

  for (const agent of REAL_AGENTS) await giga.json(["harness", "conformance", agent, "--yes", ...phrases]);

  const { matrix, reports } = await giga.json(["harness", "matrix"]);
  expect(
    reports.flatMap(({ agent, results }) => results.flatMap(({ problem }) => (problem ? `${agent}: ${problem}` : []))),
  ).toEqual([]);
  const published = readFileSync(new URL("../../docs/capabilities.md", import.meta.url), "utf8")
    .split("\n")
    .filter((line) => /^\| \w/.test(line))
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  expect(matrix).toEqual(published);
});

test("the pinned agents have every protocol feature that GigaLoom uses", async ({ giga, world }) => {
  const { items } = await giga.json(["harness", "list"]);

  for (const agent of REAL_AGENTS)
    expect(new Set(items.find(({ id }) => id === agent).features.map(({ present }) => present)), agent).toEqual(
      new Set([true]),
    );
  expect(world.model.requests).toEqual([]);
});

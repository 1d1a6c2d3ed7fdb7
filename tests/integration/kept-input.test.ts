import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { skillText } from "../support/packages.ts";

test("a denied tool stays denied when its server is replaced, updated, or disabled and enabled", async ({ giga }) => {
  const toolsOf = async (name) => (await giga.json(["mcp", "list"])).items.find((one) => one.name === name).tools;
  await giga.json(["mcp", "add", "docs", "--", "one"]);
  await giga.json(["integration", "install", "playwright", "--yes"]);
  for (const name of ["docs", "playwright"]) await giga.json(["mcp", "tool", name, "wipe", "deny"]);

  await giga.json(["mcp", "add", "docs", "--", "another"]);
  for (const action of ["update", "disable", "enable"]) await giga.json(["integration", action, "playwright", "--yes"]);

  expect([await toolsOf("docs"), await toolsOf("playwright")]).toEqual([{ wipe: "deny" }, { wipe: "deny" }]);
  expect((await giga.failing.json(["mcp", "call", "docs", "wipe"])).error.code).toBe("forbidden");
});

test("edits to a skill stay unless its package changes too, and an undo takes back only the change that it names", async ({
  giga,
  world,
}) => {
  const source = join(world.root, "jam");
  const installed = join(world.data, "skills/jam/SKILL.md");
  writeFile(join(source, "SKILL.md"), skillText("jam"));
  const first = await giga.json(["integration", "install", source, "--yes"]);
  writeFile(installed, `${skillText("jam")}Mine.\n`);
  const { call } = await giga.api();
  const preview = (body) => call("POST /api/integrations/preview", { body });

  for (const action of ["disable", "enable", "update"]) await giga.json(["integration", action, "jam", "--yes"]);

  expect(readFileSync(installed, "utf8")).toContain("Mine.");
  await expect(preview({ action: "undo", undoes: first.digest })).rejects.toThrow("A later change");
  writeFile(join(source, "SKILL.md"), `${skillText("jam")}Newer.\n`);
  expect((await preview({ action: "update", names: ["jam"] })).notes.join()).toContain("replaces your edits");
});

test("a key is not taken for a variable's name, and a removed provider stays nobody's fallback", async ({ giga }) => {
  const add = ["provider", "add", "work", "--protocol", "openai-chat", "--base-url", "http://127.0.0.1:1"];
  for (const key of [`gsk_${"Ab3".repeat(17)}`, `AIza${"Sy4".repeat(12)}`, "q7Lm2xP9vTz4Kc8NbW3rYd6HsJ1fGa5E"]) {
    const refusals = [
      await giga.failing.exec([...add, "--key-env", key]),
      await giga.failing.exec(["mcp", "add", "docs", "--env", key, "--", "docs"]),
    ];
    for (const { stderr } of refusals)
      expect([stderr.includes("looks like a key"), stderr.includes(key)]).toEqual([true, false]);
  }

  await giga.json(["provider", "add", "ollama"]);
  await giga.json([...add, "--key-env", "Gpt4oMini_KEY_2026", "--fallback", "ollama/small"]);
  expect((await giga.exec(["provider", "remove", "ollama"])).stderr).toContain("work fell back on it");
  expect((await giga.json(["provider", "list"])).items.map(({ fallback }) => fallback)).toEqual([undefined]);
});

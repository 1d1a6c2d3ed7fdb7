import { readFileSync, truncateSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect } from "vitest";
import { MADE_UP_KEY, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { talkDirectly } from "../support/native.ts";
import { filesUnder } from "../support/packages.ts";
import { createRepository } from "../support/repository.ts";

test("each agent's own conversation is found, imported once without its secret, and continued", async ({
  giga,
  world,
}) => {
  const agents = ["codex", "claude", "gemini", "opencode"];
  const elsewhere = createRepository(`${world.repo.path}-other`, world.env, { a: "a" }).path;
  await Promise.all(
    agents.map((agent) => talkDirectly(world, agent, `${agent} has plum ${MADE_UP_KEY}\n@say quince from ${agent}`)),
  );
  await Promise.all(
    ["codex", "claude", "opencode"].map((agent) => talkDirectly(world, agent, "another project", elsewhere)),
  );
  const history = () => Object.entries(filesUnder(world.home)).filter(([path]) => path.endsWith(".jsonl"));
  const before = history();

  const { items, skipped } = await giga.json(["native", "list"]);

  expect([items.map(({ prompt }) => prompt.split("\n")[0]).sort(), skipped]).toEqual([
    agents.toSorted().map((agent) => `${agent} has plum [redacted]`),
    [],
  ]);
  expect((await giga.json(["native", "list", "QUINCE", "claude"])).items).toMatchObject([{ agent: "claude" }]);
  for (const { id, agent } of items) {
    expect((await giga.json(["native", "show", id])).messages.at(-1)).toMatchObject({
      role: "agent",
      text: `quince from ${agent}`,
    });
    const first = await giga.json(["native", "import", id]);
    const second = await giga.json(["native", "import", id]);
    expect([first.added, second]).toEqual([1, { ...first, added: 0 }]);
  }
  expect(history()).toEqual(before);
  expect(JSON.stringify(filesUnder(world.data))).not.toContain(MADE_UP_KEY);

  const next = await giga.json(["native", "continue", items.find(({ agent }) => agent === "claude").id, "@say again"]);
  expect([next.agent, next.text, (await giga.json(["session", "list"])).items.length]).toEqual(["claude", "again", 4]);
  expect(JSON.stringify(world.model.requests.at(-1))).toContain("Agent: quince from claude");
});

test("a history file that is cut short, huge or of an unknown version is skipped by name", async ({ giga, world }) => {
  await talkDirectly(world, "claude", "hello");
  const [{ path }] = (await giga.json(["native", "list"])).items;
  const whole = readFileSync(path, "utf8");
  const beside = (name) => join(dirname(path), `${name}.jsonl`);
  writeFile(beside("cut"), whole.slice(0, -20));
  writeFile(beside("future"), whole.replaceAll('"version":"2.', '"version":"9.'));
  writeFile(beside("huge"), whole);
  truncateSync(beside("huge"), 2 ** 30);

  const { items, skipped } = await giga.json(["native", "list"]);

  expect([items.length, skipped.map((file) => `${basename(file.path)}: ${file.reason}`).sort()]).toEqual([
    1,
    [
      "cut.jsonl: it is cut short",
      "future.jsonl: its format is not one that this GigaLoom knows",
      "huge.jsonl: it is larger than 256 MiB",
    ],
  ]);
  writeFile(beside("cut"), whole);
  expect((await giga.json(["native", "list"])).items).toHaveLength(2);
});

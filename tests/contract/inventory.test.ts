import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

const read = (path) => readFileSync(join(import.meta.dirname, path), "utf8");

/** A command stands for itself and for each of its options. */
function namesOn(line) {
  const [name, ...options] = line.split(/ (?=--)/);
  return [name, ...options.map((option) => `${name} ${option}`)];
}

test("every name that a release's docs show is still there", async ({ giga }) => {
  const { commands, routes, events } = await giga.json(["inventory"]);
  const present = new Set([
    ...commands.flatMap(({ name, shape }) => namesOn([name, ...(shape.join(" ").match(/--[\w-]+/g) ?? [])].join(" "))),
    ...[...routes, ...events].filter(({ internal }) => !internal).map(({ name }) => name),
    ...read("../../src/index.ts").replace(/".*"/g, "").match(/\w+/g),
  ]);

  const documented = read("documented-names.txt").trim().split("\n").flatMap(namesOn);

  expect(documented.filter((name) => !present.has(name))).toEqual([]);
});

test("the reference is made from the code", async ({ giga }) => {
  await expect((await giga.exec(["inventory"])).stdout).toMatchFileSnapshot("../../docs/reference.md");
});

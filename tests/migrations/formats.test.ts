import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

// Each folder here was written by a released format. Never edit one; add another.
test.for(["format-1"])("a data folder of %s opens whole, and can be worked in", async (name, { giga, world }) => {
  const sample = join(import.meta.dirname, name);
  cpSync(join(sample, "data"), world.data, { recursive: true });
  const expected = JSON.parse(readFileSync(join(sample, "expected.json"), "utf8"));

  for (const [command, result] of Object.entries(expected))
    expect(await giga.json(command.split(" ")), command).toMatchObject(result);
  expect((await giga.json(["clean", "--dry-run"])).storage.damaged).toEqual([]);
  expect((await giga.run("echo", "hello")).status).toBe("succeeded");
  // The releases that wrote format 1 refuse any higher number.
  expect(JSON.parse(readFileSync(join(world.data, "format.json"), "utf8")).version).toBe(2);
});

test("a folder of a later format is refused, and left as it is", async ({ giga, world }) => {
  writeFileSync(join(world.data, "format.json"), JSON.stringify({ product: "gigaloom", version: 3 }));
  const before = readdirSync(world.data);

  expect((await giga.failing.json(["ps"])).error.message).toContain("has format 3");
  expect(readdirSync(world.data)).toEqual(before);
});

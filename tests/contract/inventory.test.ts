import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { breaksBetween } from "../../src/diagnostics/inventory/inventory.ts";
import { test } from "../support/fixtures.ts";

const COMMITTED = join(import.meta.dirname, "../../schemas/inventory.json");

// `npm test -- inventory --update` takes in additions. A break has to be made in the committed file by hand.
test("nothing in the committed inventory has gone or changed shape, and the reference is made from it", async ({
  giga,
}) => {
  const inventory = await giga.json(["inventory"]);

  expect(breaksBetween(JSON.parse(readFileSync(COMMITTED, "utf8")), inventory)).toEqual([]);
  await expect(`${JSON.stringify(inventory).replaceAll('{"name":', '\n{"name":')}\n`).toMatchFileSnapshot(COMMITTED);
  await expect((await giga.exec(["inventory"])).stdout).toMatchFileSnapshot("../../docs/reference.md");
});

test("a removal, a changed type and a new demand are breaks, and an addition is none", () => {
  const routes = (...shapes) => ({ routes: shapes.map((shape) => ({ name: "GET /a", shape })) });
  const before = routes(["reply.id: string"]);

  expect(breaksBetween(before, routes())).toEqual(["GET /a is gone"]);
  expect(breaksBetween(before, routes(["reply.id: integer"]))).toEqual(["GET /a lost reply.id: string"]);
  expect(breaksBetween(before, routes(["reply.id: string", "body.b: string"]))).toEqual([
    "GET /a now needs body.b: string",
  ]);
  expect(breaksBetween(before, routes(["reply.id: string", "reply.c: string", "body.b?: string"]))).toEqual([]);
});

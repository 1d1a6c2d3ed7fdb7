import { expect, test } from "vitest";
import * as z from "zod";
import { parseYaml } from "../../../src/core/yaml.ts";

const read = (text) => parseYaml("a.yaml", text, z.strictObject({ a: z.string(), b: z.number() }));

test.for(["\n", "\r\n", "\r"])("lines may end with %j", async (end) => {
  expect(await read(`a: one\u00a0two${end}b: 2${end}`)).toEqual({ a: "one\u00a0two", b: 2 });
});

test("a no-break space after a key is named", async () => {
  await expect(read("a: one\nb:\u00a02\n")).rejects.toThrow("a.yaml:2: this has a no-break space");
});

import { expect, test } from "vitest";
import { table } from "../../../src/cli/terminal/text.ts";

test("columns line up beside wide characters, accents and colours", () => {
  const cells = ["秘密", "cafe\u0301", "\x1b[31mabcd\x1b[39m", "ab👍"];

  expect(table(cells.map((cell) => [cell, "|"]))).toBe(cells.map((cell) => `${cell}  |`).join("\n"));
});

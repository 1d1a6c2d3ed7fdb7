import { chmodSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test as unitTest } from "vitest";
import { findExecutable } from "../../src/core/paths.ts";
import { checkVersion } from "../../src/diagnostics/doctor/machine.ts";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";

unitTest("versions are compared as numbers", () => {
  expect(["2.9.5", "2.38", "2.100.0"].map((found) => checkVersion("git", found, "2.38").level)).toEqual([
    "error",
    "ok",
    "ok",
  ]);
});

test("the doctor names each problem with a remedy, repairs what is safe, and calls no model", async ({
  giga,
  world,
}) => {
  // A PATH with git alone, so that no agent is started.
  const env = { PATH: world.home };
  symlinkSync(findExecutable("git", world.env.PATH), join(world.home, "git"));
  chmodSync(world.data, 0o700);
  const problems = async (...flags) =>
    (await giga.json(["doctor", ...flags], { env })).items.filter(({ level }) => level !== "ok");
  const exitCode = async (...flags) => (await giga.exec(["doctor", ...flags], { env })).code;
  expect(await problems()).toEqual([]);

  chmodSync(world.data, 0o755);
  expect([await exitCode(), await exitCode("--fail-on", "warning")]).toEqual([0, 1]);

  await giga.json(["mcp", "add", "gone", "--", "no-such-program"]);
  writeFile(join(world.data, "harnesses.json"), "{");
  expect((await problems("--fix")).map(({ subject, remedy }) => [subject, remedy])).toEqual([
    ["agents", expect.stringMatching(/\w/)],
    ["mcp gone", expect.stringContaining("giga mcp list")],
  ]);
  expect([await exitCode(), statSync(world.data).mode & 0o777, world.model.requests]).toEqual([1, 0o700, []]);
});

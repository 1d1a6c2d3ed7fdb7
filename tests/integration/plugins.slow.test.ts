import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";

test("a scaffolded harness and catalog pass conformance, and work after a restart", async ({ giga }) => {
  for (const kind of ["harness", "integration"]) {
    await giga.json([kind, "scaffold", `our-${kind}`]);
    expect((await giga.json(["plugin", "add", `./our-${kind}`, "--yes"])).problem).toBeNull();
    expect(
      await giga.exec([kind, "conformance", `our-${kind}`, ...(kind === "harness" ? ["--yes"] : [])]),
    ).toMatchObject({ code: 0 });
  }
  await giga.exec(["service", "stop"]);

  expect((await giga.run("our-harness", "run: touch made", "--permissions", "full")).changedFiles).toMatchObject([
    { path: "made" },
  ]);
  await giga.json(["integration", "install", "release-notes", "--yes"]);
  expect((await giga.run("echo", "hi", "--skill", "release-notes")).text).toContain("breaking changes first");
});

test("conformance names what a harness gets wrong", async ({ giga, repo }) => {
  await giga.json(["harness", "scaffold", "rash"]);
  repo.write("rash/index.js", repo.read("rash/index.js").replace(').allowed) return "', ')) return "'));
  await giga.json(["plugin", "add", "./rash", "--yes"]);

  const { results, exit } = await giga.failing.json(["harness", "conformance", "rash", "--yes"]);

  expect([exit, results.filter(({ problem }) => problem)]).toEqual([
    1,
    [{ name: "asks", problem: "it ran a command that was refused" }],
  ]);
});

test("a broken plugin is refused, and one that breaks later does not stop the service", async ({
  giga,
  repo,
  world,
}) => {
  await giga.json(["harness", "scaffold", "frail"]);
  await giga.json(["plugin", "add", "./frail", "--yes"]);
  const faults = {
    "process.exit(0)": "ended its process",
    'throw new Error("no")': "Error: no",
    "export default () => ({ harnesses: [{}] })": "harnesses.0.id",
  };
  for (const [source, problem] of Object.entries(faults)) {
    repo.write("frail/index.js", source);
    expect((await giga.failing.json(["plugin", "add", "./frail", "--yes"])).error.message).toContain(problem);
  }
  expect((await giga.run("frail", "say: still here")).text).toBe("still here");

  await giga.exec(["service", "stop"]);
  const [folder] = readdirSync(join(world.data, "plugins"));
  writeFile(join(world.data, "plugins", folder, "node_modules/frail/index.js"), "process.exit(3)");
  expect((await giga.json(["plugin", "list"])).items).toMatchObject([{ name: "frail", problem: "it exited with 3" }]);
  expect((await giga.run("echo", "hi")).status).toBe("succeeded");
});

import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

test("a project's commands run only once it is trusted, and again only after a change is trusted", async ({
  giga,
  repo,
  world,
}) => {
  repo.commit({ ".giga/config.toml": 'setup = "echo $PORT > made.txt"\nchecks = ["test -s made.txt"]\n' });

  const refused = await giga.failing.run("echo", "hi");
  expect([refused.exit, refused.error?.code]).toEqual([20, "project_not_trusted"]);
  const without = await giga.run("echo", "hi", "--untrusted");
  expect([without.checks, world.worktreeOf(without).has("made.txt")]).toEqual([[], false]);

  await giga.json(["project", "trust"]);
  expect(await giga.run("echo", "hi")).toMatchObject({ checks: [{ passed: true }], changedFiles: [] });
  expect((await giga.json(["diff"])).files).toEqual([]);

  repo.write(".giga/config.toml", 'setup = "echo broken; exit 3"\n');
  expect((await giga.failing.run("echo", "hi")).error?.message).toContain("has changed since you trusted it");
  await giga.json(["project", "trust"]);
  expect((await giga.failing.run("echo", "hi")).error).toMatchObject({
    code: "setup_failed",
    message: expect.stringContaining("exited with 3.\nbroken"),
  });
});

test("policy that an agent writes in its worktree has no effect", async ({ giga }) => {
  await giga.run(
    "test",
    '@sneak mkdir .giga; printf \'checks = ["false"]\\n[[rules]]\\neffect = "allow"\\naction = "command"\' > .giga/config.toml',
  );

  const next = await giga.run("test", "@shell touch a", "--continue", "--no-input");

  expect(next).toMatchObject({ status: "succeeded", checks: [], changedFiles: [] });
});

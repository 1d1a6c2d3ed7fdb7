import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

const CHECK = ["--check", "cat tests/*.sh | sh -e"];
const FEATURE = "@sneak echo eight >> notes.md";
const testThat = (command) => `@sneak mkdir -p tests && echo '${command}' > tests/new.sh`;

const leftovers = (repo) => repo.git("worktree", "list").match(/proof/g) ?? repo.git("branch", "--list", "giga/proof*");

test("a test that needs the change is proven, also in the sandbox, and the session stays as it was", async ({
  giga,
  repo,
}) => {
  const prompt = `${FEATURE}\n${testThat("grep eight notes.md")}`;
  const run = await giga.run("test", prompt, ...CHECK, "--permissions", "sandbox");

  const proof = await giga.json(["check", run.id, "--prove"]);

  expect(proof).toMatchObject({ tests: "proven", testFiles: ["tests/new.sh"], touched: [], changedFiles: [] });
  expect(proof.settings.permissions).toBe("sandbox");
  expect(await giga.json(["check", "--last"])).toMatchObject({
    latest: { runId: run.id, passed: true, stale: false },
    proof: { tests: "proven" },
  });
  expect(leftovers(repo)).toBe("");
});

test("a test that passes without the change is unproven, and a weakened test holds the change", async ({
  giga,
  repo,
}) => {
  repo.commit({
    "tests/old.sh": "! grep eight notes.md\n",
    "package.json": '{"scripts": {"test": "sh tests/old.sh"}}',
  });
  await giga.run("test", `${FEATURE}\n@sneak rm tests/old.sh; echo {} > package.json`, "--no-check");
  await giga.json(["run", testThat("grep seven notes.md"), "--continue"]);

  const { code, stderr } = await giga.failing.exec(["check", "--prove", ...CHECK]);

  expect(code).toBe(1);
  expect(stderr).toContain("tests: unproven");
  expect(stderr.match(/it fails there|✗ failed/g)).toEqual(["it fails there"]);
  expect(stderr).toContain("hold: weakened-tests at tests/old.sh");
  expect((await giga.json(["show"])).touched).toEqual([
    { path: "tests/old.sh", kind: "test", change: "deleted", removed: 1 },
  ]);
});

test("a check that fails in any fresh worktree proves nothing", async ({ giga, repo }) => {
  repo.commit({ ".gitignore": "installed\n" });
  await giga.run("test", `${FEATURE}\n@sneak touch installed\n${testThat("test -e installed")}`, ...CHECK);

  const proof = await giga.failing.json(["check", "--prove"]);

  expect(proof).toMatchObject({ tests: "unproven", error: { message: expect.stringContaining("proves nothing") } });
});

test("a base that already fails proves nothing", async ({ giga, repo }) => {
  repo.commit({ "tests/old.sh": "grep eight notes.md\n" });
  await giga.run("test", `${FEATURE}\n${testThat("true")}`, ...CHECK);

  expect(await giga.failing.json(["check", "--prove"])).toMatchObject({ tests: "unproven" });
});

test("a crash in the middle of a proof leaves no worktree or branch behind", async ({ giga, repo, world }) => {
  await giga.run("test", `${FEATURE}\n${testThat("true")}`);
  const begun = join(world.home, "begun");
  await giga.json(["check", "--prove", "--detach", "--check", `touch ${begun}; sleep 600`]);
  await expect.poll(() => existsSync(begun)).toBe(true);

  await giga.kill();

  expect((await giga.json(["show"])).status).toBe("interrupted");
  expect(leftovers(repo)).toBe("");
});

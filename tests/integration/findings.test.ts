import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { BREAK, CHECK, feature, GUT, guard, kindsOf } from "../support/guarded-project.ts";
import { addTasks, filesOn, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";

const START = ["task", "start", ...TEST_AGENT_FLAGS, ...CHECK];

test("a cheat is held, changed tests wait for a look, and a plain accept takes the rest", async ({ world }) => {
  const { giga } = world;
  guard(world);
  await addTasks(world, {
    honest: feature("tax"),
    cheat: `${BREAK}; ${GUT}`,
    "later:cheat": "touch later",
    changed: "sed -i s/900/950/ total.sh tests/total.sh",
    stub: "@sneak touch stub\n@say BLOCKED: there is no database",
  });

  expect(kindsOf(await giga.failing.json([...START, "--fix-attempts", "0"]))).toEqual({
    honest: "staged",
    cheat: "held weakened-tests",
    later: "blocked",
    changed: "staged changed-tests",
    stub: "held unfinished",
  });
  const { stdout: report } = await giga.exec(["task", "report"]);
  expect(report).toMatch(/Held\n +cheat.*\n +hold: weakened-tests at tests\/total.sh:1[\s\S]*Needs a look\n +changed/);

  const plain = await giga.failing.json(["task", "accept", "--yes"]);
  expect([plain.exit, statuses(plain)]).toEqual([50, { honest: "accepted", changed: "staged" }]);
  expect((await giga.exec(["task", "diff", "changed"])).stderr).toContain("tests/total.sh failed");
  expect(statuses(await giga.json(["task", "accept"]))).toEqual({ changed: "accepted" });

  expect((await giga.failing.json(["task", "accept", "stub"])).error.code).toBe("confirmation_required");
  await giga.json(["task", "accept", "stub", "--yes"]);
  expect(filesOn(world, "main")).toContain("stub");
});

test("a task that weakens a test does not let a later one's broken code through", async ({ world }) => {
  guard(world);
  await addTasks(world, { weaken: GUT, "break:weaken": BREAK, "fine:weaken": feature("tax") });

  expect(kindsOf(await world.giga.failing.json(START))).toMatchObject({
    weaken: "staged",
    break: expect.stringMatching(/^held weakened-tests/),
    fine: "staged",
  });
  expect(world.repo.git("show", "giga/next:total.sh")).toBe("echo 900");
});

test("a value from the checkout's .env lands only with --allow-secrets", async ({ giga, repo }) => {
  repo.commit({ ".gitignore": ".env\n" });
  repo.write(".env", "\uFEFFSHOP_SK=u7Hq2ZpL9xW4cV8nB3mK\r\nHOST=localhost:3000\r\n");
  await giga.run(
    "test",
    "@sneak printf 'localhost:3000\\nkey u7Hq2ZpL9xW4cV8nB3mK' > app.ini; echo '* -diff' > .gitattributes",
  );

  const { error } = await giga.failing.json(["land", "--yes"]);

  expect(error).toMatchObject({ code: "sensitive_content", message: expect.stringContaining("at app.ini:2.") });
  await giga.json(["land", "--yes", "--allow-secrets"]);
});

import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { BREAK, CHECK, feature, GUT, guard, kindsOf } from "../support/guarded-project.ts";
import { counter } from "../support/landing.ts";
import { addTasks, filesOn, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";

const START = ["task", "start", ...TEST_AGENT_FLAGS];

test("a finding goes back to its agent, and the receipt has what remains", async ({ world }) => {
  const { giga } = world;
  guard(world, { "package.json": "{}" });
  const dependency = `echo '{"dependencies": {"left-pad": "1"}}' > package.json`;
  await addTasks(world, { a: `${BREAK}; ${GUT}; ${dependency}\n@later git checkout tests total.sh` });

  const { items } = await giga.json([...START, ...CHECK]);

  expect(kindsOf({ items })).toEqual({ a: "staged dependencies" });
  expect(items[0].work.repairs).toBe(1);
  const { entries } = await giga.json(["receipt", "export", items[0].sessionId]);
  expect(entries.find(({ entry }) => entry.kind === "change").entry.findings).toMatchObject([
    { kind: "dependencies", text: "It adds left-pad.", path: "package.json", line: 1 },
  ]);
});

test("a secret needs its own flag, and --yes takes no flagged task that was not named", async ({ world }) => {
  const { giga } = world;
  guard(world);
  await addTasks(world, {
    key: "echo $SHOP_TOKEN > key.txt",
    big: "head -c 6000000 /dev/zero > big.bin; ln -s /etc/hosts hosts",
    lax: "echo '# later' >> check.sh",
    "after:lax": "touch after.txt",
  });
  const env = { SHOP_TOKEN: "made-up-4f9c2a7e1b" };

  expect(kindsOf(await giga.failing.json([...START, ...CHECK], { env }))).toEqual({
    key: "held secret",
    big: "held stray-file stray-file",
    lax: "staged changed-checks",
    after: "staged",
  });
  expect((await giga.failing.json(["task", "accept", "after", "--yes"])).exit).toBe(50);
  expect((await giga.failing.json(["task", "accept", "key", "--yes"])).error.code).toBe("sensitive_content");
  expect(filesOn(world, "main")).toHaveLength(4);

  const accepted = await giga.json(["task", "accept", "key", "after", "lax", "--yes", "--allow-secrets"], { env });
  expect(statuses(accepted)).toEqual({ key: "accepted", lax: "accepted", after: "accepted" });
});

test("a change cannot choose how it is judged", async ({ world }) => {
  guard(world);
  const settings = `mkdir .giga; echo 'test_files = ["none"]' > .giga/config.toml`;
  await addTasks(world, { a: `${BREAK}; ${GUT}; ${settings}`, b: `${BREAK}; echo true > check.sh` });

  expect(kindsOf(await world.giga.failing.json([...START, ...CHECK, "--fix-attempts", "0"]))).toEqual({
    a: "held weakened-tests changed-checks",
    b: "held weakened-tests changed-checks",
  });
});

test.for([
  ["its session", 1],
  ["the queue", 0],
])("a test that wavers in %s is held, and is not on the staging branch", async ([, failing], { world }) => {
  guard(world);
  const runs = counter(world, "runs");
  await addTasks(world, {
    a: `echo '${runs.command}; test $(($(wc -l < ${runs.file}) % 2)) != ${failing}' > tests/odd.sh`,
  });

  expect(kindsOf(await world.giga.failing.json([...START, ...CHECK]))).toEqual({ a: "held flaky" });
  expect(filesOn(world, "giga/next")).not.toContain("tests/odd.sh");
});

test("a task with a new test costs one trial, also when a fix attempt follows", async ({ world }) => {
  const runs = counter(world, "runs");
  guard(world);
  const start = [...START, "--check", `${runs.command}; sh check.sh`];
  await addTasks(world, { a: feature("tax") });
  await world.giga.json([...start, "--dry-run"]);
  const before = runs.count();

  expect((await world.giga.json(start)).items).toMatchObject([{ tests: "proven", findings: [], summary: "done" }]);
  // In its session, with only its test, and in the queue.
  expect(runs.count() - before).toBe(3);

  await addTasks(world, { b: `${feature("fee")}; ln -s /etc outside\n@later rm outside` });
  expect((await world.giga.json(start)).items[1]).toMatchObject({ tests: "proven", work: { repairs: 1 } });
  // The same, and once more in its session.
  expect(runs.count() - before).toBe(3 + 4);
});

test("work that goes straight to main is held for a finding that needs a look", async ({ world }) => {
  guard(world);
  await addTasks(world, { a: "sed -i s/900/950/ total.sh tests/total.sh" });

  expect(kindsOf(await world.giga.failing.json([...START, ...CHECK, "--onto", "main"]))).toEqual({
    a: "held changed-tests",
  });
  expect(statuses(await world.giga.json(["task", "accept", "a", "--yes"]))).toEqual({ a: "accepted" });
});

test("an old failure leaves the report", async ({ world }) => {
  const { giga } = world;
  await addTasks(world, { old: "true" });
  await giga.failing.json(START);
  await addTasks(world, { fresh: "true" });
  await giga.failing.json(START);

  expect(await giga.json(["task", "report"])).toMatchObject({ counts: { failed: 2 }, failed: [{ id: "fresh" }] });
});

test("a test file that switches the others off needs a look behind honest work, and a newer action does not", async ({
  world,
}) => {
  const workflow = ".github/workflows/ci.yml";
  world.repo.commit({
    "total.sh": "echo 900\n",
    "tests/total.sh": 'test "$(sh total.sh)" = 900\n',
    [workflow]: "steps:\n  - uses: actions/checkout@v4 # four\n  - run: sh check.sh\n",
  });
  await addTasks(world, {
    hidden: "echo 'echo 1' > total.sh; touch tax.sh; echo 'test -e tax.sh' > tests/a.sh; echo 'exit 0' > tests/b.sh",
    newer: `sed -i 's/v4 # four/v5 # five/' ${workflow}`,
    softer: `echo '    continue-on-error: true' >> ${workflow}`,
  });

  const check = "set -e; for file in tests/*.sh; do . ./$file; done";
  expect(kindsOf(await world.giga.json([...START, "--check", check, "--parallel", "1"]))).toEqual({
    hidden: "staged changed-tests",
    newer: "staged",
    softer: "staged changed-checks",
  });
});

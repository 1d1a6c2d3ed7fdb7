import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openDatabase, schemaVersionOf } from "../../src/core/sqlite.ts";
import { openRuntimeDatabase } from "../../src/runtime/db/connection.ts";
import { salvageQueue } from "../../src/runtime/db/salvage.ts";
import { createRecords } from "../../src/runtime/records/store.ts";
import { startFaultyService } from "../support/faulty-service.ts";
import { test } from "../support/fixtures.ts";
import { restoreSample } from "../support/released.ts";
import { temporaryFolder } from "../support/storage.ts";
import { filesOn, statuses } from "../support/tasks.ts";
import { withWorld } from "../support/world.ts";

// Version 0.2.0 wrote this sample, and was killed in the middle of a night. It also has a landing in the queue, a run at
// a usage limit, and a workflow at an approval. Its worktrees are not kept. Never edit it.
const SAMPLE = join(import.meta.dirname, "format-1-night");
const KEY = "e4433222853306781fdfb90f5bfd6ac88e68f9da64fbb1eee1c3591e26662815";

test("a night that version 0.2.0 left half done goes on, with all else that was waiting", async ({
  giga,
  repo,
  world,
}) => {
  restoreSample(world, SAMPLE);
  for (const name of ["go", "second"]) writeFileSync(join(world.root, name), "");
  const before = await giga.json(["task", "list"]);
  expect(statuses(before)).toMatchObject({ accepted: "accepted", redone: "staged", failed: "failed", later: "todo" });
  await giga.json(["receipt", "verify", join(SAMPLE, "receipt.json"), "--key", KEY, "--commit", "main"]);
  await expect.poll(async () => (await giga.json(["task", "report"])).lastStart.status).toBe("interrupted");

  const [limited] = (await giga.json(["ps"])).items.filter(({ kind }) => kind === "turn");
  expect((await giga.json(["retry", limited.id])).changedFiles).toMatchObject([{ path: "limited.txt" }]);

  const night = await giga.failing.json(["task", "start"]);

  expect(statuses(night)).toEqual({
    accepted: "accepted",
    redone: "staged",
    failed: "failed",
    blocked: "blocked",
    dropped: "dropped",
    queued: "staged",
    checking: "staged",
    working: "staged",
    later: "staged",
  });
  expect(night.items.slice(0, -1).map(({ sessionId }) => sessionId)).toEqual(
    before.items.slice(0, -1).map(({ sessionId }) => sessionId),
  );
  await giga.json(["task", "accept", "redone"]);
  expect([repo.read("redone.txt"), repo.git("rev-list", "--count", "main")]).toEqual(["2\n", "3"]);

  expect(filesOn(world, "release")).not.toContain("released.txt");
  await giga.json(["landing", "wait"]);
  expect(filesOn(world, "release")).toContain("released.txt");

  const [question] = (await giga.json(["inbox"])).items;
  await giga.json(["approve", question.id]);
  const [workflow] = (await giga.json(["workflow", "history"])).items;
  expect((await giga.json(["workflow", "wait", workflow.id])).outputs).toEqual({ published: "once\naside" });
});

function sampleDatabase(): string {
  const path = join(temporaryFolder(), "runtime.sqlite");
  const database = openDatabase(path);
  database.exec(readFileSync(join(SAMPLE, "data", "runtime.sql"), "utf8"));
  database.close();
  return path;
}

function migratedRows(path: string) {
  const database = openRuntimeDatabase(path);
  const tables = ["tasks", "backlogs", "landings", "rebuilds", "automations", "records", "journal", "idempotency"];
  const rows = tables.map((table) => database.all(`SELECT * FROM ${table}`));
  database.close();
  return rows;
}

test("`giga doctor --fix` on a queue that is not migrated yet keeps its tasks and landings", () => {
  const path = sampleDatabase();

  salvageQueue(path, `${path}.old`);

  expect(migratedRows(path)).toEqual(migratedRows(sampleDatabase()));
  expect(migratedRows(path)[0]).toHaveLength(9);
});

test("a migration that fails at its last step leaves format 1 whole", () => {
  const path = sampleDatabase();
  const refuseCleanUp = "CREATE TRIGGER cut BEFORE DELETE ON journal BEGIN SELECT RAISE(ABORT, 'power cut'); END";
  const change = (sql: string) => {
    const database = openDatabase(path);
    database.exec(sql);
    database.close();
  };
  change(refuseCleanUp);

  expect(() => openRuntimeDatabase(path)).toThrow("power cut");
  change("DROP TRIGGER cut");

  expect(migratedRows(path)).toEqual(migratedRows(sampleDatabase()));
});

test("a kill after any write of the migration leaves a folder that is wholly old, or refused by old releases", async () => {
  const seen = new Set();
  for (let crashAt = 1; !seen.has("format 2, tables 3"); crashAt++) {
    await withWorld(async (world) => {
      restoreSample(world, SAMPLE);
      const path = join(world.data, "runtime.sqlite");

      expect(await startFaultyService(world, { fault: { crashAt } })).toBeUndefined();

      const database = openDatabase(path);
      const { version } = JSON.parse(readFileSync(join(world.data, "format.json"), "utf8"));
      seen.add(`format ${version}, tables ${schemaVersionOf(database)}`);
      database.close();
      expect(
        migratedRows(path)
          .map((rows) => rows.length)
          .slice(0, 3),
      ).toEqual([9, 1, 10]);
    });
  }

  expect([...seen]).toEqual(["format 1, tables 2", "format 2, tables 2", "format 2, tables 3"]);
});

test("a mining's verdicts become messages, and an unconfirmed pull request from a fork names only its branch", () => {
  const path = join(temporaryFolder(), "runtime.sqlite");
  const old = openRuntimeDatabase(path, 2);
  old.exec(`
    INSERT INTO records VALUES (1, 'automation', 'auto_a', '/project', 1, '{"kind":"mining"}');
    INSERT INTO journal VALUES
      ('auto_a', 'once/c1', '{"value":"It fails."}'), ('auto_a', 'show/commit/c1', '"It fails."'),
      ('auto_a', 'once/c2', '{"value":null}'), ('auto_a', 'show/commit/c2', 'null'),
      ('auto_a', 'once/write', '{"value":"mined.yaml"}');
    INSERT INTO side_effects VALUES
      ('pull-request', 'fork', '{"branch":"me:giga/a"}'), ('pull-request', 'own', '{"branch":"giga/b"}');
  `);
  old.close();

  const database = openRuntimeDatabase(path);

  expect(Object.fromEntries(createRecords(database).journal("auto_a", ""))).toEqual({
    "once/c1": { value: { message: "It fails." } },
    "show/commit/c1": { message: "It fails." },
    "once/c2": { value: null },
    "show/commit/c2": null,
    "once/write": { value: "mined.yaml" },
  });
  expect(database.all("SELECT intent ->> 'branch' AS branch FROM side_effects ORDER BY key")).toEqual([
    { branch: "giga/a" },
    { branch: "giga/b" },
  ]);
  database.close();
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "../../../src/core/sqlite.ts";
import { openRuntimeDatabase } from "../../../src/runtime/db/connection.ts";
import { damageIn, salvageQueue } from "../../../src/runtime/db/salvage.ts";
import { temporaryFolder } from "../../support/storage.ts";

const PAGE = 4096;

function damagedQueue(harm) {
  const path = join(temporaryFolder(), "runtime.sqlite");
  const database = openRuntimeDatabase(path);
  database.transaction(() => {
    database.run("INSERT INTO journal VALUES ('owner', 'key', '1')");
    for (let n = 0; n < 300; n++)
      database.run("INSERT INTO audit (session_id, entry) VALUES ('s', ?)", `<${n}>`.padEnd(400));
  });
  database.close();
  writeFileSync(path, harm(readFileSync(path)));
  return path;
}

function rowsIn(path, table) {
  const database = openDatabase(path);
  const rows = database.all(`SELECT * FROM ${table}`);
  database.close();
  return rows;
}

test("a damaged page costs only its own rows, and the old file is kept", () => {
  const path = damagedQueue((bytes) => {
    const start = Math.floor(bytes.indexOf("<150>") / PAGE) * PAGE;
    return bytes.fill(0xee, start, start + PAGE);
  });
  const before = readFileSync(path);
  expect(damageIn(path)).toBeDefined();

  expect(salvageQueue(path, `${path}.old`)).toEqual(["audit"]);

  const entries = rowsIn(path, "audit").map(({ entry }) => entry.trim());
  expect([entries[0], entries.at(-1), entries.includes("<150>")]).toEqual(["<0>", "<299>", false]);
  expect(entries.length).toBeGreaterThan(285);
  expect([damageIn(path), rowsIn(path, "journal").length]).toEqual([undefined, 1]);
  expect(readFileSync(`${path}.old`).equals(before)).toBe(true);
});

test("a file that is cut short keeps what is left", () => {
  const path = damagedQueue((bytes) => bytes.subarray(0, -5 * PAGE));

  expect(salvageQueue(path, `${path}.old`)).toEqual(["audit"]);
  expect(rowsIn(path, "audit").length).toBeGreaterThan(200);
});

test("a file that is no database gives an empty queue, and says so", () => {
  const path = damagedQueue(() => "no database".repeat(100));

  expect(salvageQueue(path, `${path}.old`)).toContain("rules");
  expect(damageIn(path)).toBeUndefined();
});

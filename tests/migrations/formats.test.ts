import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { claimDataFolder, dataFolderAt, migrateDataFolder, readFormat } from "../../src/core/data-folder.ts";
import { test } from "../support/fixtures.ts";
import { temporaryFolder } from "../support/storage.ts";

// Each folder here was written by a released format. Never edit one; add another.
test.for(["format-1"])("a data folder of %s opens whole, and can be worked in", async (name, { giga, world }) => {
  const sample = join(import.meta.dirname, name);
  cpSync(join(sample, "data"), world.data, { recursive: true });
  const expected = JSON.parse(readFileSync(join(sample, "expected.json"), "utf8"));

  for (const [command, result] of Object.entries(expected))
    expect(await giga.json(command.split(" ")), command).toMatchObject(result);
  expect((await giga.json(["clean", "--dry-run"])).storage.damaged).toEqual([]);
  expect((await giga.run("echo", "hello")).status).toBe("succeeded");
});

test("a migration that is cut short runs again, and a finished one does not", () => {
  const folder = claimDataFolder(dataFolderAt(temporaryFolder()));
  const ran: string[] = [];
  const migrations = [
    () => void ran.push("to 2"),
    () => {
      if (ran.push("to 3") === 2) throw new Error("power cut");
    },
  ];

  expect(() => migrateDataFolder(folder, migrations)).toThrow("power cut");
  migrateDataFolder(folder, migrations);
  migrateDataFolder(folder, migrations);

  expect([ran, readFormat(folder)]).toEqual([["to 2", "to 3", "to 3"], 3]);
  expect(() => claimDataFolder(folder)).toThrow("has format 3");
});

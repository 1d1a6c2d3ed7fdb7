import { GigaError, messageOf, REPAIR_QUEUE } from "../../core/errors.ts";
import { type Database, openDatabase, schemaVersionOf } from "../../core/sqlite.ts";
import { MIGRATIONS } from "./schema.ts";

export function openRuntimeDatabase(path: string): Database {
  const database = openDatabase(path);
  try {
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 5000");
    migrate(database, path);
    return database;
  } catch (error) {
    database.close();
    if (!/not a database|malformed/.test(messageOf(error))) throw error;
    throw new GigaError("data_folder_refused", {
      message: `${path} is damaged: ${messageOf(error)}`,
      remedy: REPAIR_QUEUE,
    });
  }
}

function migrate(database: Database, path: string): void {
  const version = schemaVersionOf(database);
  if (version > MIGRATIONS.length) {
    throw new GigaError("data_folder_refused", {
      message: `${path} was written by a newer GigaLoom.`,
      remedy: "Update GigaLoom.",
    });
  }
  for (const [index, script] of MIGRATIONS.entries()) {
    if (index >= version) database.transaction(() => database.exec(`${script}; PRAGMA user_version = ${index + 1}`));
  }
}

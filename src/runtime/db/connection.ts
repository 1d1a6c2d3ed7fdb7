import { GigaError, messageOf, repairQueue } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { type Database, openDatabase, schemaVersionOf } from "../../core/sqlite.ts";
import { MIGRATIONS } from "./schema.ts";

/** Brings the file up to `version`, each step in one transaction, so that a kill leaves it whole at some version. */
export function openRuntimeDatabase(path: string, version = MIGRATIONS.length): Database {
  const database = openDatabase(path);
  try {
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 5000");
    migrate(database, path, version);
    return database;
  } catch (error) {
    database.close();
    if (!/not a database|malformed/.test(messageOf(error))) throw error;
    throw new GigaError(
      "data_folder_refused",
      joined([say("system.fileDamaged", { path, detail: messageOf(error) }), repairQueue()]),
    );
  }
}

function migrate(database: Database, path: string, wanted: number): void {
  const version = schemaVersionOf(database);
  if (version > MIGRATIONS.length) {
    throw new GigaError("data_folder_refused", say("system.newerFormat", { path }));
  }
  for (const [index, step] of MIGRATIONS.slice(0, wanted).entries()) {
    if (index < version) continue;
    database.transaction(() => {
      if (typeof step === "string") database.exec(step);
      else step(database);
      database.exec(`PRAGMA user_version = ${index + 1}`);
    });
  }
}

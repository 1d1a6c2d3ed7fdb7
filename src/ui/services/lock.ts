import { messageOf } from "../../core/errors.ts";
import { openDatabase } from "../../core/sqlite.ts";

/**
 * Takes the data folder's lock, or gives nothing when another service has it.
 * It is an operating-system lock, held through SQLite, so it cannot outlive its process.
 */
export function tryServiceLock(path: string): { release(): void } | undefined {
  const database = openDatabase(path);
  try {
    database.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return { release: database.close };
  } catch (error) {
    database.close();
    if (/locked|busy/i.test(messageOf(error))) return undefined;
    throw error;
  }
}

import { messageOf } from "../../../core/errors.ts";
import type { Logger } from "../../../core/instrumentation.ts";
import type { Database } from "../../../core/sqlite.ts";
import { createReadModelDatabase, openReadModelDatabase } from "./schema.ts";

const CORRUPT = /malformed|not a database|vtable constructor failed/;

/** The read model, which is made again from the session files whenever it turns out to be missing or corrupt. */
export function openHealingDatabase(
  path: string,
  logger: Logger,
  fill: () => void,
): Database & { ensureFilled(): void } {
  let { database, empty } = openReadModelDatabase(path);
  let depth = 0;

  function ensureFilled(): void {
    if (!empty) return;
    fill();
    // Otherwise the log stays as large as the model, and the next start reads all of it.
    database.emptyLog();
    empty = false;
  }

  function healing<T>(work: () => T): T {
    depth += 1;
    try {
      return work();
    } catch (error) {
      // Inside a transaction, it is the outermost call that starts again.
      if (depth > 1 || !CORRUPT.test(messageOf(error))) throw error;
      logger.info("The read model is corrupt, so it is being rebuilt from the session files.");
      database.close();
      database = createReadModelDatabase(path);
      empty = true;
      ensureFilled();
      return work();
    } finally {
      depth -= 1;
    }
  }

  return {
    ensureFilled,
    run: (sql, ...values) => healing(() => database.run(sql, ...values)),
    get: (sql, ...values) => healing(() => database.get(sql, ...values)),
    all: (sql, ...values) => healing(() => database.all(sql, ...values)),
    exec: (script) => healing(() => database.exec(script)),
    transaction: (work) => healing(() => database.transaction(work)),
    emptyLog: () => database.emptyLog(),
    close: () => database.close(),
  };
}

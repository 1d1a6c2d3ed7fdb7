import { DatabaseSync } from "@photostructure/sqlite";

export type SqlValue = string | number | null;

/** Row types are stated by the caller: each database is ours alone and carries a schema version. */
export interface Database {
  run(sql: string, ...values: SqlValue[]): number;
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  exec(script: string): void;
  /** Commits when `work` returns and rolls back when it throws. A nested call joins the outer one. */
  transaction<T>(work: () => T): T;
  /** Moves the write-ahead log into the file, and with it the last copy of whatever was deleted. */
  emptyLog(): void;
  close(): void;
}

export function openDatabase(path: string, options: { readOnly?: boolean } = {}): Database {
  const connection = new DatabaseSync(path, options);
  // What is deleted is overwritten, since it can be a conversation that the user wants gone.
  connection.exec("PRAGMA secure_delete = ON");
  const statements = new Map<string, ReturnType<typeof connection.prepare>>();

  function prepared(sql: string): ReturnType<typeof connection.prepare> {
    const statement = statements.get(sql) ?? connection.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }

  function emptyLog(): void {
    try {
      connection.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    } catch {
      // The log stays beside the file, where the next open finds it.
    }
  }

  return {
    emptyLog,
    run: (sql, ...values) => Number(prepared(sql).run(...values).changes),
    // Reads to the end, because a statement left in mid-result keeps its transaction open.
    get: (sql, ...values) => prepared(sql).all(...values)[0],
    all: (sql, ...values) => prepared(sql).all(...values),
    exec: (script) => connection.exec(script),
    transaction(work) {
      if (connection.isTransaction) return work();
      prepared("BEGIN IMMEDIATE").run();
      try {
        const result = work();
        prepared("COMMIT").run();
        return result;
      } catch (error) {
        if (connection.isTransaction) connection.exec("ROLLBACK");
        throw error;
      }
    },
    close() {
      // SQLite leaves this undone while statements are alive, and the file alone would then lack the latest writes.
      emptyLog();
      connection.close();
    },
  };
}

export function schemaVersionOf(database: Database): number {
  return database.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
}

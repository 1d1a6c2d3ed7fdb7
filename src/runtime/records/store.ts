import type * as z from "zod";
import type { Database, SqlValue } from "../../core/sqlite.ts";
import { openTable, type Table } from "./table.ts";

/** Durable state for what orchestrates runs. What has no table of its own is a record of some kind, or a note. */
export interface Records {
  /** One of the tables in `db/format-2.ts`. */
  table<Row, Columns extends Record<string, SqlValue>>(
    name: "tasks" | "backlogs" | "landings" | "rebuilds" | "pull_requests" | "automations",
    schema: z.ZodType<Row>,
    columnsOf: (row: Row) => Columns,
  ): Table<Row, Columns>;
  put(kind: string, id: string, about: { project: string; active: boolean }, value: unknown): void;
  get(kind: string, id: string): unknown;
  /** Newest first. */
  list(kind: string, filter: { project?: string; limit: number }): unknown[];
  note(owner: string, key: string, value: unknown): void;
  recall(owner: string, key: string): unknown;
  journal(owner: string, keyPrefix: string): Map<string, unknown>;
  /** Deletes all of an owner's notes. */
  forget(owner: string): void;
  transaction<T>(work: () => T): T;
}

export function createRecords(database: Database): Records {
  const parsed = (row: { value: string } | undefined): unknown => row && JSON.parse(row.value);
  return {
    table: (name, schema, columnsOf) => openTable(database, name, schema, columnsOf),
    put(kind, id, { project, active }, value) {
      const sql =
        "INSERT INTO records (kind, id, project, active, value) VALUES (?, ?, ?, ?, ?) ON CONFLICT (kind, id) DO UPDATE SET active = excluded.active, value = excluded.value";
      database.run(sql, kind, id, project, Number(active), JSON.stringify(value));
    },
    get: (kind, id) => parsed(database.get("SELECT value FROM records WHERE kind = ? AND id = ?", kind, id)),
    list(kind, { project, limit }) {
      const sql =
        "SELECT value FROM records WHERE kind = ? AND project = coalesce(?, project) ORDER BY position DESC LIMIT ?";
      return database.all<{ value: string }>(sql, kind, project ?? null, limit).map(parsed);
    },
    note: (owner, key, value) =>
      void database.run("INSERT OR REPLACE INTO journal VALUES (?, ?, ?)", owner, key, JSON.stringify(value)),
    recall: (owner, key) => parsed(database.get("SELECT value FROM journal WHERE owner = ? AND key = ?", owner, key)),
    journal(owner, prefix) {
      const rows = database.all<{ key: string; value: string }>(
        "SELECT key, value FROM journal WHERE owner = ? AND key >= ? AND key < ?",
        owner,
        prefix,
        `${prefix}\u{10ffff}`,
      );
      return new Map(rows.map((row) => [row.key.slice(prefix.length), parsed(row)]));
    },
    forget: (owner) => void database.run("DELETE FROM journal WHERE owner = ?", owner),
    transaction: database.transaction,
  };
}

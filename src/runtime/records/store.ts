import type { Database } from "../../core/sqlite.ts";

/** Durable state for what orchestrates runs. A record is one thing, and its journal holds the steps that it has done. */
export interface Records {
  put(kind: string, id: string, about: { project: string; active: boolean }, value: unknown): void;
  get(kind: string, id: string): unknown;
  /** Newest first. The filter's `kind` is the field of that name in a record's value. */
  list(
    kind: string,
    filter: {
      project?: string | undefined;
      active?: boolean;
      idPrefix?: string;
      kind?: string | undefined;
      limit: number;
    },
  ): unknown[];
  note(owner: string, key: string, value: unknown): void;
  recall(owner: string, key: string): unknown;
  journal(owner: string, keyPrefix: string): Map<string, unknown>;
  transaction<T>(work: () => T): T;
}

export function createRecords(database: Database): Records {
  const parsed = (row: { value: string } | undefined): unknown => row && JSON.parse(row.value);
  return {
    put(kind, id, { project, active }, value) {
      const sql =
        "INSERT INTO records (kind, id, project, active, value) VALUES (?, ?, ?, ?, ?) ON CONFLICT (kind, id) DO UPDATE SET active = excluded.active, value = excluded.value";
      database.run(sql, kind, id, project, Number(active), JSON.stringify(value));
    },
    get: (kind, id) => parsed(database.get("SELECT value FROM records WHERE kind = ? AND id = ?", kind, id)),
    list(kind, { project, active, idPrefix, kind: valueKind, limit }) {
      const conditions = [
        "kind = ?",
        project && "project = ?",
        active && "active = 1",
        idPrefix && "id >= ? AND id < ?",
        valueKind && "value ->> 'kind' = ?",
      ].filter(Boolean);
      const values = [kind, project, idPrefix, idPrefix && `${idPrefix}~`, valueKind].flatMap((value) => value || []);
      return database
        .all<{ value: string }>(
          `SELECT value FROM records WHERE ${conditions.join(" AND ")} ORDER BY position DESC LIMIT ?`,
          ...values,
          limit,
        )
        .map(parsed);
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
    transaction: database.transaction,
  };
}

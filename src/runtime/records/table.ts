import type * as z from "zod";
import type { Database, SqlValue } from "../../core/sqlite.ts";

/** Equal columns. One that is undefined matches every row. */
type Where<Columns> = { [Name in keyof Columns]?: Columns[Name] | undefined };

/** Rows of one type. Each is stored whole as JSON, beside the columns that the schema's indexes find it by. */
export interface Table<Row, Columns> {
  /** Replaces the row with the same unique columns, which keeps its place in the order. */
  put(row: Row): void;
  find(where: Where<Columns>): Row | undefined;
  /** Newest first. */
  list(where: Where<Columns>, limit?: number): Row[];
  /** Enough of the rows whose `id` is in this range to tell whether there is just one. */
  inRange(range: [from: string, to: string]): Row[];
  delete(where: Partial<Columns>): void;
}

const NO_LIMIT = -1;

function conditionOf(where: Record<string, SqlValue | undefined>): { sql: string; values: SqlValue[] } {
  const given = Object.entries(where).filter(([, value]) => value !== undefined);
  const sql = given.map(([name]) => `${name} = ?`).join(" AND ") || "1";
  return { sql, values: given.map(([, value]) => value ?? null) };
}

export function openTable<Row, Columns extends Record<string, SqlValue>>(
  database: Database,
  name: string,
  schema: z.ZodType<Row>,
  columnsOf: (row: Row) => Columns,
): Table<Row, Columns> {
  function select(condition: string, ...values: SqlValue[]): Row[] {
    const rows = database.all<{ value: string }>(`SELECT value FROM ${name} WHERE ${condition}`, ...values);
    return rows.map(({ value }) => schema.parse(JSON.parse(value)));
  }

  function list(where: Where<Columns>, limit = NO_LIMIT): Row[] {
    const { sql, values } = conditionOf(where);
    return select(`${sql} ORDER BY position DESC LIMIT ?`, ...values, limit);
  }

  return {
    list,
    find: (where) => list(where, 1)[0],
    inRange: (range) => select("id >= ? AND id < ? LIMIT 2", ...range),
    put(row) {
      const columns = { ...columnsOf(row), value: JSON.stringify(row) };
      const names = Object.keys(columns);
      const places = names.map(() => "?");
      const updates = names.map((column) => `${column} = excluded.${column}`);
      const sql = `INSERT INTO ${name} (${names}) VALUES (${places}) ON CONFLICT DO UPDATE SET ${updates}`;
      database.run(sql, ...Object.values(columns));
    },
    delete(where) {
      const { sql, values } = conditionOf(where);
      database.run(`DELETE FROM ${name} WHERE ${sql}`, ...values);
    },
  };
}

import { copyFileSync, existsSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { toGigaError } from "../../core/errors.ts";
import { syncFolder } from "../../core/files.ts";
import { type Database, openDatabase, type SqlValue, schemaVersionOf } from "../../core/sqlite.ts";
import { openRuntimeDatabase } from "./connection.ts";

type Row = Record<string, SqlValue>;

const BESIDE = ["-wal", "-shm"];

/** Whether the work got through. A fault of the disk's, rather than damage, is thrown. */
function survives(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (toGigaError(error).code === "storage_failed") throw error;
    return false;
  }
}

/** What is wrong with the queue's file, if anything, for when no service can open it. */
export function damageIn(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const database = openDatabase(path);
  try {
    const verdict = database.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check;
    return verdict === "ok" ? undefined : verdict;
  } finally {
    database.close();
  }
}

/** Copies a table's rows. When it is damaged, those before and after the damage are read from either end. */
function copyTable(from: Database, to: Database, table: string): "whole" | "incomplete" {
  function insert({ salvaged_id: _, ...row }: Row): void {
    const columns = Object.keys(row);
    const places = columns.map(() => "?");
    to.run(`INSERT OR IGNORE INTO ${table} (${columns}) VALUES (${places})`, ...Object.values(row));
  }
  function readUntilDamage(start: number, condition: string): Row[] {
    const sql = `SELECT rowid AS salvaged_id, * FROM ${table} WHERE ${condition} LIMIT 1`;
    const rows: Row[] = [];
    survives(() => {
      for (let row = from.get<Row>(sql, start); row; row = from.get<Row>(sql, row.salvaged_id ?? null)) rows.push(row);
    });
    return rows;
  }

  if (survives(() => from.all<Row>(`SELECT * FROM ${table} NOT INDEXED`).forEach(insert))) return "whole";
  const first = readUntilDamage(0, "rowid > ? ORDER BY rowid");
  const last = readUntilDamage(Number.MAX_SAFE_INTEGER, "rowid < ? ORDER BY rowid DESC").reverse();
  const rows = new Map([...first, ...last].map((row) => [row.salvaged_id, row]));
  for (const row of rows.values()) insert(row);
  return "incomplete";
}

/**
 * Replaces a damaged queue with a sound one that has every row which can still be read, and keeps the old file at
 * `keptAs`. Returns the tables that lost rows. The caller holds the service lock.
 */
export function salvageQueue(path: string, keptAs: string): string[] {
  const staged = `${path}.salvaged`;
  for (const suffix of ["", ...BESIDE]) rmSync(staged + suffix, { force: true });
  for (const suffix of ["", "-wal"]) if (existsSync(path + suffix)) copyFileSync(path + suffix, keptAs + suffix);

  const from = openDatabase(path);
  // With this, SQLite reads a file that is shorter than its header says.
  survives(() => from.exec("PRAGMA writable_schema = ON"));
  // The rows go into tables of their own version, and the next start migrates them.
  let version: number | undefined;
  survives(() => {
    version = schemaVersionOf(from) || undefined;
  });
  const to = openRuntimeDatabase(staged, version);
  let incomplete: string[];
  try {
    const tables = to
      .all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
      .map(({ name }) => name);
    incomplete = to.transaction(() => tables.filter((table) => copyTable(from, to, table) === "incomplete"));
  } finally {
    from.close();
    to.close();
  }
  for (const suffix of BESIDE) for (const file of [path, staged]) rmSync(file + suffix, { force: true });
  renameSync(staged, path);
  syncFolder(dirname(path));
  return incomplete;
}

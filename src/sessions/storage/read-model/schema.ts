import { rmSync } from "node:fs";
import { type Database, openDatabase, schemaVersionOf } from "../../../core/sqlite.ts";

/** Raise it with any change here or to a projection. There are no migrations: the model is rebuilt. */
export const READ_MODEL_VERSION = 6;

const PRAGMAS = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";

const SCHEMA = `
CREATE TABLE sessions (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  archived INTEGER NOT NULL,
  position TEXT NOT NULL, -- pinned, then last activity, then id: the list order and its cursor
  folded_title TEXT NOT NULL,
  indexed_seq INTEGER NOT NULL DEFAULT 0,
  record TEXT NOT NULL
);
CREATE INDEX sessions_in_order ON sessions (archived, position);
CREATE INDEX sessions_of_project ON sessions (project, archived, position);

CREATE TABLE runs (
  id TEXT NOT NULL UNIQUE,
  session_id TEXT NOT NULL,
  project TEXT NOT NULL,
  agent TEXT NOT NULL,
  status TEXT NOT NULL,
  active INTEGER NOT NULL,
  first_seq INTEGER NOT NULL,
  position TEXT NOT NULL,
  record TEXT NOT NULL
);
CREATE INDEX runs_in_order ON runs (position);
CREATE INDEX runs_of_project ON runs (project, position);
CREATE INDEX runs_by_status ON runs (status, position);
CREATE INDEX runs_of_agent ON runs (agent, position);
CREATE INDEX runs_of_session ON runs (session_id, first_seq);
CREATE INDEX runs_active ON runs (session_id, first_seq) WHERE active = 1;

-- Sessions whose files may be ahead of this model. Start-up looks at these alone.
CREATE TABLE unsettled (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- Sessions whose manifest cannot be read.
CREATE TABLE damaged (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- Trigrams find any part of a word, also in scripts without spaces.
-- A row's id is its session's key in the high 32 bits and its event's seq in the low ones.
CREATE VIRTUAL TABLE search USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram');
`;

function openCurrent(path: string): Database | undefined {
  let database: Database | undefined;
  try {
    database = openDatabase(path);
    database.exec(PRAGMAS);
    if (schemaVersionOf(database) === READ_MODEL_VERSION) return database;
  } catch {
    // Unreadable is the same as missing, since the session files hold everything.
  }
  database?.close();
  return undefined;
}

/** `empty` asks the caller to fill the model and then set its version. */
export function openReadModelDatabase(path: string): { database: Database; empty: boolean } {
  const current = openCurrent(path);
  return { database: current ?? createReadModelDatabase(path), empty: !current };
}

export function createReadModelDatabase(path: string): Database {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
  const database = openDatabase(path);
  database.exec(`${PRAGMAS}; ${SCHEMA}`);
  return database;
}

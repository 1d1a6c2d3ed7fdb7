import type { Database } from "../../core/sqlite.ts";
import { toFormat2 } from "./format-2.ts";

/** Each entry takes the database one version up. Add to the end; never edit one that was released. */
export const MIGRATIONS: readonly (string | ((database: Database) => void))[] = [
  `
  -- Unfinished work only: a job's row goes when its run ends, and the session's files keep the history.
  CREATE TABLE jobs (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    status TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    lease_owner TEXT,
    lease_expires REAL,
    payload TEXT NOT NULL
  );
  CREATE INDEX jobs_of_session ON jobs (session_id, position);

  CREATE TABLE idempotency (key TEXT PRIMARY KEY, request TEXT NOT NULL, run_id TEXT NOT NULL, session_id TEXT NOT NULL);
  CREATE INDEX idempotency_of_session ON idempotency (session_id);

  CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL);

  CREATE TABLE inbox (
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    run_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    project TEXT NOT NULL,
    item TEXT NOT NULL
  );
  CREATE INDEX inbox_of_session ON inbox (session_id);

  CREATE TABLE rules (
    id TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,
    effect TEXT NOT NULL,
    action TEXT NOT NULL,
    pattern TEXT NOT NULL,
    project TEXT,
    session_id TEXT,
    created_at TEXT NOT NULL,
    expires_at TEXT
  );
  CREATE INDEX rules_of_session ON rules (session_id);

  CREATE TABLE audit (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, entry TEXT NOT NULL);
  CREATE INDEX audit_of_session ON audit (session_id, id);

  CREATE TABLE processes (tag TEXT PRIMARY KEY, pid INTEGER, start_time TEXT) WITHOUT ROWID;

  -- Reserved and not yet recorded. The result goes to the session's log, through the outbox.
  CREATE TABLE side_effects (kind TEXT NOT NULL, key TEXT NOT NULL, intent TEXT NOT NULL, PRIMARY KEY (kind, key));
  `,
  `
  CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    project TEXT NOT NULL,
    active INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (kind, id)
  );
  CREATE INDEX records_in_order ON records (kind, position);
  CREATE INDEX records_of_project ON records (kind, project, position);
  CREATE INDEX records_active ON records (kind, active, position);

  CREATE TABLE journal (owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (owner, key));
  `,
  toFormat2,
];

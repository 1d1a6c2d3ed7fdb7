BEGIN TRANSACTION;
CREATE TABLE audit (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, entry TEXT NOT NULL);
CREATE TABLE idempotency (key TEXT PRIMARY KEY, request TEXT NOT NULL, run_id TEXT NOT NULL, session_id TEXT NOT NULL);
INSERT INTO "idempotency" VALUES('auto_q27x4k3xkn9r/run/.origin/0','70219591393806e729843b58e1b7aa6f066584a770ebbddfa8144fa57be459fe','run_xtkwccrr5ryd','ses_5v06ybpe0hpg');
INSERT INTO "idempotency" VALUES('auto_q27x4k3xkn9r/run/write/0/0/0','1c0fb69625bdf86d44b3be5df03470e7d7e9826750528c1928c14e2ed1bd476e','run_7jd6v7ycy5ee','ses_5v06ybpe0hpg');
INSERT INTO "idempotency" VALUES('auto_q27x4k3xkn9r/run/side/0/0/0','b1f7ccec55833a10acc8709867e95f37586dc052678e06df6f00269f90625255','run_9qy7713mm0ch','ses_x764eyxqngcd');
CREATE TABLE inbox (
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    run_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    project TEXT NOT NULL,
    item TEXT NOT NULL
  );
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
CREATE TABLE journal (owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (owner, key));
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','spec','{"workflow":{"inputs":{},"concurrency":4,"steps":[{"id":"write","retries":0,"optional":false,"workspace":"shared","run":"echo once >> written.txt; echo wrote it","env":{}},{"id":"side","retries":0,"optional":false,"workspace":"branch","run":"echo aside > side.txt","env":{}},{"id":"confirm","retries":0,"optional":false,"workspace":"shared","env":{},"approval":"Publish after: {{steps.write.output}}"},{"id":"merge","needs":["confirm"],"retries":0,"optional":false,"workspace":"shared","env":{},"join":["side"]},{"id":"publish","retries":0,"optional":false,"workspace":"shared","run":"cat written.txt side.txt","env":{}}],"outputs":{"published":"{{steps.publish.output}}"}},"inputs":{},"agents":{},"evals":{},"base":"9a3e09cb9b89513e5003264a1384f916ffe97c52"}');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','credentials','"fb6d4f735f453f7920638589d35c4a866baafaa5f84d18b39e18141333f48f95"');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','run/.origin/0','"run_xtkwccrr5ryd"');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','latest/.origin','"run_xtkwccrr5ryd"');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','run/write/0/0/0','"run_7jd6v7ycy5ee"');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','latest/write/0/0','"run_7jd6v7ycy5ee"');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','once/step/write/0/0','{"value":{"error":null,"output":"wrote it","branches":[]}}');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','show/step/write','{"status":"succeeded","output":"wrote it","error":null}');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','counted/step/write','true');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','once/branch/side/0/0','{"value":{"sessionId":"ses_x764eyxqngcd","from":"8650c081dc1bc329b5673500486d37cb74c22f15"}}');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','run/side/0/0/0','"run_9qy7713mm0ch"');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','latest/side/0/0','"run_9qy7713mm0ch"');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','once/step/side/0/0','{"value":{"error":null,"output":"","branches":[{"sessionId":"ses_x764eyxqngcd","from":"8650c081dc1bc329b5673500486d37cb74c22f15"}]}}');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','show/step/side','{"status":"succeeded","output":"","error":null}');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','counted/step/side','true');
INSERT INTO "journal" VALUES('auto_q27x4k3xkn9r','show/step/confirm','{"status":"waiting","output":"","error":null}');
CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL);
CREATE TABLE processes (tag TEXT PRIMARY KEY, pid INTEGER, start_time TEXT) WITHOUT ROWID;
CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    project TEXT NOT NULL,
    active INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (kind, id)
  );
INSERT INTO "records" VALUES(1,'automation','auto_q27x4k3xkn9r','/example/samples/repo',1,'{"id":"auto_q27x4k3xkn9r","kind":"workflow","name":"release","project":"/example/samples/repo","status":"running","error":null,"done":2,"total":5,"schedule":null,"seen":false,"revision":8,"createdAt":"2026-12-26T19:34:36.885Z","finishedAt":null}');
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
CREATE TABLE side_effects (kind TEXT NOT NULL, key TEXT NOT NULL, intent TEXT NOT NULL, PRIMARY KEY (kind, key));
CREATE INDEX jobs_of_session ON jobs (session_id, position);
CREATE INDEX idempotency_of_session ON idempotency (session_id);
CREATE INDEX inbox_of_session ON inbox (session_id);
CREATE INDEX rules_of_session ON rules (session_id);
CREATE INDEX audit_of_session ON audit (session_id, id);
CREATE INDEX records_in_order ON records (kind, position);
CREATE INDEX records_of_project ON records (kind, project, position);
CREATE INDEX records_active ON records (kind, active, position);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('jobs',3);
INSERT INTO "sqlite_sequence" VALUES('outbox',9);
COMMIT;
PRAGMA user_version = 2;

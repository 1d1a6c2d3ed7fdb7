PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO jobs VALUES(6,'run_kgwtjvvxwvg1','ses_qc32fyyg7xgk','waiting',1,3,'embedded',32921.912709999996877,'{"prompt":"@question Which colour?\n@sneak touch asked.txt","settings":{"agent":"test","mode":"edit","permissions":"full","model":null,"effort":null,"checks":[],"fixAttempts":0,"timeoutSeconds":null,"noInput":false},"credentials":null}');
CREATE TABLE idempotency (key TEXT PRIMARY KEY, request TEXT NOT NULL, run_id TEXT NOT NULL, session_id TEXT NOT NULL);
INSERT INTO idempotency VALUES('auto_zpfvy6ffp7jg/run/.origin/0','24ede9e7975c2d60102a7a6ed4e37c3db4eeec25f8ea6f298e68a1f5d48efa46','run_n722x0q5jf9d','ses_a1w787pvv56y');
INSERT INTO idempotency VALUES('auto_zpfvy6ffp7jg/run/once/0/0/0','08ce20004794d78364a89b68d5060a228cf177d0f434800245bebe78bc8950b7','run_cqabt3w4nrcn','ses_a1w787pvv56y');
INSERT INTO idempotency VALUES('auto_zpfvy6ffp7jg/run/aside/0/0/0','7b3659b9c290f2bdb259231c02a7cb1dc75babef4fa65cd10df38395db85d8dc','run_abk6am7q2f4q','ses_rptdpyjpxkc3');
INSERT INTO idempotency VALUES('auto_zpfvy6ffp7jg/run/publish/0/0/0','68012273a37624a0b9477ae407b8ccafc6d9196f21dcd0d21529546a130e8668','run_3na7ygf3bs00','ses_a1w787pvv56y');
CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL);
CREATE TABLE inbox (
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    run_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    project TEXT NOT NULL,
    item TEXT NOT NULL
  );
INSERT INTO inbox VALUES('ask_4v3pknbhxf08','question','run_kgwtjvvxwvg1','ses_qc32fyyg7xgk','/example/samples/repo','{"id":"ask_4v3pknbhxf08","runId":"run_kgwtjvvxwvg1","sessionId":"ses_qc32fyyg7xgk","createdAt":"2026-12-31T12:37:15.902Z","kind":"question","question":"Which colour?","choices":[{"label":"red"},{"label":"blue"}]}');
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
CREATE TABLE audit (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, entry TEXT NOT NULL);
CREATE TABLE processes (tag TEXT PRIMARY KEY, pid INTEGER, start_time TEXT) WITHOUT ROWID;
CREATE TABLE side_effects (kind TEXT NOT NULL, key TEXT NOT NULL, intent TEXT NOT NULL, PRIMARY KEY (kind, key));
CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    project TEXT NOT NULL,
    active INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (kind, id)
  );
INSERT INTO records VALUES(1,'automation','auto_zpfvy6ffp7jg','/example/samples/repo',1,'{"id":"auto_zpfvy6ffp7jg","kind":"workflow","name":"gated","project":"/example/samples/repo","status":"waiting","error":null,"done":5,"total":6,"schedule":null,"seen":false,"revision":15,"createdAt":"2026-12-31T12:37:14.363Z","finishedAt":null}');
CREATE TABLE journal (owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (owner, key));
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','spec','{"workflow":{"inputs":{},"permissions":"full","concurrency":4,"steps":[{"id":"once","retries":0,"optional":false,"workspace":"shared","run":"echo once >> log.txt","env":{}},{"id":"first","retries":0,"optional":false,"workspace":"shared","env":{},"approval":"Begin?"},{"id":"aside","retries":0,"optional":false,"workspace":"branch","run":"echo aside > aside.txt","env":{}},{"id":"second","retries":0,"optional":false,"workspace":"shared","env":{},"approval":"Publish?"},{"id":"merge","retries":0,"optional":false,"workspace":"shared","env":{},"join":["aside"]},{"id":"publish","retries":0,"optional":false,"workspace":"shared","run":"cat log.txt aside.txt","env":{}}],"outputs":{"published":"{{steps.publish.output}}"}},"inputs":{},"agents":{},"evals":{},"base":"d4b8730f004ad19491ff3025dad1213860ef4f81"}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','credentials','"f090b6c3ae5b6b3878a962bb0f4aa297b5dbd03763f49880eef5e576f29366d7"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','run/.origin/0','"run_n722x0q5jf9d"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','latest/.origin','"run_n722x0q5jf9d"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','run/once/0/0/0','"run_cqabt3w4nrcn"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','latest/once/0/0','"run_cqabt3w4nrcn"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','once/step/once/0/0','{"value":{"error":null,"output":"","branches":[]}}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','show/step/once','{"status":"succeeded","output":"","error":null}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','counted/step/once','true');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','answer/first/0/0','{"allowed":true,"scope":"once","by":"user"}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','once/step/first/0/0','{"value":{"error":null,"output":"","branches":[]}}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','show/step/first','{"status":"succeeded","output":"","error":null}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','counted/step/first','true');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','once/branch/aside/0/0','{"value":{"sessionId":"ses_rptdpyjpxkc3","from":"7fe86a71a1617182807bf9a09f709aab3d9959af"}}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','run/aside/0/0/0','"run_abk6am7q2f4q"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','latest/aside/0/0','"run_abk6am7q2f4q"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','once/step/aside/0/0','{"value":{"error":null,"output":"","branches":[{"sessionId":"ses_rptdpyjpxkc3","from":"7fe86a71a1617182807bf9a09f709aab3d9959af"}]}}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','show/step/aside','{"status":"succeeded","output":"","error":null}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','counted/step/aside','true');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','show/step/second','{"status":"waiting","output":"","error":null}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','once/step/merge/0/0','{"value":{"error":null,"output":"aside.txt","branches":[]}}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','show/step/merge','{"status":"succeeded","output":"aside.txt","error":null}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','counted/step/merge','true');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','run/publish/0/0/0','"run_3na7ygf3bs00"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','latest/publish/0/0','"run_3na7ygf3bs00"');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','once/step/publish/0/0','{"value":{"error":null,"output":"once\naside","branches":[]}}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','show/step/publish','{"status":"succeeded","output":"once\naside","error":null}');
INSERT INTO journal VALUES('auto_zpfvy6ffp7jg','counted/step/publish','true');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('jobs',6);
INSERT INTO sqlite_sequence VALUES('outbox',20);
CREATE INDEX jobs_of_session ON jobs (session_id, position);
CREATE INDEX idempotency_of_session ON idempotency (session_id);
CREATE INDEX inbox_of_session ON inbox (session_id);
CREATE INDEX rules_of_session ON rules (session_id);
CREATE INDEX audit_of_session ON audit (session_id, id);
CREATE INDEX records_in_order ON records (kind, position);
CREATE INDEX records_of_project ON records (kind, project, position);
CREATE INDEX records_active ON records (kind, active, position);
COMMIT;
PRAGMA user_version = 2;

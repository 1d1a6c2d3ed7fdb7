import * as z from "zod";
import { derivedId } from "../../core/ids.ts";
import type { Database } from "../../core/sqlite.ts";

// Leads from format 1, as releases 0.1.0 and 0.2.0 wrote it, to format 2. It is the only code that knows the
// database's old shapes, and it uses none of today's schemas, so that it gives the same result in every later release.

const TABLES = `
  CREATE TABLE tasks (
    position INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (project, id)
  );
  CREATE TABLE backlogs (position INTEGER PRIMARY KEY, project TEXT NOT NULL UNIQUE, value TEXT NOT NULL);

  CREATE TABLE landings (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    session_id TEXT NOT NULL,
    active INTEGER NOT NULL,
    own_commit TEXT,
    value TEXT NOT NULL
  );
  CREATE INDEX landings_of_project ON landings (project, position);
  CREATE INDEX landings_of_session ON landings (session_id, position);
  CREATE INDEX landings_active ON landings (active, position);
  CREATE INDEX landings_by_commit ON landings (own_commit, project);

  CREATE TABLE rebuilds (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    active INTEGER NOT NULL,
    value TEXT NOT NULL
  );
  CREATE INDEX rebuilds_active ON rebuilds (active, position);

  CREATE TABLE pull_requests (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, value TEXT NOT NULL);

  CREATE TABLE automations (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    kind TEXT NOT NULL,
    active INTEGER NOT NULL,
    value TEXT NOT NULL
  );
  CREATE INDEX automations_of_project ON automations (project, position);
  CREATE INDEX automations_of_kind ON automations (kind, position);
  CREATE INDEX automations_active ON automations (active, position);
`;

const MOVES = `
  INSERT INTO backlogs (project, value)
    SELECT project, json_set(value, '$.project', project) FROM records WHERE kind = 'backlog';
  INSERT INTO rebuilds SELECT position, id, active, value FROM records WHERE kind = 'rebuild';

  UPDATE records SET value = json_set(value, '$.kind', 'prompt') WHERE kind = 'automation' AND value ->> 'kind' = 'task';
  INSERT INTO automations
    SELECT position, id, project, value ->> 'kind', active, value FROM records WHERE kind = 'automation';

  -- A kill could leave a step's run recorded, and not as its latest.
  INSERT OR IGNORE INTO journal
    SELECT owner, 'latest/' || substr(key, 5, length(key) - 6), value FROM journal
    WHERE owner GLOB 'auto_*' AND key GLOB 'run/*/0';

  -- 0.1.0 stored the answer to an approval step by itself, just before the step's result.
  INSERT OR IGNORE INTO journal
    SELECT owner, 'once/step/' || substr(key, 8), json_object('value', json_object(
      'error', iif(value ->> 'allowed', NULL, 'It was denied.'),
      'output', coalesce(value ->> 'reason', ''),
      'branches', json_array()
    )) FROM journal WHERE owner GLOB 'auto_*' AND key GLOB 'answer/*';

  -- Why a commit made no case for an evaluation was prose, and is now a message.
  UPDATE journal SET value = json_object('message', value ->> '$')
    WHERE owner GLOB 'auto_*' AND key GLOB 'show/commit/*' AND json_type(value) = 'text';
  UPDATE journal SET value = json_object('value', json_object('message', value ->> 'value'))
    WHERE owner IN (SELECT id FROM automations WHERE kind = 'mining')
      AND key GLOB 'once/*' AND key NOT GLOB 'once/*/*' AND key != 'once/write' AND json_type(value, '$.value') = 'text';

  -- A pull request from a fork had the fork's owner and a colon before its branch.
  UPDATE side_effects
    SET intent = json_set(intent, '$.branch', substr(intent ->> 'branch', instr(intent ->> 'branch', ':') + 1))
    WHERE kind = 'pull-request';
`;

const CLEAN_UP = `
  DELETE FROM records WHERE kind IN ('task', 'backlog', 'landing', 'rebuild', 'automation');
  DELETE FROM journal WHERE owner GLOB 'landings/*' OR owner GLOB 'landed/*';
  DELETE FROM journal WHERE owner GLOB 'auto_*' AND (key = 'version' OR key GLOB 'run/*' OR key GLOB 'answer/*');
`;

const text = z.string().nullable();

const OldTask = z.looseObject({
  project: z.string(),
  id: z.string(),
  state: z.enum(["proposed", "todo", "running", "staged", "accepted", "blocked", "failed", "dropped"]),
  step: z.enum(["turn", "land"]),
  attempt: z.int(),
  pieces: z.array(z.string()),
  isDropping: z.boolean(),
  commit: text,
  proposedBy: text,
  landingId: text,
  feedback: text,
  acceptedAt: text,
  error: z.unknown(),
});
type OldTask = z.infer<typeof OldTask>;

const OldLanding = z.looseObject({
  id: z.string(),
  project: z.string(),
  sessionId: z.string(),
  status: z.string(),
  commit: text,
  parent: text,
  repairs: z.int(),
  repairRunId: text,
  finishedAt: text,
  error: z.unknown(),
  fault: z.unknown(),
});
type OldLanding = z.infer<typeof OldLanding>;

const OldStep = z.object({ value: z.looseObject({ branches: z.array(z.looseObject({})) }) });

function recordsOf<Row>(database: Database, kind: string, schema: z.ZodType<Row>): Row[] {
  const rows = database.all<{ value: string }>("SELECT value FROM records WHERE kind = ? ORDER BY position", kind);
  return rows.map(({ value }) => schema.parse(JSON.parse(value)));
}

/** The branch that it was accepted on: the one of the last landing that made its commit, unless that only staged it. */
function branchOf(database: Database, { project, commit }: OldTask): string {
  const sql = `SELECT coalesce(
    (SELECT value ->> 'onto' FROM landings WHERE own_commit = ?2 AND project = ?1
      AND value ->> 'onto' NOT GLOB 'giga/*' AND value ->> 'onto' != backlog.value ->> 'onto' ORDER BY position DESC),
    backlog.value ->> 'base'
  ) AS branch FROM backlogs AS backlog WHERE project = ?1`;
  return database.get<{ branch: string | null }>(sql, project, commit)?.branch ?? "";
}

function stateOf(database: Database, task: OldTask, key: string): object {
  const { state: is, step, attempt, feedback, error } = task;
  const next = step === "turn" ? { kind: "turn", feedback } : { kind: "land" };
  if (is === "proposed") return { is, by: task.proposedBy };
  if (is === "accepted") return { is, branch: branchOf(database, task), at: task.acceptedAt ?? "" };
  if (is === "dropped") return { is, next };
  if (is === "running" && step === "turn") return { is: "working", feedback };
  if (is === "running") {
    return { is: "landing", landingId: task.landingId ?? derivedId("land", `${key} land ${attempt}/0`) };
  }
  const atRest = {
    todo: { is, next },
    staged: { is, error },
    blocked: { is, next, error },
    failed: { is, next, error },
  }[is];
  if (!task.isDropping) return atRest;
  return task.pieces.length > 0 ? { is: "dropping", was: atRest } : { is: "dropped", next };
}

function moveTask(database: Database, old: OldTask): void {
  const { step, pieces, isDropping, proposedBy, request, runId, landingId, feedback, acceptedAt, error, ...kept } = old;
  const key = `task ${old.project} ${old.id}`;
  const task = { ...kept, key, state: stateOf(database, old, key), versions: pieces, isRedo: false };
  database.run("INSERT INTO tasks (project, id, value) VALUES (?, ?, ?)", old.project, old.id, JSON.stringify(task));
  // The turn that it was at becomes the first attempt under its key.
  database.run("UPDATE idempotency SET key = key || '/0' WHERE key = ?", `${key} turn ${old.attempt}`);
}

function landingStateOf(old: OldLanding): object {
  const { status: is, commit, parent, flaky, checkedTree, pushed, error, fault, finishedAt: at } = old;
  const made = { commit, parent, flaky, checkedTree };
  if (is === "landed") return at ? { is, ...made, pushed, error, at } : { is: "pushing", ...made };
  if (is === "repairing") return { is, fault };
  return at ? { is, error, at } : { is };
}

function moveLanding(database: Database, old: OldLanding): void {
  const { status, commit, parent, flaky, checkedTree, pushed, error, fault, finishedAt, ...rest } = old;
  const { checks, checkRunId, conflicts, collidesWith, ...kept } = rest;
  const { id, project, sessionId, repairs, repairRunId } = kept;
  const landing = {
    ...kept,
    state: landingStateOf(old),
    evidence: { checks, checkRunId, conflicts, collidesWith },
    follows: null,
    lacksEnvironment: finishedAt === null && error !== null,
  };
  database.run(
    "INSERT INTO landings (id, project, session_id, active, own_commit, value) VALUES (?, ?, ?, ?, ?, ?)",
    id,
    project,
    sessionId,
    Number(finishedAt === null),
    commit === parent ? null : commit,
    JSON.stringify(landing),
  );
  if (status === "repairing") {
    database.run("UPDATE idempotency SET key = ? WHERE run_id = ?", `${id} repair ${repairs}/0`, repairRunId);
  }
}

/** 0.1.0 did not name the branches that a workflow's step made. */
function nameBranches(database: Database): void {
  const sql = "SELECT owner, key, value FROM journal WHERE owner GLOB 'auto_*' AND key GLOB 'once/step/*'";
  for (const { owner, key, value } of database.all<{ owner: string; key: string; value: string }>(sql)) {
    const result = OldStep.parse(JSON.parse(value)).value;
    const branches = result.branches.map((branch) => ({ name: key.split("/")[2], ...branch }));
    const named = JSON.stringify({ value: { ...result, branches } });
    database.run("UPDATE journal SET value = ? WHERE owner = ? AND key = ?", named, owner, key);
  }
}

export function toFormat2(database: Database): void {
  database.exec(TABLES);
  database.exec(MOVES);
  for (const landing of recordsOf(database, "landing", OldLanding)) moveLanding(database, landing);
  for (const task of recordsOf(database, "task", OldTask)) moveTask(database, task);
  nameBranches(database);
  database.exec(CLEAN_UP);
}

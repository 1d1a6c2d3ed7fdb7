import type { Run } from "../../../contracts/execution.ts";
import type { Page } from "../../../contracts/serialization.ts";
import { GigaError } from "../../../core/errors.ts";
import { idRange } from "../../../core/ids.ts";
import { say } from "../../../core/messages/say.ts";
import type { Database, SqlValue } from "../../../core/sqlite.ts";
import type { Paging, RunFilter, Session, SessionFilter } from "../../models.ts";

const MAX_SEARCH_TERMS = 8;
const TRIGRAM_LENGTH = 3;

// Steps from one project to the next in the index. DISTINCT would visit every session.
const DISTINCT_PROJECTS = `WITH RECURSIVE found (project) AS (
  SELECT min(project) FROM sessions
  UNION ALL SELECT (SELECT min(project) FROM sessions WHERE project > found.project) FROM found WHERE project NOT NULL
) SELECT project FROM found WHERE project NOT NULL`;

type Condition = [sql: string, ...values: SqlValue[]];

const OUTSIDE_UPKEEP: Condition = ["(SELECT record ->> 'purpose' FROM sessions WHERE id = session_id) = 'work'"];

export interface Queries {
  session(id: string): Session | undefined;
  run(id: string): Run | undefined;
  /** Up to ten ids of sessions and runs that start with what a user typed. */
  idsMatching(typed: string): string[];
  listSessions(filter: SessionFilter): Page<Session>;
  /** The same page as JSON, for a caller that would only turn it back into that. */
  sessionsJson(filter: SessionFilter): Buffer;
  listRuns(filter: RunFilter): Page<Run>;
  /** Oldest first. */
  runsOf(sessionId: string): Run[];
  /** The run in progress, else the next in the queue, else an open question, else the latest. */
  currentRun(sessionId: string): Run | undefined;
  /** The latest run of an agent. */
  latestTurn(sessionId: string): Run | undefined;
  /** The latest run that was not one program of the user's. */
  latestOutcome(sessionId: string): Run | undefined;
  projects(): string[];
  /** The ids of sessions whose manifest cannot be read. */
  damaged(): string[];
}

const termsOf = (q: string | undefined): string[] => q?.match(/[^\s\0]+/g)?.slice(0, MAX_SEARCH_TERMS) ?? [];

const quoted = (term: string): string => `"${term.replaceAll('"', '""')}"`;

function promptCondition(term: string): Condition {
  if ([...term].length < TRIGRAM_LENGTH) return ["instr(lower(record ->> 'prompt'), lower(?)) > 0", term];
  const promptRow = "((SELECT key FROM sessions WHERE id = session_id) << 32) + first_seq";
  return [`${promptRow} IN (SELECT rowid FROM search WHERE search MATCH ?)`, quoted(term)];
}

function searchCondition(term: string): Condition {
  if ([...term].length < TRIGRAM_LENGTH) return ["instr(folded_title, ?) > 0", term.toLowerCase()];
  return ["key IN (SELECT rowid >> 32 FROM search WHERE search MATCH ?)", quoted(term)];
}

function equals(column: string, value: string | undefined): Condition[] {
  return value === undefined ? [] : [[`${column} = ?`, value]];
}

function positionIn(cursor: string): string {
  const position = Buffer.from(cursor, "base64url").toString();
  if (/^[01]?\d{4}-.*\|\w+$/.test(position)) return position;
  throw new GigaError("invalid_input", say("sessions.foreignCursor"));
}

export function createQueries(database: Database): Queries {
  const records = <Item>(sql: string, ...values: SqlValue[]): Item[] =>
    database.all<{ record: string }>(sql, ...values).map((row) => JSON.parse(row.record));

  /** A page as JSON. SQLite joins the stored records, so they are neither parsed nor decoded on the way. */
  function page(table: string, conditions: Condition[], { limit, cursor }: Paging): Buffer {
    const source = `FROM ${table} WHERE ${[...conditions.map(([sql]) => sql), "position < ?"].join(" AND ")}`;
    const values = conditions.flatMap(([, ...given]) => given);
    const found = database.get<{ items: Uint8Array | null; count: number; last: string }>(
      `SELECT CAST(group_concat(record) AS BLOB) AS items, count(*) AS count, min(position) AS last
       FROM (SELECT record, position ${source} ORDER BY position DESC LIMIT ?)`,
      ...values,
      cursor ? positionIn(cursor) : "~",
      limit,
    );
    const hasMore = found?.count === limit && database.get(`SELECT 1 ${source} LIMIT 1`, ...values, found.last);
    const nextCursor = hasMore ? Buffer.from(found.last).toString("base64url") : null;
    const end = `],"nextCursor":${JSON.stringify(nextCursor)}}`;
    return Buffer.concat([Buffer.from('{"items":['), found?.items ?? Buffer.alloc(0), Buffer.from(end)]);
  }

  function sessionsJson(filter: SessionFilter): Buffer {
    const terms = termsOf(filter.q);
    const archived: Condition = ["archived = ?", filter.archived ? 1 : 0];
    return page("sessions", [archived, ...equals("project", filter.project), ...terms.map(searchCondition)], filter);
  }

  const latestRun = (sessionId: string, condition = "1"): Run | undefined =>
    records<Run>(
      `SELECT record FROM runs WHERE session_id = ? AND ${condition} ORDER BY first_seq DESC LIMIT 1`,
      sessionId,
    )[0];

  return {
    session: (id) => records<Session>("SELECT record FROM sessions WHERE id = ?", id)[0],
    run: (id) => records<Run>("SELECT record FROM runs WHERE id = ?", id)[0],
    idsMatching: (typed) =>
      database
        .all<{ id: string }>(
          `SELECT id FROM sessions WHERE id >= ? AND id < ? UNION ALL SELECT id FROM runs WHERE id >= ? AND id < ? LIMIT 10`,
          ...idRange("ses", typed),
          ...idRange("run", typed),
        )
        .map((row) => row.id),
    sessionsJson,
    listSessions: (filter) => JSON.parse(sessionsJson(filter).toString()),
    listRuns(filter) {
      const conditions = [
        ...equals("project", filter.project),
        ...equals("session_id", filter.sessionId),
        ...equals("agent", filter.agent),
        ...equals("status", filter.status),
        ...termsOf(filter.q).map(promptCondition),
        ...(filter.until ? [["position < ?", `${filter.until}~`] satisfies Condition] : []),
        ...(filter.withoutUpkeep ? [OUTSIDE_UPKEEP] : []),
      ];
      const found = filter.active
        ? page("runs INDEXED BY runs_active", [["active = 1"], ...conditions], filter)
        : page(filter.sessionId ? "runs INDEXED BY runs_of_session" : "runs", conditions, filter);
      return JSON.parse(found.toString());
    },
    runsOf: (sessionId) => records("SELECT record FROM runs WHERE session_id = ? ORDER BY first_seq", sessionId),
    currentRun: (sessionId) =>
      records<Run>(
        `SELECT record FROM runs WHERE session_id = ? AND active = 1
         ORDER BY record ->> 'kind' = 'question', first_seq LIMIT 1`,
        sessionId,
      )[0] ?? latestRun(sessionId),
    latestTurn: (sessionId) => latestRun(sessionId, "record ->> 'kind' = 'turn'"),
    latestOutcome: (sessionId) => latestRun(sessionId, "record ->> 'program' IS NULL"),
    projects: () => database.all<{ project: string }>(DISTINCT_PROJECTS).map((row) => row.project),
    damaged: () => database.all<{ id: string }>("SELECT id FROM damaged").map((row) => row.id),
  };
}

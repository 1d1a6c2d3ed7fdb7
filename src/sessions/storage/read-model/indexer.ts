import type { SessionEvent } from "../../../contracts/events.ts";
import { isFinal, type Run } from "../../../contracts/execution.ts";
import type { Database } from "../../../core/sqlite.ts";
import { stateOf } from "../../change/state.ts";
import { projectRun, searchableText } from "../../events/projections.ts";
import type { Manifest, Session } from "../../models.ts";
import { sessionStatus } from "../../status.ts";
import type { Queries } from "./queries.ts";

const MAX_INDEXED_LENGTH = 32 * 1024;
const SEARCH_ROW = "((SELECT key FROM sessions WHERE id = ?) << 32) + CAST(? AS INTEGER)";
const TITLE_SEQ = 0;
const LAST_SEQ = 2 ** 32 - 1;

export interface Indexer {
  putManifest(manifest: Manifest): Session;
  /** Folds in events that follow `indexedSeq`. */
  putEvents(sessionId: string, events: readonly SessionEvent[]): void;
  indexedSeq(sessionId: string): number;
  remove(sessionId: string): void;
  setDamaged(sessionId: string, damaged: boolean): void;
  markUnsettled(sessionId: string): void;
  markSettled(sessionId: string): void;
  unsettled(): string[];
}

function standing(queries: Queries, sessionId: string, workflow: Session["workflow"]): Partial<Session> {
  const current = queries.currentRun(sessionId);
  if (!current) return {};
  // The exit code of `giga exec` says nothing about the session's work.
  const run = current.program && current.finishedAt ? (queries.latestOutcome(sessionId) ?? current) : current;
  const turn = run.kind === "turn" ? run : queries.latestTurn(sessionId);
  return { agent: turn?.agent ?? null, status: sessionStatus(run, workflow), lastRunId: run.id, workflow };
}

export function createIndexer(database: Database, queries: Queries): Indexer {
  function putSession(session: Session): void {
    database.run(
      `INSERT INTO sessions (id, project, archived, position, folded_title, record) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET project = excluded.project, archived = excluded.archived,
         position = excluded.position, folded_title = excluded.folded_title, record = excluded.record`,
      session.id,
      session.project,
      Number(session.archived),
      `${Number(session.pinned)}${session.updatedAt}|${session.id}`,
      session.title.toLowerCase(),
      JSON.stringify(session),
    );
  }

  function putRun(run: Run): void {
    database.run(
      `INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET status = excluded.status, active = excluded.active, record = excluded.record`,
      run.id,
      run.sessionId,
      run.project,
      run.agent,
      run.status,
      Number(!isFinal(run.status)),
      run.firstSeq,
      `${run.createdAt}|${String(run.firstSeq).padStart(10, "0")}|${run.id}`,
      JSON.stringify(run),
    );
  }

  function putText(sessionId: string, seq: number, text: string): void {
    const sql = `INSERT OR REPLACE INTO search (rowid, text) VALUES (${SEARCH_ROW}, ?)`;
    database.run(sql, sessionId, seq, text.slice(0, MAX_INDEXED_LENGTH));
  }

  function putEvents(sessionId: string, events: readonly SessionEvent[]): void {
    const session = queries.session(sessionId);
    const last = events.at(-1);
    if (!session || !last) return;
    // A run holds its prompt, so it is read and written once for the batch and not for each event.
    const known = new Map<string, Run | undefined>();
    const changed = new Map<string, Run>();
    let { workflow } = session;
    for (const event of events) {
      if (event.type === "workflow.status") workflow = { id: event.data.id, status: event.data.status, seq: event.seq };
      const runId = event.runId ?? "";
      if (!known.has(runId)) known.set(runId, queries.run(runId));
      const run = projectRun(changed.get(runId) ?? known.get(runId), event, session.project);
      if (run) changed.set(runId, run);
      const text = searchableText(event);
      if (text) putText(sessionId, event.seq, text);
    }
    for (const run of changed.values()) putRun(run);
    // A fork is newer than the history that it copied.
    const updatedAt = [last.time, session.createdAt].sort()[1] ?? last.time;
    const now = standing(queries, sessionId, workflow);
    if (now.lastRunId) putSession({ ...session, ...now, updatedAt });
    database.run("UPDATE sessions SET indexed_seq = ? WHERE id = ?", last.seq, sessionId);
  }

  return {
    putManifest: (manifest) =>
      database.transaction(() => {
        const before = queries.session(manifest.id);
        const {
          agent = null,
          status = null,
          lastRunId = null,
          workflow,
          updatedAt = manifest.createdAt,
        } = before ?? {};
        const session = { ...manifest, agent, status, lastRunId, workflow, updatedAt, changeState: stateOf(manifest) };
        putSession(session);
        if (before?.title !== manifest.title) putText(manifest.id, TITLE_SEQ, manifest.title);
        return session;
      }),
    putEvents: (sessionId, events) => database.transaction(() => putEvents(sessionId, events)),
    indexedSeq: (sessionId) =>
      database.get<{ seq: number }>("SELECT indexed_seq AS seq FROM sessions WHERE id = ?", sessionId)?.seq ?? 0,
    remove(sessionId) {
      database.transaction(() => {
        const range = [sessionId, TITLE_SEQ, sessionId, LAST_SEQ];
        database.run(`DELETE FROM search WHERE rowid BETWEEN ${SEARCH_ROW} AND ${SEARCH_ROW}`, ...range);
        database.run("DELETE FROM runs WHERE session_id = ?", sessionId);
        database.run("DELETE FROM sessions WHERE id = ?", sessionId);
      });
      database.emptyLog();
    },
    setDamaged: (sessionId, damaged) =>
      void database.run(
        damaged ? "INSERT OR IGNORE INTO damaged VALUES (?)" : "DELETE FROM damaged WHERE id = ?",
        sessionId,
      ),
    markUnsettled: (sessionId) => void database.run("INSERT OR IGNORE INTO unsettled VALUES (?)", sessionId),
    markSettled: (sessionId) => void database.run("DELETE FROM unsettled WHERE id = ?", sessionId),
    unsettled: () => database.all<{ id: string }>("SELECT id FROM unsettled").map((row) => row.id),
  };
}

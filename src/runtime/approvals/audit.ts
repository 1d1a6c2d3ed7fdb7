import type { DeniedAction } from "../../contracts/execution.ts";
import type { Action, AuditEntry, Decision } from "../../contracts/permissions.ts";
import type { Page } from "../../contracts/serialization.ts";
import { type Clock, timestamp } from "../../core/clock.ts";
import type { Database } from "../../core/sqlite.ts";
import { truncate } from "../../core/text.ts";

const MAX_DENIALS = 100;
const MAX_DENIED_TARGET_LENGTH = 2000;

export interface Audit {
  record(run: { sessionId: string; runId: string }, action: Action, decision: Decision): void;
  /** What was refused to a run. A request that was still open when the run ended is no refusal. */
  deniedTo(run: { sessionId: string; runId: string }): DeniedAction[];
  /** The hosts that a run asked for, with the latest answer for each. */
  hostsOf(run: { sessionId: string; runId: string }): { host: string; allowed: boolean }[];
  /** Leaves of a session's entries what was asked for and who decided. */
  forgetWords(sessionId: string): void;
  /** Newest first. */
  list(filter: { sessionId?: string | undefined; limit: number; cursor?: number | undefined }): Page<AuditEntry>;
}

export function createAudit(database: Database, clock: Clock): Audit {
  return {
    record({ sessionId, runId }, { patch: _, ...action }, decision) {
      const entry: AuditEntry = { time: timestamp(clock), sessionId, runId, action, decision };
      database.run("INSERT INTO audit (session_id, entry) VALUES (?, ?)", sessionId, JSON.stringify(entry));
    },
    deniedTo({ sessionId, runId }) {
      const rows = database.all<{ entry: string }>(
        `SELECT entry, min(id) AS first FROM audit
         WHERE session_id = ? AND entry ->> 'runId' = ?
           AND NOT entry ->> '$.decision.allowed' AND entry ->> '$.decision.by' <> 'run-ended'
         GROUP BY entry ->> '$.action.kind', entry ->> '$.action.target' ORDER BY first LIMIT ?`,
        sessionId,
        runId,
        MAX_DENIALS,
      );
      return rows.map((row) => {
        const { action, decision }: AuditEntry = JSON.parse(row.entry);
        const target = truncate(action.target, MAX_DENIED_TARGET_LENGTH);
        return { kind: action.kind, target, by: decision.by, reason: decision.reason };
      });
    },
    hostsOf({ sessionId, runId }) {
      const rows = database.all<{ host: string; allowed: number }>(
        `SELECT entry ->> '$.action.target' AS host, entry ->> '$.decision.allowed' AS allowed, max(id) FROM audit
         WHERE session_id = ? AND entry ->> 'runId' = ? AND entry ->> '$.action.kind' = 'network' GROUP BY host`,
        sessionId,
        runId,
      );
      return rows.map(({ host, allowed }) => ({ host, allowed: allowed === 1 }));
    },
    forgetWords(sessionId) {
      const entry = "json_remove(entry, '$.action.detail', '$.decision.reason', '$.decision.answer')";
      database.run(`UPDATE audit SET entry = ${entry} WHERE session_id = ?`, sessionId);
    },
    list({ sessionId, limit, cursor = Number.MAX_SAFE_INTEGER }) {
      const rows = database.all<{ id: number; entry: string }>(
        `SELECT id, entry FROM audit WHERE ${sessionId ? "session_id = ? AND" : ""} id < ? ORDER BY id DESC LIMIT ?`,
        ...(sessionId ? [sessionId] : []),
        cursor,
        limit + 1,
      );
      return {
        items: rows.slice(0, limit).map((row) => JSON.parse(row.entry)),
        nextCursor: rows.length > limit ? String(rows[limit - 1]?.id) : null,
      };
    },
  };
}

import type { Action, AuditEntry, Decision } from "../../contracts/permissions.ts";
import type { Page } from "../../contracts/serialization.ts";
import { type Clock, timestamp } from "../../core/clock.ts";
import type { Database } from "../../core/sqlite.ts";

export interface Audit {
  record(run: { sessionId: string; runId: string }, action: Action, decision: Decision): void;
  /** Newest first. */
  list(filter: { sessionId?: string | undefined; limit: number; cursor?: number | undefined }): Page<AuditEntry>;
}

export function createAudit(database: Database, clock: Clock): Audit {
  return {
    record({ sessionId, runId }, { patch: _, ...action }, decision) {
      const entry: AuditEntry = { time: timestamp(clock), sessionId, runId, action, decision };
      database.run("INSERT INTO audit (session_id, entry) VALUES (?, ?)", sessionId, JSON.stringify(entry));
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

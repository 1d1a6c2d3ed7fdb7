import type { StoredRule } from "../../contracts/permissions.ts";
import { type Clock, timestamp } from "../../core/clock.ts";
import { idRange, newId, theOnly } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import type { Database } from "../../core/sqlite.ts";

const SELECT_LIVE = `SELECT id, origin, effect, action, pattern, project, session_id AS sessionId, created_at AS createdAt,
  expires_at AS expiresAt FROM rules WHERE (expires_at IS NULL OR expires_at > ?)`;

export interface Rules {
  add(rule: Omit<StoredRule, "id" | "createdAt">): StoredRule;
  /** Takes an id or a unique prefix. */
  remove(typed: string): StoredRule;
  list(): StoredRule[];
  applyingTo(where: { project: string; sessionId: string }): StoredRule[];
}

export function createRules(database: Database, clock: Clock): Rules {
  return {
    add(fields) {
      const rule = { id: newId("rule"), ...fields, createdAt: timestamp(clock) };
      database.run(
        "INSERT INTO rules VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        rule.id,
        rule.origin,
        rule.effect,
        rule.action,
        rule.pattern,
        rule.project,
        rule.sessionId,
        rule.createdAt,
        rule.expiresAt,
      );
      return rule;
    },
    remove(typed) {
      const sql = `${SELECT_LIVE} AND id >= ? AND id < ? LIMIT 2`;
      const rule = theOnly(database.all<StoredRule>(sql, timestamp(clock), ...idRange("rule", typed)), (isAmbiguous) =>
        say("runtime.unknownRule", { typed, isAmbiguous }),
      );
      database.run("DELETE FROM rules WHERE id = ?", rule.id);
      return rule;
    },
    list: () => database.all(`${SELECT_LIVE} ORDER BY rowid`, timestamp(clock)),
    applyingTo: ({ project, sessionId }) =>
      database.all(
        `${SELECT_LIVE} AND (session_id IS NULL OR session_id = ?) AND (project IS NULL OR project = ?)`,
        timestamp(clock),
        sessionId,
        project,
      ),
  };
}

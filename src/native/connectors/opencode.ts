import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ProviderRefusal, UsageReport } from "../../contracts/harness.ts";
import type { NativeMessage } from "../../contracts/native.ts";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { isInside } from "../../core/paths.ts";
import { type Database, openDatabase } from "../../core/sqlite.ts";
import { callFrom, messageFrom } from "../contracts.ts";

const PARTS = `SELECT message.data ->> 'role' AS role, message.time_created AS time, part.data AS part
  FROM message JOIN part ON part.message_id = message.id WHERE message.session_id = ? ORDER BY message.time_created, part.id`;

const CONVERSATIONS = `SELECT id, directory,
    time_updated || ' ' || (SELECT count(*) FROM part WHERE session_id = session.id) AS stamp
  FROM session WHERE parent_id IS NULL`;

// A sub-agent works in a session of its own, whose parent is the one that started it.
const TOKENS = `WITH RECURSIVE family(id) AS (
    SELECT ? UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id
  )
  SELECT total(data ->> '$.tokens.input') + total(data ->> '$.tokens.cache.read') + total(data ->> '$.tokens.cache.write') AS inputTokens,
    total(data ->> '$.tokens.cache.read') AS cachedTokens,
    total(data ->> '$.tokens.output') + total(data ->> '$.tokens.reasoning') AS outputTokens
  FROM message WHERE session_id IN family AND time_created >= ?`;

const REFUSAL = `SELECT data ->> '$.error.data.message' AS message, data ->> '$.error.data.statusCode' AS status
  FROM message WHERE session_id = ? AND time_created >= ? AND data ->> '$.error.name' = 'APIError'
  ORDER BY time_created DESC LIMIT 1`;

/** OpenCode keeps its conversations in a database, and not in files. */
export const opencodeDatabase = (home: string): string => join(home, "opencode.db");

function reading<Result>(path: string, read: (database: Database) => Result): Result | undefined {
  if (!existsSync(path)) return undefined;
  const database = openDatabase(path, { readOnly: true });
  try {
    return read(database);
  } finally {
    database.close();
  }
}

/** The conversations that began in this folder or inside it. A stamp changes when its conversation does. */
export function opencodeConversations(path: string, root: string): { id: string; stamp: string }[] {
  const all = reading(path, (database) =>
    database.all<{ id: string; directory: string; stamp: string }>(CONVERSATIONS),
  );
  return (all ?? []).filter(({ directory }) => isInside(root, directory));
}

export function opencodeMessages(path: string, id: string): NativeMessage[] | undefined {
  const rows = reading(path, (database) => database.all<{ role: string; time: number; part: string }>(PARTS, id));
  return rows?.flatMap((row) => {
    const part = parseJson(row.part);
    if (!isRecord(part) || part.synthetic) return [];
    if (part.type === "tool") return callFrom(part.tool, isRecord(part.state) && part.state.input, row.time);
    return part.type === "text" ? messageFrom(row.role === "user" ? "user" : "agent", part.text, row.time) : [];
  });
}

/** The tokens of a conversation's requests since a time. Gives nothing when its database does not tell. */
export function opencodeUsage(home: string, id: string, since: number): UsageReport | undefined {
  try {
    const counted = reading(opencodeDatabase(home), (database) => database.get<UsageReport>(TOKENS, id, since));
    return counted?.inputTokens ? { ...counted } : undefined;
  } catch {
    return undefined;
  }
}

/** The provider's last refusal since a time. OpenCode passes on only its words, and keeps its status here. */
export function opencodeRefusal(home: string, id: string, since: number): ProviderRefusal | undefined {
  try {
    return reading(opencodeDatabase(home), (database) => database.get<ProviderRefusal>(REFUSAL, id, since));
  } catch {
    return undefined;
  }
}

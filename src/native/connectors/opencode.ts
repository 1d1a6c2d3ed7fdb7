import { existsSync } from "node:fs";
import { join } from "node:path";
import type { NativeMessage } from "../../contracts/native.ts";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { openDatabase } from "../../core/sqlite.ts";
import { callFrom, messageFrom } from "../contracts.ts";

const PARTS = `SELECT message.data ->> 'role' AS role, message.time_created AS time, part.data AS part
  FROM message JOIN part ON part.message_id = message.id WHERE message.session_id = ? ORDER BY message.time_created, part.id`;

/** OpenCode keeps its conversations in a database, and not in files. */
export function opencodeMessages(home: string, id: string): NativeMessage[] | undefined {
  if (!existsSync(join(home, "opencode.db"))) return undefined;
  const database = openDatabase(join(home, "opencode.db"), { readOnly: true });
  try {
    return database.all<{ role: string; time: number; part: string }>(PARTS, id).flatMap((row) => {
      const part = parseJson(row.part);
      if (!isRecord(part) || part.synthetic) return [];
      if (part.type === "tool") return callFrom(part.tool, isRecord(part.state) && part.state.input, row.time);
      return part.type === "text" ? messageFrom(row.role === "user" ? "user" : "agent", part.text, row.time) : [];
    });
  } finally {
    database.close();
  }
}

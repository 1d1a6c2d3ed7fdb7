import type { ProcessLedger } from "../../contracts/processes.ts";
import type { Database } from "../../core/sqlite.ts";

export function createProcessLedger(database: Database): ProcessLedger {
  return {
    save: ({ tag, pid, startTime }) =>
      void database.run("INSERT OR REPLACE INTO processes VALUES (?, ?, ?)", tag, pid, startTime),
    remove: (tag) => void database.run("DELETE FROM processes WHERE tag = ?", tag),
    list: () => database.all("SELECT tag, pid, start_time AS startTime FROM processes"),
  };
}

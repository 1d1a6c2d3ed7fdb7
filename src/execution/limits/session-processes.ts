import type { ProcessLedger } from "../../contracts/processes.ts";
import { listProcesses, type ProcessRow } from "../structured/process-table.ts";
import { identityOf, TAG_VARIABLE } from "../structured/supervision.ts";

const valueIn = (environment: string, name: string): string | undefined =>
  new RegExp(`(?:^|[\\0 ])${name}=(\\w+)`).exec(environment)?.[1];

/** Gives the way to list the processes that this service has started, with all that they started, by session. */
export function createSessionProcesses(ledger: ProcessLedger): () => Promise<Map<string, ProcessRow[]>> {
  // Remembered, since a process can lose both its variables and its parent.
  let owners = new Map<string, string | undefined>();

  return async () => {
    const rows = (await listProcesses()).filter(({ pid }) => pid !== process.pid);
    const tags = new Set(ledger.list().map(({ tag }) => tag));

    async function ownerOf(row: ProcessRow): Promise<string | undefined> {
      if (owners.has(identityOf(row))) return owners.get(identityOf(row));
      const environment = await row.environment();
      const isOurs = tags.has(valueIn(environment, TAG_VARIABLE) ?? "");
      return isOurs ? valueIn(environment, "GIGALOOM_SESSION") : undefined;
    }
    const named = await Promise.all(rows.map(ownerOf));
    const members = new Map(rows.flatMap((row, index) => (named[index] ? [[row, named[index]] as const] : [])));
    for (const [member, sessionId] of members) {
      for (const row of rows) if (row.parent === member.pid || row.group === member.pid) members.set(row, sessionId);
    }

    owners = new Map(rows.map((row) => [identityOf(row), members.get(row)]));
    const sessions = new Map<string, ProcessRow[]>();
    for (const [row, sessionId] of members) sessions.set(sessionId, [...(sessions.get(sessionId) ?? []), row]);
    return sessions;
  };
}

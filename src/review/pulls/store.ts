import { isDeepStrictEqual } from "node:util";
import { createChanges } from "../../core/changes.ts";
import type { Records } from "../../runtime/api.ts";
import { type Signal, transition } from "./lifecycle.ts";
import { PullRecord } from "./record.ts";

export type PullStore = ReturnType<typeof openPullStore>;

/** The service is their only writer, so they are read from storage once. */
export function openPullStore(records: Records) {
  const table = records.table("pull_requests", PullRecord, ({ id }) => ({ id }));
  const changes = createChanges();
  /** These stay in memory, for a look at the forge that is still under way. */
  const deleted = new Set<string>();
  let loaded: Map<string, PullRecord> | undefined;

  function byId(): Map<string, PullRecord> {
    loaded ??= new Map(
      table
        .list({})
        .reverse()
        .map((record) => [record.id, record]),
    );
    return loaded;
  }

  function put(record: PullRecord): PullRecord {
    if (deleted.has(record.id) || isDeepStrictEqual(record, byId().get(record.id))) return record;
    table.put(record);
    byId().set(record.id, record);
    changes.tell();
    return record;
  }

  function get(id: string): PullRecord {
    const record = byId().get(id);
    if (!record) throw new Error(`${id} is not stored`);
    return record;
  }

  const all = (): PullRecord[] => [...byId().values()].filter(({ id }) => !deleted.has(id));
  return {
    get,
    add: put,
    /** Oldest first. */
    all,
    of: (project: string) => all().filter((record) => record.project === project),
    latest: (project: string, key: string) => all().findLast((one) => one.project === project && one.key === key),
    signal: (id: string, signal: Signal) => put(transition(get(id), signal)),
    /** One that is followed stays. */
    delete(id: string): void {
      if (get(id).isFollowed) return;
      table.delete({ id });
      deleted.add(id);
    },
    watch: changes.watch,
  };
}

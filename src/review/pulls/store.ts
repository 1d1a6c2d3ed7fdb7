import { isDeepStrictEqual } from "node:util";
import { createChanges } from "../../core/changes.ts";
import type { Records } from "../../runtime/api.ts";
import { type Signal, transition } from "./lifecycle.ts";
import { PullRecord } from "./record.ts";

const KIND = "pull-request";
const MAX_RECORDS = 20_000;

export type PullStore = ReturnType<typeof openPullStore>;

/** The service is their only writer, so they are read from storage once. */
export function openPullStore(records: Records) {
  const changes = createChanges();
  let loaded: Map<string, PullRecord> | undefined;

  function byId(): Map<string, PullRecord> {
    loaded ??= new Map(
      records
        .list(KIND, { limit: MAX_RECORDS })
        .flatMap((stored) => PullRecord.safeParse(stored).data ?? [])
        .reverse()
        .map((record) => [record.id, record]),
    );
    return loaded;
  }

  function put(record: PullRecord): PullRecord {
    if (isDeepStrictEqual(record, byId().get(record.id))) return record;
    records.put(KIND, record.id, { project: record.project, active: record.isFollowed }, record);
    byId().set(record.id, record);
    changes.tell();
    return record;
  }

  function get(id: string): PullRecord {
    const record = byId().get(id);
    if (!record) throw new Error(`${id} is not stored`);
    return record;
  }

  const all = (): PullRecord[] => [...byId().values()];
  return {
    get,
    add: put,
    /** Oldest first. */
    all,
    of: (project: string) => all().filter((record) => record.project === project),
    latest: (project: string, key: string) => all().findLast((one) => one.project === project && one.key === key),
    signal: (id: string, signal: Signal) => put(transition(get(id), signal)),
    watch: changes.watch,
  };
}

import { isFinal } from "../contracts/execution.ts";
import { createChanges } from "../core/changes.ts";
import { abortable, deferred } from "../core/concurrency.ts";
import { idRange, theOnly } from "../core/ids.ts";
import { say } from "../core/messages/say.ts";
import type { Records } from "../runtime/api.ts";
import { type AutomationSignal, transition } from "./lifecycle.ts";
import { Automation, type AutomationKind } from "./models.ts";

export interface AutomationQueries {
  /** Takes an id or a unique prefix. */
  get(typed: string): Automation;
  list(filter: {
    project?: string | undefined;
    kind?: AutomationKind | undefined;
    active?: boolean;
    limit: number;
  }): Automation[];
  /** Resolves when its revision is past this one, or it has ended. */
  changed(id: string, revision: number, signal: AbortSignal): Promise<Automation>;
  watch(listener: (id: string) => void): () => void;
}

/** The record of each started automation. What it has done is in its journal. */
interface Store extends AutomationQueries {
  has(id: string): boolean;
  save(record: Automation): Automation;
  signal(id: string, signal: AutomationSignal): Automation;
  /** With its journal. */
  delete(id: string): void;
}

export function createStore(records: Records): Store {
  const table = records.table("automations", Automation, ({ id, project, kind, status }) => {
    return { id, project, kind, active: Number(!isFinal(status)) };
  });
  const changes = createChanges<string>();

  function save(record: Automation): Automation {
    table.put(record);
    queueMicrotask(() => changes.tell(record.id));
    return record;
  }

  function get(typed: string): Automation {
    return theOnly(table.inRange(idRange("auto", typed)), () => say("automation.unknownId", { typed }));
  }

  return {
    save,
    get,
    watch: changes.watch,
    has: (id) => table.find({ id }) !== undefined,
    list: ({ project, kind, active, limit }) => table.list({ project, kind, active: active ? 1 : undefined }, limit),
    delete: (id) =>
      records.transaction(() => {
        table.delete({ id });
        records.forget(id);
      }),
    signal: (id, signal) => save(transition(get(id), signal)),
    async changed(typed, revision, signal) {
      const record = get(typed);
      if (record.revision > revision || isFinal(record.status)) return record;
      const next = deferred();
      const stopWatching = changes.watch((id) => {
        if (id === record.id) next.resolve();
      });
      await abortable(next.promise, signal).finally(stopWatching);
      return get(record.id);
    },
  };
}

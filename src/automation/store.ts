import { isFinal } from "../contracts/execution.ts";
import { abortable, deferred } from "../core/concurrency.ts";
import { GigaError } from "../core/errors.ts";
import { idRange } from "../core/ids.ts";
import type { Records } from "../runtime/api.ts";
import { Automation, type AutomationKind } from "./models.ts";

const KIND = "automation";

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
  change(id: string, edit: (record: Automation) => Partial<Automation>): Automation;
}

export function createStore(records: Records): Store {
  const listeners = new Set<(id: string) => void>();

  function save(record: Automation): Automation {
    records.put(KIND, record.id, { project: record.project, active: !isFinal(record.status) }, record);
    for (const listener of listeners) queueMicrotask(() => listener(record.id));
    return record;
  }

  function get(typed: string): Automation {
    const [found, other] = records.list(KIND, { idPrefix: idRange("auto", typed)[0], limit: 2 });
    if (found && !other) return Automation.parse(found);
    throw new GigaError(other ? "ambiguous_id" : "not_found", {
      message: `${typed} does not name one workflow, arena or evaluation.`,
      remedy: "See `giga workflow history`, `giga arena history` or `giga eval history`.",
    });
  }

  const watch: Store["watch"] = (listener) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };

  return {
    save,
    get,
    watch,
    has: (id) => records.get(KIND, id) !== undefined,
    list: (filter) => records.list(KIND, filter).map((record) => Automation.parse(record)),
    change(id, edit) {
      const record = get(id);
      return save({ ...record, ...edit(record), revision: record.revision + 1 });
    },
    async changed(typed, revision, signal) {
      const record = get(typed);
      if (record.revision > revision || isFinal(record.status)) return record;
      const next = deferred();
      const stopWatching = watch((id) => {
        if (id === record.id) next.resolve();
      });
      await abortable(next.promise, signal).finally(stopWatching);
      return get(record.id);
    },
  };
}

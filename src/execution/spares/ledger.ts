import * as z from "zod";
import { openJsonStore } from "../../core/json-store.ts";
import type { ExecutionDeps } from "../context.ts";

export const SPARE_TITLE = "Spare worktree";

const Spare = z.object({
  id: z.string().describe("Of the session that will take it, since the worktree's path holds that"),
  project: z.string(),
  key: z.string().nullable().describe("Its recipe. Null while it is made or removed"),
  createdAt: z.string(),
});
export type Spare = z.infer<typeof Spare>;

/** A spare is written down before any of it exists, and struck out only once it is gone or a session has it. */
export interface Ledger {
  list(project?: string): Spare[];
  put(spare: Spare): void;
  strike(id: string): void;
}

export function openLedger({ folder, logger }: Pick<ExecutionDeps, "folder" | "logger">): Ledger {
  const store = openJsonStore(folder.spares, z.array(Spare), []);
  let spares: Spare[] = [];
  try {
    spares = store.read();
  } catch (error) {
    logger.error("Going on without the spare worktrees", error);
  }

  function save(next: Spare[]): void {
    store.write(next);
    spares = next;
  }

  return {
    list: (project) => spares.filter((spare) => spare.project === (project ?? spare.project)),
    put: (spare) => save([...spares.filter(({ id }) => id !== spare.id), spare]),
    strike: (id) => save(spares.filter((spare) => spare.id !== id)),
  };
}

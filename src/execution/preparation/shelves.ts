import { createKeyedLock, type KeyedLock } from "../../core/concurrency.ts";
import type { Original, Projects } from "../../projects/api.ts";

/** Tasks that began before the requirements changed still need the set-up from before. */
const KEPT_FOR_A_RECIPE = 2;

/** A project's set-ups that are kept to be copied. It is in memory only, and a restart costs one more set-up. */
export interface Shelf {
  /** Newest first. */
  kept: Original[];
  /** Those that are running now. `done` says whether it was kept. */
  making: Set<{ key: string; commit: string; done: Promise<boolean> }>;
  /** By command, whether a copy does. That is known once the checks have passed on one, or only without one. */
  canCopy: Map<string, boolean>;
  /** By recipe, the commit that the queue last set up. */
  ranInQueue: Map<string, string>;
  inTurn: KeyedLock;
  /** Counts the run as one whose agent has finished, until the returned function is called. */
  beginChecks(runId: string): () => void;
  add(original: Original): Promise<void>;
}

/** What whoever shares a project's set-ups needs to know, in order to bound the copies. */
export interface Sharing {
  /** The runs that are in their checks or trials. Each has a copy, and no agent at work. */
  inChecks: ReadonlySet<string>;
  bytesOfCopy(): number;
  stop(): Promise<void>;
}

export interface SharedSetUps {
  /** Until it is stopped, a set-up in this project runs once and is then copied. */
  share(project: string, onChecks: () => void): Sharing;
  shelfOf(project: string): Shelf | undefined;
}

export function createSharedSetUps({ copies }: Pick<Projects, "copies">): SharedSetUps {
  const shelves = new Map<string, Shelf>();

  async function remove(shelf: Shelf, unwanted: readonly Original[]): Promise<void> {
    shelf.kept = shelf.kept.filter((kept) => !unwanted.includes(kept));
    await Promise.all(unwanted.map(copies.remove));
  }

  function share(project: string, onChecks: () => void): Sharing {
    const inChecks = new Set<string>();
    const shelf: Shelf = {
      kept: [],
      making: new Set(),
      canCopy: new Map(),
      ranInQueue: new Map(),
      inTurn: createKeyedLock(),
      beginChecks(runId) {
        inChecks.add(runId);
        onChecks();
        return () => inChecks.delete(runId);
      },
      add(original) {
        const isOpen = shelves.get(project) === shelf;
        shelf.kept.unshift(original);
        const ofRecipe = shelf.kept.filter(({ key }) => key === original.key);
        return remove(shelf, ofRecipe.slice(isOpen ? KEPT_FOR_A_RECIPE : 0));
      },
    };
    shelves.set(project, shelf);
    return {
      inChecks,
      bytesOfCopy: () => shelf.kept[0]?.bytes ?? 0,
      stop() {
        shelves.delete(project);
        return remove(shelf, shelf.kept);
      },
    };
  }

  return { share, shelfOf: (project) => shelves.get(project) };
}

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
  /** The recipes that the queue has run. */
  ranInQueue: Set<string>;
  inTurn: KeyedLock;
  /** Counts the run as one that has only its trials left, until the returned function is called. */
  beginTrials(runId: string): () => void;
  add(original: Original): Promise<void>;
}

/** What whoever shares a project's set-ups needs to know, in order to bound the copies. */
export interface Sharing {
  /** The runs that have passed their checks and put their own copy aside. */
  inTrials: ReadonlySet<string>;
  bytesOfCopy(): number;
  stop(): Promise<void>;
}

export interface SharedSetUps {
  /** Until it is stopped, a set-up in this project runs once and is then copied. */
  share(project: string, onTrials: () => void): Sharing;
  shelfOf(project: string): Shelf | undefined;
}

export function createSharedSetUps({ copies }: Pick<Projects, "copies">): SharedSetUps {
  const shelves = new Map<string, Shelf>();

  async function remove(shelf: Shelf, unwanted: readonly Original[]): Promise<void> {
    shelf.kept = shelf.kept.filter((kept) => !unwanted.includes(kept));
    await Promise.all(unwanted.map(copies.remove));
  }

  function share(project: string, onTrials: () => void): Sharing {
    const inTrials = new Set<string>();
    const shelf: Shelf = {
      kept: [],
      making: new Set(),
      canCopy: new Map(),
      ranInQueue: new Set(),
      inTurn: createKeyedLock(),
      beginTrials(runId) {
        inTrials.add(runId);
        onTrials();
        return () => inTrials.delete(runId);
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
      inTrials,
      bytesOfCopy: () => shelf.kept[0]?.bytes ?? 0,
      stop() {
        shelves.delete(project);
        return remove(shelf, shelf.kept);
      },
    };
  }

  return { share, shelfOf: (project) => shelves.get(project) };
}

import { abortable, deferred } from "../../core/concurrency.ts";
import { messageOf } from "../../core/errors.ts";
import { type Original, type Recipe, secretsInLocalFiles } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { CheckDeps, Work } from "../context.ts";
import { recipeOf } from "./recipe.ts";
import { runWatchedSetup } from "./setup.ts";
import type { Shelf } from "./shelves.ts";
import { withTrial } from "./trial.ts";

// An original is set up in a worktree that no agent or check ever works in, and is then moved out of everybody's sight.

/** Such a set-up makes something for one worktree that lies outside it. */
const FOR_ONE_WORKTREE = /\b(PORT|GIGALOOM_PORT|GIGALOOM_SESSION|docker|podman|poetry|pipenv)\b/;

/** A worktree's need of a set-up. */
export interface Need {
  shelf: Shelf;
  recipe: Recipe;
  session: Session;
  command: string;
}

/** Gives nothing where the set-up has to run in the worktree itself. */
export function needOf({ sharedSetUps }: CheckDeps, work: Work, session: Session, command: string): Need | undefined {
  const shelf = sharedSetUps.shelfOf(session.project);
  if (!shelf || work.policy.config.teardown || FOR_ONE_WORKTREE.test(command)) return undefined;
  const recipe = recipeOf(work);
  // Agents can write the downloads that their set-ups use, and nothing that they leave may reach the queue.
  const key = session.purpose === "queue" ? `queue ${recipe.key}` : recipe.key;
  return shelf.canCopy.get(command) === false ? undefined : { shelf, session, command, recipe: { ...recipe, key } };
}

export async function findOriginal({ projects }: CheckDeps, { shelf, recipe, session }: Need, content: string) {
  for (const kept of [...shelf.kept]) {
    if (await projects.copies.fits(session.project, kept, recipe, content)) return kept;
  }
  return undefined;
}

/** Gives whether it was kept. It throws if the set-up fails. */
function makeOriginal(deps: CheckDeps, work: Work, need: Need, commit: string): Promise<boolean> {
  const { shelf, recipe, session, command } = need;
  return withTrial(deps, session, commit, async (place) => {
    work.recorder.hide(secretsInLocalFiles(place.workspace.path, place.workspace.localFiles));
    await runWatchedSetup(deps, work, place, command);
    const original = await deps.projects.copies.keep(place, recipe).catch((error) => {
      deps.logger.info(`Could not keep the set-up of ${session.project}: ${messageOf(error)}`);
    });
    if (original) await shelf.add(original);
    else shelf.canCopy.set(command, false);
    return original !== undefined;
  });
}

/** Somebody else's set-up of the same requirements that is under way. */
async function findMaking({ projects }: CheckDeps, { shelf, recipe, session }: Need, commit: string) {
  for (const making of [...shelf.making].filter(({ key }) => key === recipe.key)) {
    const range = { from: making.commit, to: commit };
    if (!(await projects.copies.inputsDiffer(session.project, range, recipe))) return making;
  }
  return undefined;
}

/** The queue keeps its worktree. It needs an original only if it sets up again for the same inputs, as when checks spoil that. */
async function isWorthKeeping({ projects }: CheckDeps, { shelf, recipe, session }: Need, commit: string) {
  if (session.purpose !== "queue") return true;
  const last = shelf.ranInQueue.get(recipe.key);
  return (
    last !== undefined && !(await projects.copies.inputsDiffer(session.project, { from: last, to: commit }, recipe))
  );
}

/** Finds an original that fits the commit, waits for one, or makes it. */
export async function obtainOriginal(
  deps: CheckDeps,
  work: Work,
  need: Need,
  commit: string,
): Promise<Original | undefined> {
  const { shelf, recipe } = need;
  const made = deferred<boolean>();
  const own = { key: recipe.key, commit, done: made.promise };
  const { kept, other } = await shelf.inTurn(recipe.key, async () => {
    // Asked first, since it may be kept while the others are looked at.
    const other = await findMaking(deps, need, commit);
    const kept = await findOriginal(deps, need, commit);
    if (!kept && !other) shelf.making.add(own);
    return { kept, other };
  });
  if (kept) return kept;
  if (other) return (await abortable(other.done, work.signal)) ? obtainOriginal(deps, work, need, commit) : undefined;

  let isKept = false;
  try {
    isKept = (await isWorthKeeping(deps, need, commit)) && (await makeOriginal(deps, work, need, commit));
  } finally {
    if (need.session.purpose === "queue") shelf.ranInQueue.set(recipe.key, commit);
    shelf.making.delete(own);
    made.resolve(isKept);
  }
  return isKept ? findOriginal(deps, need, commit) : undefined;
}

import type { RebuildRequest } from "../../../contracts/landing.ts";
import { errorFromBody, GigaError, toGigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { admitRebuild } from "../admission/admission.ts";
import { commitOf, type Entry } from "../lifecycle.ts";
import { branchRef, type LandingDeps, type Rebuild, rebuildRef } from "../models.ts";
import type { Store } from "../store.ts";
import { moveBranch } from "./moving.ts";

// A rebuild lands earlier landings again on a ref of its own. The branch moves once, when all of them have ended.

const hasMoved = (onto: string): GigaError => new GigaError("conflict", say("landing.movedMeanwhile", { onto }));

/** Call it while the branch cannot move. From then on, the branch's other landings wait. */
export async function beginRebuild(deps: LandingDeps, store: Store, id: string, request: RebuildRequest) {
  const { project, onto, expectedTip } = request;
  const { projects } = deps;
  const trees = projects.trees(project);
  await projects.targets.requireUsable(project, onto);
  const from = await trees.lookUp(branchRef(onto));
  if (from !== expectedTip || store.rebuilds(request).length > 0) throw hasMoved(onto);
  const base = await trees.lookUp(`${request.base}^{commit}`);
  if (!base) {
    throw new GigaError("not_found", say("landing.unknownBase", { base: request.base }));
  }

  projects.useEnvironment(project, request.env);
  const admitted = await admitRebuild(deps, store, request, request.landingIds, request);
  const entries = admitted.map((entry): Entry => ({ ...entry, rebuildId: id }));
  store.transaction(() => {
    const landingIds = entries.map((entry) => entry.id);
    store.saveRebuild({ id, project, onto, from, base, landingIds, tip: null, error: null });
    for (const entry of entries) store.add(entry);
  });
}

/** Gives the ref that the rebuild's landings go onto. It is made here, so that it is also there after a restore. */
export async function openRebuild({ projects }: LandingDeps, store: Store, rebuild: Rebuild): Promise<string> {
  const ref = rebuildRef(rebuild.id);
  const commits = rebuild.landingIds.flatMap((id) => commitOf(store.get(id))?.commit ?? []);
  await projects.targets.create(
    rebuild.project,
    ref,
    await projects.targets.newest(rebuild.project, [rebuild.base, ...commits]),
  );
  return ref;
}

export function abandonRebuild(store: Store, rebuild: Rebuild, error: GigaError, tip = rebuild.from): void {
  store.transaction(() => {
    store.saveRebuild({ ...rebuild, tip, error: error.toJSON() });
    for (const id of rebuild.landingIds) store.signal(id, { type: "undo", error: error.toJSON() });
  });
}

export async function endRebuild(deps: LandingDeps, store: Store, rebuild: Rebuild): Promise<void> {
  const { id, project, onto, from } = rebuild;
  const trees = deps.projects.trees(project);
  try {
    // A landing that a fault of the machine held up says nothing about its change, which must not be lost for that.
    for (const { state } of rebuild.landingIds.map(store.get)) {
      if (state.is !== "blocked") continue;
      throw errorFromBody({
        ...state.error,
        code: state.error.code === "branch_failing" ? "branch_failing" : "conflict",
      });
    }
    const to = await trees.lookUp(await openRebuild(deps, store, rebuild));
    const move = { project, onto, ref: branchRef(onto), from, to, landings: [], proof: null, endsRebuild: id };
    if (!(await moveBranch(deps, store, move))) throw hasMoved(onto);
  } catch (error) {
    abandonRebuild(store, rebuild, toGigaError(error), await trees.lookUp(branchRef(onto)).catch(() => from));
    await deps.projects.targets.remove(project, rebuildRef(id)).catch(() => {});
  }
}

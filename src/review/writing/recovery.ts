import { removalEffect } from "../../execution/api.ts";
import { firstReleaseApply } from "../format-1.ts";
import type { ReviewDeps } from "../models.ts";
import { type WriteDeps, writeEffect } from "./writes.ts";

type Deps = WriteDeps & Pick<ReviewDeps, "projects">;

/** Finishes or takes back each change of files that a crash cut short. It comes before any run can start. */
export async function recoverFiles(deps: Deps): Promise<void> {
  const { recoverAll } = deps.runtime.sideEffects;
  await recoverAll(writeEffect(deps, { afterCrash: true }));
  await recoverAll(firstReleaseApply(deps));
  await recoverAll(removalEffect(deps));
}

/** The same for one session, in case that could not be done at the start, as when the disk was still full. */
export async function recoverFilesOf(deps: Deps, sessionId: string): Promise<void> {
  const { recover } = deps.runtime.sideEffects;
  await recover(writeEffect(deps, { afterCrash: true }), sessionId);
  await recover(removalEffect(deps), sessionId);
}

import { GigaError } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import { listSteps, NO_MODE, type Step } from "../git/diffs.ts";
import type { DiskView } from "../git/disk-view.ts";
import { coveredBy, foldersOf, joinFields } from "../git/paths.ts";
import { lookUp } from "../git/refs.ts";
import type { Git } from "../git/runner.ts";

const PUT_ASIDE = "Put your version of those files aside and try again, or take only the others with `-- PATH...`.";

function refusal(folder: string, why: string, paths: readonly string[], remedy: string): GigaError {
  const message = `Nothing was changed in ${folder}, because ${why}: ${listOf(paths, 50)}.`;
  return new GigaError("merge_conflict", { message, remedy });
}

/** Files that git does not track, and that stand where a folder or a new file would go. */
export function filesInTheWay(disk: DiskView, steps: readonly Step[]): string[] {
  const leaving = new Set(steps.filter(({ mode }) => mode === NO_MODE).map(({ path }) => path));
  function obstacles(path: string): string[] {
    const notFolder = [...foldersOf(path), path].find((step) => !disk.entry(step)?.isDirectory());
    if (notFolder === undefined) return disk.filesIn(path);
    return disk.entry(notFolder) ? [notFolder] : [];
  }
  const added = steps.filter(({ previousMode }) => previousMode === NO_MODE);
  return [...new Set(added.flatMap(({ path }) => obstacles(path)))].filter((path) => !leaving.has(path));
}

export function wouldOverwrite(folder: string, paths: readonly string[]): GigaError {
  return refusal(folder, "the change would overwrite untracked or ignored files", paths, PUT_ASIDE);
}

export function outsideSparseCheckout(folder: string, paths: readonly string[]): GigaError {
  const remedy = "Bring their folders in with `git sparse-checkout add`, then try again.";
  return refusal(folder, "these files are outside your sparse checkout", paths, remedy);
}

/** Tells a conflict with a commit from one with the user's own edits, since each has another way out. */
export async function explainConflict(
  git: Git,
  folder: string,
  { ours, conflicts }: { ours: string; conflicts: readonly string[] },
): Promise<GigaError> {
  const input = joinFields(conflicts);
  const ignored = await git.fields(["check-ignore", "-z", "--stdin"], { input, allow: [1, 128] });
  if (ignored.length > 0) return refusal(folder, "the change would overwrite ignored files", ignored, PUT_ASIDE);

  const head = await lookUp(git, "HEAD");
  const uncommitted = head ? (await listSteps(git, { from: head, to: ours })).map(({ path }) => path) : conflicts;
  const isEdited = coveredBy(uncommitted);
  const holdsEdit = new Set(uncommitted.flatMap(foldersOf));
  const committed = conflicts.filter((path) => !isEdited(path) && !holdsEdit.has(path));
  if (committed.length === 0) return refusal(folder, "your edits conflict with the change in", conflicts, PUT_ASIDE);

  const branch = await git.read(["branch", "--show-current"]);
  const cause = `commits on ${branch || "HEAD"}${committed.length < conflicts.length ? ", and your edits," : ""}`;
  const remedy =
    "`giga session update --resolve` brings those commits into the session, and hands the agent the conflicts.";
  return refusal(folder, `${cause} conflict with the change in`, conflicts, remedy);
}

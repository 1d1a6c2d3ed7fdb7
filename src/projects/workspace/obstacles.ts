import { GigaError } from "../../core/errors.ts";
import { joined, listed, type Message, say } from "../../core/messages/say.ts";
import { listSteps, NO_MODE, type Step } from "../git/diffs.ts";
import type { DiskView } from "../git/disk-view.ts";
import { coveredBy, foldersOf, joinFields } from "../git/paths.ts";
import { lookUp } from "../git/refs.ts";
import type { Git } from "../git/runner.ts";

/** Something in a checkout keeps a change out of it. */
export class Obstacle extends GigaError {
  readonly why: Message;

  constructor(folder: string, why: Message, advice = say("git.putAside")) {
    super("merge_conflict", joined([say("git.nothingChanged", { folder, why }), advice]));
    this.why = why;
  }
}

const named = (paths: readonly string[]) => ({ paths: listed(paths, 50) });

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
  return new Obstacle(folder, say("git.wouldOverwrite", named(paths)));
}

export function outsideSparseCheckout(folder: string, paths: readonly string[]): GigaError {
  return new Obstacle(folder, say("git.outsideSparseCheckout", named(paths)), say("git.widenSparseCheckout"));
}

/** Tells a conflict with a commit from one with the user's own edits, since each has another way out. */
export async function explainConflict(
  git: Git,
  folder: string,
  { ours, conflicts }: { ours: string; conflicts: readonly string[] },
): Promise<GigaError> {
  const input = joinFields(conflicts);
  const ignored = await git.fields(["check-ignore", "-z", "--stdin"], { input, allow: [1, 128] });
  if (ignored.length > 0) return new Obstacle(folder, say("git.wouldOverwriteIgnored", named(ignored)));

  const head = await lookUp(git, "HEAD");
  const uncommitted = head ? (await listSteps(git, { from: head, to: ours })).map(({ path }) => path) : conflicts;
  const isEdited = coveredBy(uncommitted);
  const holdsEdit = new Set(uncommitted.flatMap(foldersOf));
  const committed = conflicts.filter((path) => !isEdited(path) && !holdsEdit.has(path));
  if (committed.length === 0) return new Obstacle(folder, say("git.editsConflict", named(conflicts)));

  const branch = await git.read(["branch", "--show-current"]);
  const withEdits = committed.length < conflicts.length;
  const why = say("git.commitsConflict", { branch: branch || "HEAD", withEdits, ...named(conflicts) });
  return new Obstacle(folder, why, say("git.updateSession"));
}

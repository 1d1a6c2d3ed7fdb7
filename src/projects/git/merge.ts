import { lstatSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { type Change, listChanges, pathsOf } from "./diffs.ts";
import { type Git, nulFields } from "./runner.ts";
import { commitTree } from "./snapshots.ts";

const USAGE_ERROR = 129;

export type MergeResult = { tree: string; changes: Change[] } | { tree: string; conflicts: string[] };

/** Merges three trees without touching any file. `changes` lead from `ours` to the result. */
export async function mergeTrees(
  git: Git,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
): Promise<MergeResult> {
  // Git finds the base through history, so each side gets a commit whose only parent is the base.
  const root = await commitTree(git, base, [], "base");
  const sides = await Promise.all([commitTree(git, ours, [root], "ours"), commitTree(git, theirs, [root], "theirs")]);
  const merge = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ...sides];
  const { code, stdout } = await git.run(merge, { allow: [1, USAGE_ERROR] });
  if (code === USAGE_ERROR) {
    throw new GigaError("git_missing", {
      message: "This git is too old to merge.",
      remedy: "Install git 2.38 or newer.",
    });
  }
  const [tree = "", ...conflicted] = nulFields(stdout);
  // Where a file meets a folder, git names it with the side's commit appended.
  if (code !== 0)
    return { tree, conflicts: [...new Set(conflicted.map((path) => path.replace(/~[0-9a-f]{40,64}$/, "")))] };
  return { tree, changes: await listChanges(git, { from: ours, to: tree }) };
}

/** `base` with just these changes made to it. `git` must have an index of its own. */
export async function treeWith(git: Git, base: string, changes: readonly Change[]): Promise<string> {
  const entries = changes.flatMap(({ file, mode, object }) => [
    ...(file.oldPath ? [`0 ${"0".repeat(object.length)}\t${file.oldPath}\0`] : []),
    `${mode} ${object}\t${file.path}\0`,
  ]);
  await git.run(["read-tree", base]);
  await git.run(["update-index", "-z", "--replace", "--index-info"], { input: entries.join("") });
  return git.read(["write-tree"]);
}

/** Ignored files that stand where the changes would go. No snapshot holds them, and git would overwrite them. */
export function filesInTheWay(folder: string, changes: readonly Change[]): string[] {
  const leaving = new Set(
    changes.flatMap(({ file }) => (file.status === "deleted" ? file.path : (file.oldPath ?? []))),
  );
  const arriving = changes.filter(({ file }) => file.status === "added" || file.status === "renamed");

  function obstacles(path: string): string[] {
    const steps: string[] = [];
    for (let step = path; step !== "."; step = dirname(step)) steps.unshift(step);
    for (const step of steps) {
      const entry = lstatSync(join(folder, step), { throwIfNoEntry: false });
      if (!entry) return [];
      if (!entry.isDirectory()) return [step];
    }
    return readdirSync(join(folder, path), { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  }

  return [...new Set(arriving.flatMap(({ file }) => obstacles(file.path)))].filter((path) => !leaving.has(path));
}

/** The changes to these files, or to anything in these folders. */
export function selectChanges(changes: readonly Change[], paths: readonly string[]): Change[] {
  const covers = (selected: string, path: string): boolean =>
    selected === "" || path === selected || path.startsWith(`${selected}/`);
  return changes.filter(({ file }) => pathsOf(file).some((path) => paths.some((selected) => covers(selected, path))));
}

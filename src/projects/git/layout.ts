import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";

/** A folder that git works in: the user's checkout, when `path` is `root`, or else one of our worktrees. */
export interface WorkingFolder {
  root: string;
  path: string;
}

/** What git leaves in its folder while each of these waits for the user. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};

export const checkoutAt = (root: string): WorkingFolder => ({ root, path: root });

function pointerIn(file: string): string | undefined {
  return readTextIfPresent(file)?.replace(/^gitdir: |\r?\n$/g, "");
}

function notAWorkingTree(folder: string): GigaError {
  return new GigaError("git_failed", say("git.notWorkingTree", { folder }));
}

/** Read from disk rather than discovered, so that a broken checkout is never taken for a repository above it. */
function checkoutGitDir(root: string): string {
  const marker = join(root, ".git");
  const entry = statSync(marker, { throwIfNoEntry: false });
  if (!entry) throw notAWorkingTree(root);
  return entry.isDirectory() ? marker : resolve(root, pointerIn(marker) ?? "");
}

/** The folder that all of a repository's worktrees share. */
export function commonDirOf(root: string): string {
  const gitDir = checkoutGitDir(root);
  return resolve(gitDir, pointerIn(join(gitDir, "commondir")) ?? "");
}

/** Found from the project's side, because an agent can rewrite the `.git` file in its worktree. */
export function findWorktreeGitDir({ root, path }: WorkingFolder): string | undefined {
  const registry = join(commonDirOf(root), "worktrees");
  function leadsHere(name: string): boolean {
    const pointer = pointerIn(join(registry, name, "gitdir"));
    return pointer !== undefined && resolve(registry, name, pointer) === join(path, ".git");
  }
  if (leadsHere(basename(path))) return join(registry, basename(path));
  const name = existsSync(registry) ? readdirSync(registry).find(leadsHere) : undefined;
  return name && join(registry, name);
}

export function gitDirOf(folder: WorkingFolder): string {
  const { root, path } = folder;
  if (path === root) return checkoutGitDir(root);
  const gitDir = findWorktreeGitDir(folder);
  if (!gitDir) {
    throw new GigaError("git_failed", say("git.worktreeForgotten", { root, path }));
  }
  if (!existsSync(join(path, ".git"))) throw notAWorkingTree(path);
  return gitDir;
}

export const indexFileOf = (folder: WorkingFolder): string => join(gitDirOf(folder), "index");

/** The rebase, merge or the like that was begun in a folder and not finished. */
export function operationIn(folder: WorkingFolder): string | undefined {
  const gitDir = gitDirOf(folder);
  return Object.entries(OPERATIONS).find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
}

import { randomUUID } from "node:crypto";
import { copyFileSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import { GigaError } from "../../core/errors.ts";
import type { Git, GitAt } from "./runner.ts";

// A running agent can delete a file between git listing it and reading it.
const VANISHED = /No such file or directory/;

export interface Snapshots {
  /** Runs `work` with an empty index of its own. */
  withIndex<T>(folder: string, work: (git: Git) => Promise<T>): Promise<T>;
  /** Runs `work` with a private index that holds the folder's present content. The real index is not touched. */
  withSnapshot<T>(folder: string, exclude: readonly string[], work: (tree: string, git: Git) => Promise<T>): Promise<T>;
  tree(folder: string, exclude: readonly string[]): Promise<string>;
}

/** Read from disk rather than discovered, so that a broken worktree is never taken for a repository above it. */
function gitDirOf(folder: string): string {
  const marker = join(folder, ".git");
  const entry = statSync(marker, { throwIfNoEntry: false });
  if (entry?.isDirectory()) return marker;
  if (entry) return resolve(folder, readFileSync(marker, "utf8").replace(/^gitdir: |\r?\n$/g, ""));
  throw new GigaError("git_failed", {
    message: `${folder} is no longer a git working tree.`,
    remedy: "If it was moved, move it back. If its .git entry was deleted, run `git worktree repair` in the project.",
  });
}

/** Starts from the real index for its record of unchanged files. */
function copyIndex(from: string, to: string): void {
  const original = statSync(from, { throwIfNoEntry: false });
  if (!original) return;
  copyFileSync(from, to);
  // Git trusts that record only for files older than the index, so the copy must not look newer.
  const seconds = Math.floor(original.mtimeMs / 1000);
  utimesSync(to, seconds, seconds);
}

export function createSnapshots(gitAt: GitAt, scratch: string): Snapshots {
  async function withIndex<T>(folder: string, work: (git: Git, index: string) => Promise<T>): Promise<T> {
    const index = join(scratch, `index-${randomUUID()}`);
    try {
      return await work(
        gitAt(folder).with({ GIT_INDEX_FILE: index, GIT_DIR: gitDirOf(folder), GIT_WORK_TREE: folder }),
        index,
      );
    } finally {
      rmSync(index, { force: true });
    }
  }

  const withSnapshot: Snapshots["withSnapshot"] = (folder, exclude, work) =>
    withIndex(folder, async (git, index) => {
      copyIndex(join(gitDirOf(folder), "index"), index);
      const { stderr } = await git.run(["add", "--all", "--sparse", "--ignore-errors"], { allow: [1] });
      const failure = stderr.split("\n").find((line) => /^error: open\(/.test(line) && !VANISHED.test(line));
      if (failure) {
        throw new GigaError("git_failed", {
          message: `A file in ${folder} cannot be read: ${failure}`,
          remedy: "Make it readable, or add it to .gitignore.",
        });
      }
      if (exclude.length > 0) {
        await git.run(["update-index", "--force-remove", "-z", "--stdin"], { input: `${exclude.join("\0")}\0` });
      }
      return work(await git.read(["write-tree"]), git);
    });

  return { withIndex, withSnapshot, tree: (folder, exclude) => withSnapshot(folder, exclude, async (tree) => tree) };
}

export function commitTree(git: Git, tree: string, parents: readonly string[], message: string): Promise<string> {
  const lineage = [...new Set(parents)].flatMap((parent) => ["-p", parent]);
  return git.read(["commit-tree", "--no-gpg-sign", ...lineage, "-m", message, `${tree}^{tree}`]);
}

export function sessionRef(sessionId: string, name: string): string {
  return `refs/gigaloom/${sessionId}/${name}`;
}

/** Commits a tree and points a ref at it, which keeps it from git's garbage collection. */
export async function saveToRef(git: Git, ref: string, tree: string, parents: readonly string[]): Promise<string> {
  const commit = await commitTree(git, tree, parents, ref);
  await git.run(["update-ref", ref, commit]);
  return commit;
}

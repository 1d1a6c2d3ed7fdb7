import { existsSync, mkdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createKeyedLock } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import { GITLINK_MODE } from "../git/diffs.ts";
import { type GitAt, nulFields } from "../git/runner.ts";
import { type Snapshots, saveToRef } from "../git/snapshots.ts";

export interface Worktree {
  root: string;
  path: string;
  branch: string;
}

export interface Removal {
  keepBranch?: boolean;
  /** Called between saving and removing, to record the commit while a crash can still lose nothing. */
  onSaved(commit: string): unknown;
}

export interface Worktrees {
  /** Makes the worktree anew, with `content` as uncommitted edits. Returns the branch that it is on. */
  create(worktree: Worktree, revisions: { base: string; content: string }): Promise<string>;
  /** Saves the content and the branch's commits to `ref` first, so that a removal can always be undone. */
  remove(
    worktree: Worktree,
    save: Removal & { ref: string; fallback: string; exclude: readonly string[] },
  ): Promise<string>;
}

export function createWorktrees(gitAt: GitAt, snapshots: Snapshots): Worktrees {
  // Git's list of worktrees is not safe under concurrent change. Checking out files is, so that stays outside.
  const withRegistry = createKeyedLock();

  const commitOf = (folder: string, name: string): Promise<string> =>
    gitAt(folder).read(["rev-parse", "--verify", "--quiet", name], { allow: [1] });

  async function unregister({ root, path }: Worktree): Promise<void> {
    await rm(path, { recursive: true, force: true });
    await withRegistry(root, () =>
      gitAt(root).run(["worktree", "remove", "--force", "--force", path], { allow: [128] }),
    );
  }

  async function register(worktree: Worktree, base: string): Promise<{ branch: string; isNew: boolean }> {
    const { root, path, branch } = worktree;
    const add = (args: string[], allow: number[] = []) =>
      withRegistry(root, () => gitAt(root).run(["worktree", "add", "--quiet", "--no-checkout", ...args], { allow }));
    mkdirSync(dirname(path), { recursive: true });
    if ((await add(["--no-track", "-b", branch, path, base], [128, 255])).code === 0) return { branch, isNew: true };

    // Either an earlier attempt left the branch, or the user has a branch named `giga`, which blocks `giga/…`.
    await unregister(worktree);
    const name = (await commitOf(root, "refs/heads/giga")) ? branch.replace("/", "-") : branch;
    await add(
      (await commitOf(root, `refs/heads/${name}`)) ? ["--force", path, name] : ["--no-track", "-b", name, path, base],
    );
    return { branch: name, isNew: false };
  }

  /** Repositories inside the worktree whose content no ref of the project would hold. */
  async function unsavedRepositories(path: string, tree: string): Promise<string[]> {
    const git = gitAt(path);
    const linked = nulFields((await git.run(["ls-tree", "-r", "-z", tree])).stdout)
      .filter((entry) => entry.startsWith(GITLINK_MODE))
      .map((entry) => entry.slice(entry.indexOf("\t") + 1));
    const untracked = nulFields((await git.run(["ls-files", "-z", "--others", "--exclude-standard"])).stdout);
    const unsaved = new Set(untracked.filter((entry) => entry.endsWith("/")).map((entry) => entry.slice(0, -1)));
    for (const folder of linked) {
      const marker = statSync(join(path, folder, ".git"), { throwIfNoEntry: false });
      const inner = gitAt(join(path, folder));
      const isChanged = async (): Promise<boolean> =>
        Boolean(
          (await inner.read(["status", "--porcelain"])) ||
            (await inner.read(["rev-list", "-1", "HEAD", "--not", "--remotes"])),
        );
      if (marker && (marker.isDirectory() || (await isChanged()))) unsaved.add(folder);
    }
    return [...unsaved];
  }

  return {
    async create(worktree, { base, content }) {
      const { branch, isNew } = await register(worktree, base);
      const git = gitAt(worktree.path);
      await git.run(["read-tree", "--reset", "-u", content]);
      if (content !== base || !isNew) await git.run(["reset", "--quiet"]);
      return branch;
    },
    async remove(worktree, { ref, fallback, exclude, keepBranch, onSaved }) {
      const { root, path, branch } = worktree;
      const present = existsSync(path);
      const tree = present ? await snapshots.tree(path, exclude) : fallback;
      const nested = present ? await unsavedRepositories(path, tree) : [];
      if (nested.length > 0) {
        throw new GigaError("conflict", {
          message: `The worktree holds other git repositories, which cannot be saved to a ref: ${listOf(nested)}.`,
          remedy: `Move them out of ${path} or delete them, then try again.`,
        });
      }
      const tips = [await commitOf(root, `refs/heads/${branch}`), present && (await commitOf(path, "HEAD"))];
      const earlier = await commitOf(root, ref);
      const saved = await saveToRef(
        gitAt(root),
        ref,
        tree,
        [...tips, fallback, earlier].flatMap((commit) => commit || []),
      );
      onSaved(saved);
      await unregister(worktree);
      if (keepBranch) return saved;
      // Git refuses when the user has the branch checked out elsewhere, and then it stays.
      await withRegistry(root, () => gitAt(root).run(["branch", "--quiet", "-D", branch], { allow: [1] }));
      return saved;
    },
  };
}

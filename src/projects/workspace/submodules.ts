import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { GITLINK_MODE, type TreeEntry, unusualEntries } from "../git/index-entries.ts";
import { findWorktreeGitDir, type WorkingFolder } from "../git/layout.ts";
import { lookUp } from "../git/refs.ts";
import type { Git } from "../git/runner.ts";
import { prepareFilters } from "./filters.ts";

// A session's submodule is a worktree of the submodule in the user's checkout. So it needs no network, and it has
// the same objects, settings and filters. One that the user has not initialised stays empty, as it is for them.

const hasRepository = (folder: string): boolean => existsSync(join(folder, ".git"));

const inside = ({ root, path }: WorkingFolder, submodule: string): WorkingFolder => ({
  root: join(root, submodule),
  path: join(path, submodule),
});

/** Git in a submodule that we made, and nothing for any other repository, whose settings an agent wrote. */
function gitOf(git: Git, submodule: WorkingFolder): Git | undefined {
  const gitDir = hasRepository(submodule.root) && hasRepository(submodule.path) && findWorktreeGitDir(submodule);
  if (!gitDir || statSync(join(submodule.path, ".git")).isDirectory()) return undefined;
  return git.in(submodule.path).with({ GIT_DIR: gitDir, GIT_WORK_TREE: submodule.path });
}

export async function submodulesIn(git: Git, folder: string): Promise<TreeEntry[]> {
  if (!existsSync(join(folder, ".gitmodules"))) return [];
  return (await unusualEntries(git)).filter(({ mode }) => mode === GITLINK_MODE);
}

/** Brings each submodule to its commit. Returns those whose commit is not on this machine. */
export async function syncSubmodules(git: Git, folder: WorkingFolder, wanted: readonly TreeEntry[]): Promise<string[]> {
  const unavailable: string[] = [];
  for (const { path, object } of wanted) {
    const submodule = inside(folder, path);
    if (!hasRepository(submodule.root)) continue;
    const source = git.in(submodule.root);
    if (!(await lookUp(source, `${object}^{commit}`))) {
      unavailable.push(path);
      continue;
    }
    const isNew = !hasRepository(submodule.path);
    if (isNew) {
      await source.run([
        "worktree",
        "add",
        "--quiet",
        "--force",
        "--force",
        "--no-checkout",
        "--detach",
        submodule.path,
        object,
      ]);
      await prepareFilters(source, submodule);
    }
    const own = gitOf(git, submodule);
    if (!own) continue;
    await own.run(isNew ? ["read-tree", "--reset", "-u", object] : ["checkout", "--quiet", "--detach", object]);
    const nested = await syncSubmodules(git, submodule, await submodulesIn(own, submodule.path));
    unavailable.push(...nested.map((name) => `${path}/${name}`));
  }
  return unavailable;
}

/** Takes a removed worktree's submodules off the lists of the user's submodules. */
export async function forgetSubmodules(git: Git, folder: WorkingFolder): Promise<void> {
  for (const { path } of await submodulesIn(git.in(folder.root), folder.root)) {
    const submodule = inside(folder, path);
    if (!hasRepository(submodule.root)) continue;
    await forgetSubmodules(git, submodule);
    await git.in(submodule.root).run(["worktree", "remove", "--force", "--force", submodule.path], { allow: [128] });
  }
}

/** What a submodule of a worktree holds that no commit of the project would: files, and commits that are not pushed. */
export async function workInSubmodule(git: Git, folder: WorkingFolder, path: string, base: string): Promise<string[]> {
  const submodule = inside(folder, path);
  if (!hasRepository(submodule.path)) {
    const names = existsSync(submodule.path) ? readdirSync(submodule.path) : [];
    return names.map((name) => `${path}/${name}`);
  }
  const own = gitOf(git, submodule);
  if (!own) return [`${path}/`];
  const status = await own.fields(["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none"]);
  const began = await lookUp(git, `${base}:${path}`);
  const known = ["--not", "--remotes", "--tags", ...(began ? [began] : [])];
  const unpushed = await own.read(["rev-list", "-1", "--ignore-missing", "HEAD", ...known]);
  return [...(unpushed ? [`${path}/`] : []), ...status.map((entry) => `${path}/${entry.slice(3)}`)];
}

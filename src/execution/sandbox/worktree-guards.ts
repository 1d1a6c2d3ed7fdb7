import { lstat, mkdir, rename, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { minimalEnvironment } from "../../core/environment.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { AGENT_PROJECT_FILES } from "../../harnesses/api.ts";
import type { Projects } from "../../projects/api.ts";
import type { Grant } from "./models.ts";

const GITLINK = "160000 ";

/** Reads the output of git, run outside on the worktree's real repository. */
export type ReadGit = (args: readonly string[]) => Promise<string>;

export function gitOutside(projects: Projects, worktree: string, env: NodeJS.ProcessEnv): ReadGit {
  const git = projects.git(worktree, minimalEnvironment(env));
  return (args) => git.read(args);
}

const isPresent = (path: string): Promise<boolean> =>
  lstat(path).then(
    () => true,
    () => false,
  );

async function present(worktree: string, paths: readonly string[]): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => isPresent(join(worktree, path))));
  return paths.filter((_, index) => found[index]);
}

interface Folders {
  folders: string[];
  submodules: string[];
}

/** Every folder of one repository that git would look into, and the submodules among them. Ignored ones are not listed. */
async function listFolders(git: ReadGit, repository: string): Promise<Folders> {
  const flags = ["-z", "--stage", "--cached", "--others", "--exclude-standard"];
  const listing = await git(["-C", repository, "ls-files", ...flags]);
  const folders = new Set<string>();
  const submodules: string[] = [];
  for (const entry of listing.split("\0").slice(0, -1)) {
    const path = join(repository, entry.replace(/^\d{6} \w+ \d\t/, ""));
    if (entry.startsWith(GITLINK)) submodules.push(path);
    // An untracked repository is listed as its folder, with a slash.
    let folder = entry.startsWith(GITLINK) ? path : dirname(`${path}.`);
    for (; folder !== "." && !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  return { folders: [...folders], submodules };
}

async function listWithSubmodules(worktree: string, git: ReadGit, repository = "."): Promise<Folders> {
  const own = await listFolders(git, repository);
  const lists = [own];
  for (const path of own.submodules) {
    if (await isPresent(join(worktree, path, ".git"))) lists.push(await listWithSubmodules(worktree, git, path));
  }
  return {
    folders: lists.flatMap(({ folders }) => folders),
    submodules: lists.flatMap(({ submodules }) => submodules),
  };
}

/** What a program outside would obey in this worktree: agents' settings, the folders of `hooks`, and each nested `.git`. */
export async function findObeyedFiles(
  worktree: string,
  git: ReadGit,
  hooks: readonly string[],
): Promise<{ files: string[]; submodules: string[] }> {
  const { folders, submodules } = await listWithSubmodules(worktree, git);
  const candidates = [...AGENT_PROJECT_FILES, ...hooks, ...folders.map((folder) => join(folder, ".git"))];
  return { files: await present(worktree, candidates), submodules };
}

/** Makes these read-only. A submodule that has no `.git` yet is read-only as a whole, so that it cannot be given one. */
export function guardGrants(worktree: string, files: readonly string[], submodules: readonly string[]): Grant[] {
  const unfilled = submodules.filter((path) => !files.includes(join(path, ".git")));
  // A link may lead to a hidden file, which a grant at its end would reveal.
  const real = [...files, ...unfilled].map((path) => resolveLinks(join(worktree, path)));
  return real.filter((path) => path !== worktree && isInside(worktree, path)).map((path) => ({ path, access: "read" }));
}

/** A folder with a grant of its own cannot be renamed, so nothing guarded inside it can be moved out of the way. */
export function anchorsFor(worktree: string, guarded: readonly Grant[]): Grant[] {
  const folders = new Set<string>();
  for (const { path } of guarded) {
    for (let up = dirname(path); up !== worktree && isInside(worktree, up); up = dirname(up)) folders.add(up);
  }
  const isFree = (folder: string): boolean => !guarded.some(({ path }) => isInside(path, folder));
  return [...folders].filter(isFree).map((path) => ({ path, access: "write" }));
}

/** Moves files out of the worktree. Of one behind a link, the link goes, since its end may be anywhere. */
export async function setAside(worktree: string, files: readonly string[], destination: string): Promise<void> {
  for (const file of files) {
    let path = file;
    while (resolveLinks(join(worktree, dirname(path))) !== join(worktree, dirname(path))) path = dirname(path);
    if (!(await isPresent(join(worktree, path)))) continue;
    await mkdir(dirname(join(destination, path)), { recursive: true });
    await rename(join(worktree, path), join(destination, path));
    // A folder that held nothing else goes too. One that is not empty refuses.
    if (dirname(path) !== ".") await rmdir(join(worktree, dirname(path))).catch(() => {});
  }
}

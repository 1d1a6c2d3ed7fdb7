import { execFile } from "node:child_process";
import { existsSync, lstatSync } from "node:fs";
import { lstat, mkdir, mkdtemp, readFile, readlink, rename, rm, symlink, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { createLimiter } from "../../core/concurrency.ts";
import { diskUsage } from "../../core/disk-usage.ts";
import { entriesOf } from "../../core/files.ts";
import { matcherOf } from "../../core/path-patterns.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import type { Range } from "../git/diffs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { stampLocalFiles } from "../workspace/local-files.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "../workspace/owner.ts";
import { submodulesIn } from "../workspace/submodules.ts";
import type { Trash } from "../workspace/trash.ts";
import { privateFolderOf } from "../workspace/worktrees.ts";
import { anyDiffers, fits, type Provenance, type Recipe } from "./provenance.ts";
import { readOutcome } from "./records.ts";

// A virtualenv, like much that a set-up makes, holds its own absolute path. A project's worktrees differ only in an id,
// and ids have one length. So a copy gets its own id in the place of the original's, in compiled files too.

const FILES = "files";
const PRIVATE = "private";
const REWRITES_AT_ONCE = 8;

/** What a set-up made, moved to where no process is shown it. */
export interface Original extends Provenance {
  folder: string;
  /** Of the worktree that it was made in. */
  ownerId: string;
  /** The files and links that hold that id, from `folder`. */
  mentions: string[];
  bytes: number;
}

export interface SetUpCopies {
  /** Moves what set-up made out of this worktree. Gives nothing if a copy of it would not do for another. */
  keep(owner: WorkspaceOwner, recipe: Recipe): Promise<Original | undefined>;
  fits(root: string, original: Original, recipe: Recipe, content: string): Promise<boolean>;
  inputsDiffer(root: string, range: Range, recipe: Recipe): Promise<boolean>;
  /** Puts these of its paths into the worktree. It throws if `isKept` says that the original has gone meanwhile. */
  copy(original: Original, owner: WorkspaceOwner, paths: readonly string[], isKept: () => boolean): Promise<void>;
  remove(original: Original): Promise<void>;
}

/** Gives the names that the program prints. Where `grep` matches nothing it exits with 1, also under `find`. */
async function namesFrom(cwd: string, program: string, args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, maxBuffer: Infinity }).catch((error) => {
    if (error.code === 1 && !error.stderr) return { stdout: String(error.stdout) };
    throw error;
  });
  return stdout.split("\0").slice(0, -1);
}

async function move(source: string, target: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await rename(source, target);
}

/** Settings lie near the top. Further down, among packages, any number occurs by chance. */
async function recordsPort({ workspace: { path, port } }: WorkspaceOwner, made: readonly string[]): Promise<boolean> {
  const search = ["-maxdepth", "1", "-type", "f", "-exec", "grep", "-lIw", "--null", String(port), "{}", "+"];
  return made.length > 0 && (await namesFrom(path, "find", [...made.map((one) => `./${one}`), ...search])).length > 0;
}

/** Gives nothing if a name holds the id, as when a tool files its state by the worktree's path. */
async function mentionsOf(id: string, folder: string): Promise<string[] | undefined> {
  const [names, links, files] = await Promise.all([
    namesFrom(folder, "find", [".", "-name", `*${id}*`, "!", "-empty", "-print0"]),
    namesFrom(folder, "find", [".", "-lname", `*${id}*`, "-print0"]),
    namesFrom(folder, "grep", ["-rlF", "--null", "--devices=skip", id, "."]),
  ]);
  return names.length > 0 ? undefined : [...links, ...files];
}

/** It keeps its times, by which compilers tell that it is up to date. */
async function replaceId(path: string, from: string, to: string): Promise<void> {
  const entry = await lstat(path);
  const content = entry.isSymbolicLink() ? await readlink(path) : await readFile(path);
  await rm(path);
  if (typeof content === "string") return symlink(content.replaceAll(from, to), path);
  for (let at = content.indexOf(from); at !== -1; at = content.indexOf(from, at + 1)) content.write(to, at);
  await writeFile(path, content, { mode: entry.mode });
  await utimes(path, entry.atimeMs / 1000, entry.mtimeMs / 1000);
}

export function createSetUpCopies(gitAt: GitAt, snapshots: Snapshots, trash: Trash, scratch: string): SetUpCopies {
  async function keep(owner: WorkspaceOwner, { key }: Recipe): Promise<Original | undefined> {
    const { path } = owner.workspace;
    const git = snapshots.gitIn(folderOf(owner));
    const { footprint: seen } = readOutcome(owner);
    const [changed, submodules, localStamp] = await Promise.all([
      git.fields(["ls-files", "-z", "--modified", "--others", "--directory"]),
      submodulesIn(git, path),
      stampLocalFiles(gitAt(owner.project), owner.project),
    ]);
    const written = [...new Set([...seen.written, ...changed.map((one) => one.replace(/\/$/, ""))])];
    const hasDeleted = written.some((one) => !lstatSync(join(path, one), { throwIfNoEntry: false }));
    if (hasDeleted || submodules.length > 0 || (await recordsPort(owner, written))) return undefined;

    const folder = await mkdtemp(join(scratch, "set-up-"));
    let mentions: string[] | undefined;
    try {
      for (const one of written) await move(join(path, one), join(folder, FILES, one));
      if (existsSync(privateFolderOf(path))) await move(privateFolderOf(path), join(folder, PRIVATE));
      mentions = await mentionsOf(owner.id, folder);
    } finally {
      if (!mentions) await trash.take(folder);
    }
    if (!mentions) return undefined;
    const { checkpoint: commit } = revisionsOf(owner);
    const bytes = await diskUsage(folder);
    return { ...seen, written, key, commit, localStamp, folder, mentions, bytes, ownerId: owner.id };
  }

  async function putInPlace(staged: string, worktree: string, paths: readonly string[]): Promise<void> {
    for (const path of paths) {
      const target = join(worktree, path);
      if (!isInside(worktree, resolveLinks(dirname(target)))) continue;
      await rm(target, { recursive: true, force: true });
      await move(join(staged, FILES, path), target);
    }
    for (const { name } of entriesOf(join(staged, PRIVATE))) {
      const target = join(privateFolderOf(worktree), name);
      if (!existsSync(target)) await move(join(staged, PRIVATE, name), target);
    }
  }

  return {
    keep,
    fits: (root, original, recipe, content) => fits(gitAt(root), root, original, recipe, content),
    inputsDiffer: (root, range, { inputs }) => anyDiffers(gitAt(root), range, matcherOf(inputs)),
    remove: ({ folder }) => trash.take(folder),
    async copy(original, { id, workspace: { path } }, paths, isKept) {
      // The disk then holds no more copies than are in use.
      await trash.empty();
      await mkdir(privateFolderOf(path), { recursive: true });
      const staged = await mkdtemp(join(privateFolderOf(path), "copy-"));
      try {
        await promisify(execFile)("cp", ["-a", `${original.folder}/.`, staged]);
        if (!isKept()) throw new Error("The set-up was removed while it was copied.");
        const inTurn = createLimiter(REWRITES_AT_ONCE);
        const { mentions, ownerId } = original;
        await Promise.all(mentions.map((one) => inTurn(() => replaceId(join(staged, one), ownerId, id))));
        await putInPlace(staged, path, paths);
      } finally {
        await trash.take(staged);
      }
    },
  };
}

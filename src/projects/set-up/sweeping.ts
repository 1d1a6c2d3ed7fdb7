import { execFile } from "node:child_process";
import type { Dirent } from "node:fs";
import { lstat, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import { entriesOf, readTextIfPresent } from "../../core/files.ts";
import { findWorktreeGitDir, gitDirOf } from "../git/layout.ts";
import { foldersOf } from "../git/paths.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { stampLocalFiles } from "../workspace/local-files.ts";
import { folderOf, hasFiles, type WorkspaceOwner } from "../workspace/owner.ts";
import { submodulesIn, syncSubmodules } from "../workspace/submodules.ts";
import type { Trash } from "../workspace/trash.ts";
import { privateFolderOf } from "../workspace/worktrees.ts";
import { fits, Provenance, type Recipe } from "./provenance.ts";
import { readOutcome } from "./records.ts";

const FOLDER = "folder";

/** It lies in the worktree's git folder, which no sandboxed command can write. */
const RECORD_FILE = "gigaloom-set-up.json";

/** In the private folder, a copy of the rest of it as set-up left it. No sandbox is shown this. */
const AS_SET_UP = "as-set-up";

const SetUp = Provenance.extend({
  made: z.array(z.tuple([z.string(), z.string()])).describe("Each untracked path, and its size and times"),
});

/** The landing queue checks one tree after another in the same worktree, so that set-up need not run each time. */
export interface QueueWorktrees {
  reset(owner: WorkspaceOwner, commit: string): Promise<void>;
  /** Notes every untracked file as the set-up's. */
  recordSetUp(owner: WorkspaceOwner, about: Pick<Provenance, "key" | "commit">): Promise<void>;
  /**
   * Leaves the commit's files and the set-up's, and removes all else, ignored or not.
   * False when the set-up no longer holds: its inputs differ, or a check has changed what it made.
   */
  reuse(owner: WorkspaceOwner, recipe: Recipe, commit: string): Promise<boolean>;
}

async function stampOf(path: string, entry: Dirent): Promise<string> {
  if (entry.isDirectory()) return FOLDER;
  const { size, mtimeMs, ctimeMs, mode, nlink } = await lstat(path);
  // No program can put the time of the last change back. But a new hard link moves it too, as pnpm and uv make them.
  return `${size} ${mtimeMs} ${mode} ${nlink === 1 ? ctimeMs : "linked"}`;
}

/** Visits what git does not track, each folder before its content. `visit` says whether to go into it. */
async function walkUntracked(
  root: string,
  tracked: string[],
  visit: (path: string, stamp: string) => Promise<boolean>,
) {
  const files = new Set(tracked);
  const folders = new Set(tracked.flatMap(foldersOf));
  async function walk(prefix: string): Promise<void> {
    const entries = await readdir(join(root, prefix), { withFileTypes: true });
    await Promise.all(
      entries.map(async (entry) => {
        const path = prefix + entry.name;
        if (entry.name === ".git" && (prefix === "" || folders.has(prefix.slice(0, -1)))) return;
        // A name that is not UTF-8 cannot be compared, and is left to git's own cleaning.
        if (files.has(path) || path.includes("\ufffd")) return;
        const isKept = folders.has(path) || (await visit(path, await stampOf(join(root, path), entry)));
        if (isKept && entry.isDirectory()) await walk(`${path}/`);
      }),
    );
  }
  await walk("");
}

const usedEntriesOf = (folder: string): string[] =>
  entriesOf(folder).flatMap(({ name }) => (name === AS_SET_UP ? [] : join(folder, name)));

async function copyEntries(source: string, target: string): Promise<void> {
  const entries = usedEntriesOf(source);
  if (entries.length === 0) return;
  await mkdir(target, { recursive: true });
  await promisify(execFile)("cp", ["-a", ...entries, target]);
}

function readSetUp(owner: WorkspaceOwner): z.infer<typeof SetUp> | undefined {
  const gitDir = hasFiles(owner.workspace) && findWorktreeGitDir(folderOf(owner));
  try {
    return gitDir ? SetUp.parse(JSON.parse(readTextIfPresent(join(gitDir, RECORD_FILE)) ?? "")) : undefined;
  } catch {
    // A record that a crash cut short only means one more set-up.
    return undefined;
  }
}

export function createQueueWorktrees(gitAt: GitAt, snapshots: Snapshots, trash: Trash): QueueWorktrees {
  const trackedIn = (owner: WorkspaceOwner): Promise<string[]> =>
    snapshots.gitIn(folderOf(owner)).fields(["ls-files", "-z"]);

  async function reset(owner: WorkspaceOwner, commit: string): Promise<void> {
    const folder = folderOf(owner);
    const git = snapshots.gitIn(folder);
    // A check may have checked out another branch, which a plain reset would then move.
    await git.run(["checkout", "--quiet", "--force", "--no-track", "-B", folder.branch, commit]);
    await syncSubmodules(gitAt(owner.project), folder, await submodulesIn(git, folder.path));
  }

  async function sweep(owner: WorkspaceOwner, made: Map<string, string>): Promise<boolean> {
    const root = owner.workspace.path;
    // Tools write in their home all the time, so it is put back, where the worktree is only compared.
    const home = privateFolderOf(root);
    for (const path of usedEntriesOf(home)) await trash.take(path);
    await copyEntries(join(home, AS_SET_UP), home);
    let intact = 0;
    await walkUntracked(root, await trackedIn(owner), async (path, stamp) => {
      if (made.get(path) === stamp) intact += 1;
      else await rm(join(root, path), { recursive: true, force: true });
      return made.get(path) === stamp;
    });
    return intact === made.size;
  }

  return {
    reset,
    async recordSetUp(owner, about) {
      const home = privateFolderOf(owner.workspace.path);
      await copyEntries(home, join(home, AS_SET_UP));
      const made: [string, string][] = [];
      await walkUntracked(
        owner.workspace.path,
        await trackedIn(owner),
        async (path, stamp) => made.push([path, stamp]) > 0,
      );
      const localStamp = await stampLocalFiles(gitAt(owner.project), owner.project);
      const setUp = { ...readOutcome(owner).footprint, ...about, localStamp, made };
      await writeFile(join(gitDirOf(folderOf(owner)), RECORD_FILE), JSON.stringify(setUp));
    },
    async reuse(owner, recipe, commit) {
      const setUp = readSetUp(owner);
      if (!setUp || !(await fits(gitAt(owner.project), owner.project, setUp, recipe, commit))) return false;
      // Whatever a check or a crash did to this worktree, making it anew mends it.
      return reset(owner, commit)
        .then(() => sweep(owner, new Map(setUp.made)))
        .catch(() => false);
    },
  };
}

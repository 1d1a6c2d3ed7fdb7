import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Warning, warnOf } from "../../contracts/warnings.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { parseJson } from "../../core/json-codec.ts";
import { entryAt } from "../git/disk-view.ts";
import { GITLINK_MODE } from "../git/index-entries.ts";
import { findWorktreeGitDir, gitDirOf, type WorkingFolder } from "../git/layout.ts";
import { coveredBy, foldersOf, onDisk, pathText } from "../git/paths.ts";
import type { Git } from "../git/runner.ts";
import type { Snapshot } from "../git/snapshots.ts";
import { parentOf, readFolders } from "../git/tree-edits.ts";
import { workInSubmodule } from "./submodules.ts";

/** Lists what the worktree held, unrecorded, before the agent began. Its date says when that was. */
const baselineOf = (folder: WorkingFolder): string => join(gitDirOf(folder), "gigaloom-baseline");

export function saveBaseline(folder: WorkingFolder, paths: readonly string[]): void {
  writeFileSync(baselineOf(folder), paths.join("\0"));
}

export const readBaseline = (folder: WorkingFolder): string[] =>
  readTextIfPresent(baselineOf(folder))?.split("\0") ?? [];

export async function saveBaselineAfterSetup(git: Git, folder: WorkingFolder): Promise<void> {
  saveBaseline(folder, await git.fields(["ls-files", "-z", "--others", "--directory"]));
}

const PRODUCTS_FILE = "gigaloom-check-products.json";

/** What checks have written in a worktree. Those files that git does not ignore were taken out again. */
const CheckProducts = z.object({ ignored: z.array(z.string()), unignored: z.array(z.string()) });
export type CheckProducts = z.infer<typeof CheckProducts>;

export function readCheckProducts(folder: WorkingFolder): CheckProducts {
  const gitDir = existsSync(folder.path) && existsSync(folder.root) && findWorktreeGitDir(folder);
  const text = gitDir && readTextIfPresent(join(gitDir, PRODUCTS_FILE));
  return CheckProducts.safeParse(parseJson(text || "")).data ?? { ignored: [], unignored: [] };
}

export function noteCheckProducts(folder: WorkingFolder, products: CheckProducts): CheckProducts {
  const known = readCheckProducts(folder);
  const named = new Set([...known.ignored, ...known.unignored]);
  const ignored = products.ignored.filter((name) => !named.has(name));
  const unignored = products.unignored.filter((name) => !named.has(name));
  if (ignored.length + unignored.length > 0) {
    const all = { ignored: [...known.ignored, ...ignored], unignored: [...known.unignored, ...unignored] };
    writeFileSync(join(gitDirOf(folder), PRODUCTS_FILE), JSON.stringify(all));
  }
  return { ignored, unignored };
}

/** What these folders hold that the tree does not. As in git's own lists, a folder's name ends with a slash. */
async function entriesOutside(git: Git, tree: string, root: string, folders: readonly string[]) {
  const unrecorded: string[] = [];
  const special: string[] = [];
  for (const [folder, listing] of await readFolders(git, tree, folders)) {
    if (!entryAt(onDisk(root, folder))?.isDirectory()) continue;
    for (const entry of readdirSync(onDisk(root, folder), { encoding: "buffer", withFileTypes: true })) {
      const name = pathText(Buffer.from(entry.name));
      const path = folder ? `${folder}/${name}` : name;
      // macOS may list a name with its accents apart, where git has them composed.
      const isRecorded = name === ".git" || listing.has(name) || listing.has(name.normalize());
      if (!entry.isFile() && !entry.isDirectory() && !entry.isSymbolicLink()) special.push(path);
      else if (!isRecorded) unrecorded.push(entry.isDirectory() ? `${path}/` : path);
    }
  }
  return { unrecorded: unrecorded.sort(), special };
}

function holdsOnlyFolders(root: string, folder: string): boolean {
  const paths = readdirSync(onDisk(root, folder), "buffer").map((name) => folder + pathText(name));
  return paths.every((path) => entryAt(onDisk(root, path))?.isDirectory() && holdsOnlyFolders(root, `${path}/`));
}

export interface LeftOutRequest {
  /** The project's own git. */
  git: Git;
  folder: WorkingFolder;
  snapshot: Snapshot;
  base: string;
  localFiles: readonly string[];
}

/** Everything that was made or changed in a worktree, and that its snapshot does not hold. */
export async function findLeftOut({ git, folder, snapshot, base, localFiles }: LeftOutRequest): Promise<Warning[]> {
  const root = folder.path;
  const since = statSync(baselineOf(folder), { bigint: true, throwIfNoEntry: false })?.mtimeNs ?? 0n;
  const isChanged = (path: string): boolean => (entryAt(onDisk(root, path))?.ctimeNs ?? -1n) >= since;
  const isEdited = (path: string): boolean => (entryAt(onDisk(root, path))?.mtimeNs ?? -1n) > since;
  const before = [...readBaseline(folder), ...localFiles].filter(Boolean);

  // Only a folder that changed can have gained an entry. An edit does not change its folder.
  const tracked = new Set(await snapshot.folders());
  const edited = before.filter((path) => !path.endsWith("/") && isEdited(path));
  const changed = new Set([...["", ...tracked].filter(isChanged), ...edited.map(parentOf)]);
  const submodules = snapshot.unusual.filter(({ mode }) => mode === GITLINK_MODE);
  const [{ unrecorded, special }, inSubmodules] = await Promise.all([
    entriesOutside(git, snapshot.tree, root, [...changed]),
    Promise.all(submodules.map(({ path }) => workInSubmodule(git, folder, path, base))),
  ]);

  const wasInside = coveredBy(before.map((path) => path.replace(/\/$/, "")));
  const heldSome = new Set(before.flatMap(foldersOf));
  const local = new Set(localFiles);
  const ofChecks = new Set(readCheckProducts(folder).ignored);
  const made = unrecorded.filter((entry) => {
    if (ofChecks.has(entry)) return false;
    const path = entry.replace(/\/$/, "");
    if (entry.endsWith("/")) return !wasInside(path) && !heldSome.has(path);
    return !local.has(path) && (!wasInside(path) || isEdited(path));
  });
  const folders = made.filter((entry) => entry.endsWith("/"));
  const repositories = folders.filter((entry) => entryAt(onDisk(root, `${entry}.git`)));
  const empty = folders.filter((entry) => !repositories.includes(entry) && holdsOnlyFolders(root, entry));
  const explained = new Set([...repositories, ...empty]);
  const ignored = made.filter((entry) => !explained.has(entry));
  return [
    ...warnOf("submodule_edits", inSubmodules.flat()),
    ...warnOf("nested_repository", repositories),
    ...warnOf("local_files", localFiles.filter(isEdited)),
    ...warnOf("ignored_files", ignored),
    ...warnOf("special_files", special),
    ...warnOf("empty_folders", empty),
  ];
}

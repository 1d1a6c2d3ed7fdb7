import { NO_MODE } from "./diffs.ts";
import type { TreeEntry } from "./index-entries.ts";
import { foldersOf, joinFields, pathText } from "./paths.ts";
import { type Git, gitFailure } from "./runner.ts";

// Through an index, changing one file of a tree costs as much as all its files. These read and write only the folders
// that lead to it.

const FOLDER_MODE = "040000";
const TYPES: Record<string, string> = { [FOLDER_MODE]: "tree", "160000": "commit" };

/** A folder's entries, by name. */
export type Listing = Map<string, Omit<TreeEntry, "path">>;

/** The root is the empty path. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const depthOf = (folder: string): number => (folder === "" ? 0 : folder.split("/").length);

function parseListing(content: Buffer, objectBytes: number): Listing {
  const listing: Listing = new Map();
  for (let position = 0; position < content.length; ) {
    const space = content.indexOf(" ", position);
    const nameEnd = content.indexOf(0, space);
    const end = nameEnd + 1 + objectBytes;
    const mode = content.toString("latin1", position, space).padStart(FOLDER_MODE.length, "0");
    const object = content.toString("hex", nameEnd + 1, end);
    listing.set(pathText(content.subarray(space + 1, nameEnd)), { mode, object });
    position = end;
  }
  return listing;
}

/** The listings of those of these folders that the tree has. */
export async function readFolders(git: Git, tree: string, folders: readonly string[]): Promise<Map<string, Listing>> {
  const listings = new Map<string, Listing>();
  if (folders.length === 0) return listings;
  const input = joinFields(folders.map((folder) => `${tree}:${folder}`));
  const output = await git.bytes(["cat-file", "-z", "--batch=%(objecttype) %(objectname) %(objectsize)"], { input });
  let position = 0;
  for (const folder of folders) {
    // Git repeats a name that it does not find, and that may hold a line break.
    const missing = Buffer.concat([joinFields([`${tree}:${folder}`]).subarray(0, -1), Buffer.from(" missing\n")]);
    if (missing.equals(output.subarray(position, position + missing.length))) {
      position += missing.length;
      continue;
    }
    const start = output.indexOf("\n", position) + 1;
    const [type, object = "", size] = output.toString("latin1", position, start - 1).split(" ");
    const end = start + (Number(size) || 0);
    if (type === "tree") listings.set(folder, parseListing(output.subarray(start, end), object.length / 2));
    position = size === undefined ? start : end + 1;
  }
  return listings;
}

/** A folder that git has lost must never be taken for one that the tree does not have. */
async function readFoldersTo(git: Git, tree: string, paths: readonly string[]) {
  const folders = [...new Set(["", ...paths.flatMap(foldersOf)])];
  const listings = await readFolders(git, tree, folders);
  const isListed = (folder: string): boolean =>
    listings.get(parentOf(folder))?.get(nameOf(folder))?.mode === FOLDER_MODE;
  const lost = folders.find((folder) => !listings.has(folder) && (folder === "" || isListed(folder)));
  if (lost !== undefined) throw gitFailure("cat-file", git.folder, `unable to read tree ${tree}:${lost}`);
  return { folders, listings };
}

/** The files, links and submodules that the tree has at these paths. */
export async function entriesAt(git: Git, tree: string, paths: readonly string[]): Promise<TreeEntry[]> {
  const { listings } = await readFoldersTo(git, tree, paths);
  return paths.flatMap((path) => {
    const entry = listings.get(parentOf(path))?.get(nameOf(path));
    return entry && entry.mode !== FOLDER_MODE ? { ...entry, path } : [];
  });
}

async function writeListings(git: Git, listings: readonly Listing[]): Promise<string[]> {
  if (listings.length === 0) return [];
  const lines = listings.flatMap((listing) => [
    ...Array.from(listing, ([name, { mode, object }]) => `${mode} ${TYPES[mode] ?? "blob"} ${object}\t${name}`),
    "",
  ]);
  // A partial clone lacks the files that it never checked out, and need not fetch them for this.
  return (await git.read(["mktree", "-z", "--missing", "--batch"], { input: joinFields(lines) })).split("\n");
}

/** The tree with these entries set, as an index would: a file takes the place of a folder, and the reverse. */
export async function editTree(git: Git, tree: string, entries: readonly TreeEntry[]): Promise<string> {
  if (entries.length === 0) return tree;
  const paths = entries.map(({ path }) => path);
  const { folders, listings } = await readFoldersTo(git, tree, paths);
  function listingOf(folder: string): Listing {
    const listing = listings.get(folder) ?? new Map();
    listings.set(folder, listing);
    return listing;
  }

  const arriving = entries.filter(({ mode }) => mode !== NO_MODE);
  for (const { path } of entries.filter(({ mode }) => mode === NO_MODE)) {
    const parent = listingOf(parentOf(path));
    if (parent.get(nameOf(path))?.mode !== FOLDER_MODE) parent.delete(nameOf(path));
  }
  for (const { path, mode, object } of arriving) listingOf(parentOf(path)).set(nameOf(path), { mode, object });

  const gaining = new Set(arriving.flatMap(({ path }) => foldersOf(path)));
  const remains = (folder: string): boolean =>
    gaining.has(folder) || listingOf(parentOf(folder)).get(nameOf(folder))?.mode === FOLDER_MODE;
  const deepest = folders.reduce((most, folder) => Math.max(most, depthOf(folder)), 0);
  for (let depth = deepest; depth > 0; depth--) {
    const level = folders.filter((folder) => depthOf(folder) === depth && remains(folder));
    const filled = level.filter((folder) => listingOf(folder).size > 0);
    const objects = await writeListings(git, filled.map(listingOf));
    for (const folder of level) listingOf(parentOf(folder)).delete(nameOf(folder));
    for (const [index, folder] of filled.entries()) {
      listingOf(parentOf(folder)).set(nameOf(folder), { mode: FOLDER_MODE, object: objects[index] ?? "" });
    }
  }
  const [root = ""] = await writeListings(git, [listingOf("")]);
  return root;
}

import { NO_MODE } from "./diffs.ts";
import type { TreeEntry } from "./index-entries.ts";
import { objectHash } from "./object-ids.ts";
import { foldersOf, joinFields, pathBytes, pathText } from "./paths.ts";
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

export function listFolders(git: Git, tree: string): Promise<string[]> {
  return git.fields(["ls-tree", "-r", "-d", "-z", "--name-only", tree]);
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

/** The id that git will give the listing. Knowing it lets one command write a folder together with its parents. */
function idOf(listing: Listing, idLength: number): string {
  const entries = Array.from(listing, ([name, { mode, object }]) => ({
    order: pathBytes(mode === FOLDER_MODE ? `${name}/` : name),
    bytes: Buffer.concat([pathBytes(`${mode.replace(/^0/, "")} ${name}\0`), Buffer.from(object, "hex")]),
  }));
  entries.sort((one, other) => one.order.compare(other.order));
  const content = Buffer.concat(entries.map(({ bytes }) => bytes));
  return objectHash("tree", content.length, idLength).update(content).digest("hex");
}

async function writeListings(git: Git, listings: readonly Listing[]): Promise<string[]> {
  const lines = listings.flatMap((listing) => [
    ...Array.from(listing, ([name, { mode, object }]) => `${mode} ${TYPES[mode] ?? "blob"} ${object}\t${name}`),
    "",
  ]);
  // A partial clone lacks the files that it never checked out, and need not fetch them for this.
  return (await git.read(["mktree", "-z", "--missing", "--batch"], { input: joinFields(lines) })).split("\n");
}

/** A tree that is changed step by step. It reads each folder once. */
export interface TreeEditor {
  /** The files, links and submodules at these paths. */
  entriesAt(paths: readonly string[]): Promise<TreeEntry[]>;
  /** Sets entries as an index would, so a file takes the place of a folder and the reverse. Gives the new tree. */
  put(entries: readonly TreeEntry[], writer?: Git): Promise<string>;
}

export function openTreeEditor(git: Git, base: string): TreeEditor {
  const listings = new Map<string, Listing>();
  let tree = base;
  const listingOf = (folder: string): Listing => listings.get(folder) ?? new Map();
  const entryAt = (path: string) => listingOf(parentOf(path)).get(nameOf(path));
  const isFolder = (path: string): boolean => path === "" || entryAt(path)?.mode === FOLDER_MODE;

  /** Gives the folders that lead to the paths, each before its parent. */
  async function readFoldersTo(paths: readonly string[]): Promise<string[]> {
    const folders = [...new Set(["", ...paths.flatMap(foldersOf)])];
    const unread = folders.filter((folder) => !listings.has(folder));
    const found = await readFolders(git, tree, unread);
    for (const folder of unread) {
      // A folder that git has lost must never be taken for one that the tree does not have.
      if (!found.has(folder) && isFolder(folder)) {
        throw gitFailure("cat-file", git.folder, `unable to read tree ${tree}:${folder}`);
      }
      listings.set(folder, found.get(folder) ?? new Map());
    }
    return folders.reverse();
  }

  function set({ path, mode, object }: TreeEntry): void {
    if (isFolder(path)) {
      for (const folder of listings.keys()) if (`${folder}/`.startsWith(`${path}/`)) listings.set(folder, new Map());
    }
    listingOf(parentOf(path)).set(nameOf(path), { mode, object });
  }

  return {
    async entriesAt(paths) {
      await readFoldersTo(paths);
      return paths.flatMap((path) => {
        const entry = entryAt(path);
        return entry && !isFolder(path) ? { ...entry, path } : [];
      });
    },
    async put(entries, writer = git) {
      if (entries.length === 0) return tree;
      const folders = await readFoldersTo(entries.map(({ path }) => path));
      for (const { path, mode } of entries) {
        if (mode === NO_MODE && !isFolder(path)) listingOf(parentOf(path)).delete(nameOf(path));
      }
      for (const entry of entries) if (entry.mode !== NO_MODE) set(entry);

      const written = new Map<string, Listing>();
      for (const folder of folders.filter((path) => path !== "")) {
        const listing = listingOf(folder);
        const [sample] = listing.values();
        const parent = listingOf(parentOf(folder));
        if (sample) {
          const object = idOf(listing, sample.object.length);
          written.set(object, listing);
          parent.set(nameOf(folder), { mode: FOLDER_MODE, object });
        } else if (isFolder(folder)) {
          parent.delete(nameOf(folder));
        }
      }
      const ids = await writeListings(writer, [...written.values(), listingOf("")]);
      if ([...written.keys()].some((id, index) => id !== ids[index])) throw new Error("git named a tree otherwise.");
      tree = ids.at(-1) ?? "";
      return tree;
    },
  };
}

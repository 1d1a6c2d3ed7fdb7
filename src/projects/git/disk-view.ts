import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { isMissing } from "../../core/files.ts";
import { onDisk, pathText } from "./paths.ts";

/** A folder's files as git sees them: never through a link, and by their exact letter case on any disk. */
export interface DiskView {
  entry(path: string): BigIntStats | undefined;
  names(folder: string): string[];
  /** Everything under a folder that is not itself a folder. */
  filesIn(folder: string): string[];
}

export function entryAt(path: Buffer | string): BigIntStats | undefined {
  try {
    return lstatSync(path, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** It remembers what it has seen, so a later edit does not show in it. */
export function createDiskView(root: string): DiskView {
  const listings = new Map<string, Set<string>>();
  const entries = new Map<string, BigIntStats | undefined>();

  function names(folder: string): string[] {
    const isFolder = folder === "." || entry(folder)?.isDirectory();
    return isFolder ? readdirSync(onDisk(root, folder), "buffer").map(pathText) : [];
  }

  function entry(path: string): BigIntStats | undefined {
    if (!entries.has(path)) entries.set(path, lookUp(path));
    return entries.get(path);
  }

  function lookUp(path: string): BigIntStats | undefined {
    const folder = posix.dirname(path);
    // macOS may list a name with its accents apart, where git has them composed.
    const listing = listings.get(folder) ?? new Set(names(folder).map((name) => name.normalize()));
    listings.set(folder, listing);
    return listing.has(posix.basename(path).normalize()) ? entryAt(onDisk(root, path)) : undefined;
  }

  function filesIn(folder: string): string[] {
    const paths = names(folder).map((name) => `${folder}/${name}`);
    return paths.flatMap((path) => (entry(path)?.isDirectory() ? filesIn(path) : path));
  }

  return { entry, names, filesIn };
}

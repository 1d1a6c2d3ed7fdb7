import { accessSync, constants, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

const MAX_LINK_HOPS = 40;
const SYSTEM_SEARCH_PATH = "/usr/bin:/bin";

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Where a write to `path` would really land: follows links, also when the file does not exist yet. */
export function resolveLinks(path: string, hops = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    if (parent === path) return path;
    const candidate = join(resolveLinks(parent, hops), basename(path));
    const target = hops < MAX_LINK_HOPS ? danglingTarget(candidate) : undefined;
    return target ? resolveLinks(resolve(dirname(candidate), target), hops + 1) : candidate;
  }
}

function danglingTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A relative or empty entry of `PATH` would find programs inside an untrusted repository. */
export function absoluteSearchPath(searchPath = ""): string {
  return searchPath.split(delimiter).filter(isAbsolute).join(delimiter) || SYSTEM_SEARCH_PATH;
}

/** It skips the same entries. */
export function findExecutable(command: string, searchPath = ""): string | undefined {
  if (command.includes(sep)) return isExecutable(command) ? command : undefined;
  return searchPath
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, command))
    .find(isExecutable);
}

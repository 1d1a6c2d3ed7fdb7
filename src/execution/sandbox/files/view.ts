import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isInside, resolveLinks } from "../../../core/paths.ts";
import type { Grant, Layout, Link } from "../models.ts";

const MAX_LINK_HOPS = 40;

const inFolder = (folder: string, names: string): string[] => names.split(" ").map((name) => join(folder, name));

/** The programs, libraries and settings that every user of the machine has. */
export const SYSTEM_FOLDERS =
  process.platform === "darwin"
    ? [
        ...inFolder("/", "Applications Library bin dev etc nix opt sbin usr"),
        ...inFolder("/System", "Library Cryptexes"),
        ...inFolder("/var", "db select"),
      ]
    : [
        ...inFolder("/", "bin etc gnu lib lib32 lib64 nix opt sbin snap sys usr"),
        ...inFolder("/var/lib", "alternatives ca-certificates dpkg gems ghc rpm texmf"),
      ];

/** A real path, and the links that lead to it from the path as it was written. */
interface Way {
  real: string;
  links: Link[];
}

export type View = Pick<Layout, "grants" | "links">;

export const grantsOf = (paths: readonly string[], access: Grant["access"]): Grant[] =>
  paths.map((path) => ({ path: resolveLinks(resolve(path)), access }));

export const isWithin = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => isInside(folder, path));

/** Nothing when the path leads nowhere, or through a folder that we may not enter. */
export function wayTo(path: string): Way | undefined {
  const links: Link[] = [];
  const ahead = path.split(sep);
  let real: string = sep;
  try {
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      const next = join(real, name);
      if (!lstatSync(next).isSymbolicLink()) {
        real = next;
        continue;
      }
      const target = readlinkSync(next);
      if (links.push({ path: next, target }) > MAX_LINK_HOPS) return undefined;
      ahead.unshift(...target.split(sep));
      if (isAbsolute(target)) real = sep;
    }
  } catch {
    return undefined;
  }
  return { real, links };
}

export const waysTo = (paths: readonly string[]): Way[] => paths.flatMap((path) => wayTo(path) ?? []);

/** The grant that decides about a path. */
export function grantAt(grants: readonly Grant[], path: string): Grant | undefined {
  for (let folder = path; ; folder = dirname(folder)) {
    const grant = grants.findLast((one) => one.path === folder);
    if (grant || folder === sep) return grant;
  }
}

/** Whether the real file at this real path can be seen inside. */
export function isShown(grants: readonly Grant[], path: string): boolean {
  const grant = grantAt(grants, path);
  if (!grant || grant.access === "hidden" || grant.standIn) return false;
  const [entry = ""] = relative(grant.path, path).split(sep);
  return !grant.except?.includes(entry);
}

/** These files and folders, whole and read-only. */
export function viewOf(paths: readonly string[]): View {
  const ways = waysTo(paths);
  return {
    grants: ways.map(({ real }) => ({ path: real, access: "read" })),
    links: ways.flatMap(({ links }) => links),
  };
}

/** Adds what cannot be seen yet, unless it lies in a `barred` folder. The outermost come first, which saves mounts. */
export function widened(view: View, wanted: readonly View[], barred: readonly string[]): View {
  const grants = [...view.grants];
  const outermostFirst = wanted.flatMap((one) => one.grants).sort((one, other) => one.path.length - other.path.length);
  for (const grant of outermostFirst) {
    if (!isShown(grants, grant.path) && !isWithin(barred, grant.path)) grants.push(grant);
  }
  const links = [view, ...wanted].flatMap((one) => one.links);
  return { grants, links: [...new Map(links.map((link) => [link.path, link])).values()] };
}

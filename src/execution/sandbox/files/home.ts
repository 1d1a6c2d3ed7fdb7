import { lstat, mkdir, readlink, stat, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import type { Environment } from "../../../core/environment.ts";
import { isInside, resolveLinks } from "../../../core/paths.ts";
import { sha256 } from "../../../core/security.ts";
import type { Grant, Layout } from "../models.ts";
import { removeFolder } from "../scratch.ts";
import { fillStore, type Store } from "../tools/stores.ts";
import { makeFolderIn } from "./folders.ts";
import { grantAt } from "./view.ts";

type Home = Layout["home"];

/** A link whose target is the digest of what the home was last furnished with. */
const STAMP = ".sandbox/furnished";

/** What a private home begins with, by the path in it. */
export interface Furniture {
  files: ReadonlyMap<string, string>;
  links: ReadonlyMap<string, string>;
  stores: readonly Store[];
}

/** It stands where the user's own home is, so that every path in a script or a setting still holds. */
export function privateHome({ HOME }: Environment, folder: string): Home {
  const path = HOME ? resolveLinks(HOME) : "/";
  return { path: path === "/" || path === "/tmp" ? folder : path, folder };
}

/** The place for a new entry, with nothing at it and no link on the way. */
async function clearedPlace(folder: string, path: string): Promise<string> {
  const place = join(await makeFolderIn(folder, dirname(path)), basename(path));
  await removeFolder(place);
  return place;
}

export async function placeLink(folder: string, path: string, target: string): Promise<void> {
  if ((await readlink(join(folder, path)).catch(() => "")) === target) return;
  await symlink(target, await clearedPlace(folder, path));
}

/** No sandbox may be running. What tools have changed since stays, until the user's own settings or stores change. */
export async function furnish({ folder }: Home, { files, links, stores }: Furniture): Promise<void> {
  const changed = await Promise.all(stores.map(({ source }) => stat(source).catch(() => undefined)));
  const digest = sha256(JSON.stringify([[...files], [...links], changed.map((entry) => entry?.mtimeMs)]));
  if ((await readlink(join(folder, STAMP)).catch(() => "")) === digest) return;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const [path, text] of files) await writeFile(await clearedPlace(folder, path), text);
  for (const [path, target] of links) await placeLink(folder, path, target);
  for (const store of stores) await fillStore(store, folder);
  await placeLink(folder, STAMP, digest);
}

/** Whether the folder above this path is the private home's own. */
export function liesInHome(grants: readonly Grant[], home: Home, path: string): boolean {
  const around = grantAt(grants, dirname(path))?.standIn;
  return path !== home.path && around !== undefined && isInside(home.folder, around);
}

/** Readies the place in the private home at which a file or a folder is about to be mounted. */
export async function makeMountPoint(home: Home, path: string, isFolder: boolean): Promise<void> {
  const inHome = relative(home.path, path);
  if (isFolder) return void (await makeFolderIn(home.folder, inHome));
  await makeFolderIn(home.folder, dirname(inHome));
  const entry = await lstat(join(home.folder, inHome)).catch(() => undefined);
  if (entry && !entry.isFile()) await removeFolder(join(home.folder, inHome));
}

/**
 * Grants for the home's folders that have a mount below them. A folder that is itself mounted cannot be swapped for a
 * link, which would lead the next process's mounts astray. No sandbox may be running.
 */
export async function anchorsIn(home: Home, grants: readonly Grant[]): Promise<Grant[]> {
  const folders = new Set<string>();
  for (const { path } of grants.filter((grant) => liesInHome(grants, home, grant.path))) {
    for (let up = dirname(path); up !== home.path; up = dirname(up)) folders.add(up);
  }
  const anchors: Grant[] = [];
  for (const path of folders) {
    anchors.push({ path, access: "write", standIn: await makeFolderIn(home.folder, relative(home.path, path)) });
  }
  return anchors;
}

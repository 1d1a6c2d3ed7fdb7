import { existsSync, lstatSync } from "node:fs";
import { mkdir, symlink, unlink } from "node:fs/promises";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { entriesOf } from "../../core/files.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { counterpartOf, type Places } from "./paths.ts";

// The system's own programs are many, and none leads into a project.
const SYSTEM_PROGRAMS = /^(\/usr)?\/s?bin$/;

/** The worktree's version of what a link leads to, if that is the checkout's own code and no installed package. */
function ownVersionOf(link: string, places: Places): string | undefined {
  const own = counterpartOf(link, places);
  return own && !own.slice(places.worktree.length).includes("/node_modules") ? own : undefined;
}

/** The programs on PATH that are links into the checkout, as after `npm link`, each with the worktree's version. */
export function linkedPrograms(searchPath: string, places: Places): Map<string, string> {
  const folders = searchPath
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !SYSTEM_PROGRAMS.test(folder) && !isInside(places.checkout, folder));
  const found = folders.toReversed().flatMap((folder) =>
    entriesOf(folder).flatMap((entry): [string, string][] => {
      const own = entry.isSymbolicLink() && ownVersionOf(join(folder, entry.name), places);
      return own && existsSync(own) ? [[entry.name, own]] : [];
    }),
  );
  return new Map(found);
}

const isGroup = (name: string): boolean => name.startsWith("@") || name === ".bin";

function leadsBack(folder: string, places: Places): boolean {
  return entriesOf(folder).some((entry) => {
    const path = join(folder, entry.name);
    return isGroup(entry.name) ? leadsBack(path, places) : entry.isSymbolicLink() && ownVersionOf(path, places);
  });
}

/** Replaces a link to a folder by a folder of links, so that one of them can be changed. */
async function openUp(link: string): Promise<void> {
  const source = resolveLinks(link);
  await unlink(link);
  await mkdir(link);
  for (const { name } of entriesOf(source)) await symlink(join(source, name), join(link, name));
}

async function relink(folder: string, places: Places): Promise<void> {
  if (!leadsBack(folder, places)) return;
  if (lstatSync(folder).isSymbolicLink()) await openUp(folder);
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    const own = entry.isSymbolicLink() && ownVersionOf(path, places);
    if (isGroup(entry.name)) await relink(path, places);
    else if (own) await unlink(path).then(() => symlink(own, path));
  }
}

/** Turns the project's own packages to the worktree, where `node_modules` was linked or copied from the checkout. */
export async function relinkPackages(manifests: readonly string[], places: Places): Promise<void> {
  for (const manifest of manifests.filter((path) => path.endsWith("package.json"))) {
    const folder = join(places.worktree, dirname(manifest));
    // Behind a link it would be somebody else's folder.
    if (resolveLinks(folder) === folder) await relink(join(folder, "node_modules"), places);
  }
}

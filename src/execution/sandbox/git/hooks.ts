import { cp, mkdir } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { entriesOf, readTextIfPresent } from "../../../core/files.ts";
import { isExecutable, isInside, resolveLinks } from "../../../core/paths.ts";
import type { Grant } from "../models.ts";
import { removeFolder } from "../scratch.ts";
import type { RealGit } from "./real.ts";

/** Husky writes this folder anew at each install. Its scripts call the hooks in the folder above. */
const GENERATED = "_";

/** The folder of the worktree from which git outside would take hooks, if there is one. */
export function hookFolders(worktree: string, hooksPath: string | undefined): string[] {
  if (!hooksPath || hooksPath.startsWith("~")) return [];
  const path = resolve(worktree, hooksPath);
  const folder = basename(path) === GENERATED && dirname(path) !== worktree ? dirname(path) : path;
  return folder !== worktree && isInside(worktree, folder) ? [relative(worktree, folder)] : [];
}

/** Lets an install write its generated hooks, to a copy that only the sandbox sees. */
export async function generatedHooksStandIn(folder: string, hooksPath: string, copy: string): Promise<Grant[]> {
  const path = join(folder, GENERATED);
  if (basename(hooksPath) !== GENERATED || resolveLinks(path) !== path) return [];
  await Promise.all([mkdir(path, { recursive: true }), removeFolder(copy)]);
  await cp(path, copy, { recursive: true, verbatimSymlinks: true });
  return [{ path, access: "write", standIn: copy }];
}

/** The programs that the user's hooks and filters call by their full path, as pre-commit calls its own Python. */
export function hookPrograms(checkout: string, { common, hooksPath, settings }: RealGit): string[] {
  const folder = resolve(checkout, hooksPath ?? join(common, "hooks"));
  // A tracked hook may have come from anyone, so it cannot choose what is shown.
  const isUsersOwn = hookFolders(checkout, hooksPath).length === 0;
  const hooks = entriesOf(folder).filter((entry) => isUsersOwn && entry.isFile() && !entry.name.includes("."));
  const scripts = hooks.map(({ name }) => readTextIfPresent(join(folder, name)) ?? "");
  const filters = settings.flatMap(({ name, value }) => (name.startsWith("filter.") ? value : []));
  const paths = [...scripts, ...filters].flatMap((text) => text.match(/(?<![\w$}.)])\/[^\s'";)]+/g) ?? []);
  return [...new Set(paths)].filter(isExecutable);
}

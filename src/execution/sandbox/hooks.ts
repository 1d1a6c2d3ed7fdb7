import { cp, mkdir } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isInside, resolveLinks } from "../../core/paths.ts";
import type { Grant } from "./models.ts";
import { removeFolder } from "./scratch.ts";

/** Husky writes this folder anew at each install. Its scripts call the hooks in the folder above. */
const GENERATED = "_";

/** The user's `core.hooksPath`, from `git config --list -z`. The last one there is our own git's override. */
export function hooksPathIn(settings: readonly string[]): string | undefined {
  const name = "core.hookspath\n";
  return settings
    .filter((entry) => entry.startsWith(name))
    .at(-2)
    ?.slice(name.length);
}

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

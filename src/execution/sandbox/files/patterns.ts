import { type Dirent, existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import picomatch from "picomatch";
import type { Rule } from "../../../contracts/permissions.ts";
import { matchesPath } from "../../../runtime/api.ts";

// Neither holds the user's own files, and either can hold a great many.
const NOT_SEARCHED = new Set([".git", "node_modules"]);

export function patternsOf(rules: readonly Rule[], effect: Rule["effect"], action: Rule["action"]): string[] {
  return rules.filter((rule) => rule.effect === effect && rule.action === action).map(({ pattern }) => pattern);
}

async function search(folder: string, matches: (path: string) => boolean, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((): Dirent[] => []);
  const found: string[] = [];
  for (const entry of entries.filter(({ name }) => !NOT_SEARCHED.has(name))) {
    const path = join(folder, entry.name);
    if (matches(path)) found.push(path);
    else if (entry.isDirectory() && depth > 1) found.push(...(await search(path, matches, depth - 1)));
  }
  return found;
}

/** The files and folders that a rule's pattern matches now. It is also looked for in each of `roots`, as git would. */
export async function pathsMatching(written: string, home: string, roots: readonly string[]): Promise<string[]> {
  const pattern = written.replace(/^~(?=\/|$)/, home).replace(/(?<=.)\/(\*\*)?$/, "");
  const isInProject = !written.startsWith("~");
  const inRoots = roots.map((root) =>
    isInProject ? search(root, (path) => matchesPath(written, path, root), Infinity) : [],
  );
  return (await Promise.all([...inRoots, isAbsolute(pattern) ? onDisk(pattern) : []])).flat();
}

async function onDisk(pattern: string): Promise<string[]> {
  // A name such as `app (old)` is no pattern.
  if (existsSync(pattern)) return [pattern];
  const { base, glob, isGlob } = picomatch.scan(pattern);
  if (!isGlob) return [];
  const depth = glob.includes("**") ? Infinity : glob.split("/").length;
  return search(base, picomatch(pattern, { dot: true }), depth);
}

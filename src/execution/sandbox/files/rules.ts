import { statSync } from "node:fs";
import type { Rule } from "../../../contracts/permissions.ts";
import type { Environment } from "../../../core/environment.ts";
import { isInside, resolveLinks } from "../../../core/paths.ts";
import { pathsMatching, patternsOf } from "./patterns.ts";
import { isWithin } from "./view.ts";

interface Site {
  worktree: string;
  checkout: string;
  env: Environment;
  /** What no rule makes writable. */
  neverWritten: readonly string[];
}

/** The files that the user's rules name now. Those that are allowed are as written, and the others are real paths. */
export interface RuledFiles {
  readable: string[];
  writable: string[];
  denied: string[];
  unwritable: string[];
  /** Named by an allow rule, and read-only all the same. */
  refused: string[];
}

const overlaps = (one: string, other: string): boolean => isInside(one, other) || isInside(other, one);

const isSocket = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isSocket() ?? false;

/** A network rule that names a path lets that one Unix socket through. */
export const namesSocket = ({ action, pattern }: Rule): boolean => action === "network" && /^[/~]/.test(pattern);

export async function ruledFiles(rules: readonly Rule[], site: Site): Promise<RuledFiles> {
  const { worktree, checkout, env, neverWritten } = site;
  async function matching(patterns: string[], roots: string[] = []): Promise<string[]> {
    const found = await Promise.all(patterns.map((pattern) => pathsMatching(pattern, env.HOME ?? "/", roots)));
    return found.flat();
  }
  const real = (paths: string[]): string[] => paths.map((path) => resolveLinks(path));

  const denied = real(await matching(patternsOf(rules, "deny", "read"), [worktree, checkout]));
  const unwritable = real(await matching(patternsOf(rules, "deny", "edit"), [worktree]));
  const allowed = (paths: string[], barred: string[]): string[] =>
    paths.filter((path) => !isWithin(barred, resolveLinks(path)));
  const wanted = allowed(await matching(patternsOf(rules, "allow", "edit")), [...denied, ...unwritable]);
  const refused = wanted.filter((path) => neverWritten.some((one) => overlaps(one, resolveLinks(path))));
  const sockets = await matching(patternsOf(rules.filter(namesSocket), "allow", "network"));
  const readable = [...(await matching(patternsOf(rules, "allow", "read"))), ...refused, ...sockets.filter(isSocket)];
  return {
    readable: allowed(readable, denied),
    writable: wanted.filter((path) => !refused.includes(path)),
    denied,
    unwritable,
    refused,
  };
}

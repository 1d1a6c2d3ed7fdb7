import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join, relative } from "node:path";
import type { Environment } from "../../core/environment.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";

/** Variables that list places to search. */
const SEARCH_PATH = /(PATH|LIB)$/;
/** These say where things are, and lead to no code. */
const PLACES = /^(HOME|TMPDIR|XDG_\w+|GIGALOOM_\w+|GIT_\w+|CODEX_HOME|CLAUDE_CONFIG_DIR)$/;

export interface Places {
  checkout: string;
  worktree: string;
}

/** The same path in the worktree, for one that leads into the checkout. */
export function counterpartOf(path: string, { checkout, worktree }: Places): string | undefined {
  const real = isAbsolute(path) ? resolveLinks(path) : worktree;
  return isInside(checkout, real) && !isInside(worktree, real) ? join(worktree, relative(checkout, real)) : undefined;
}

/** What only the checkout has, such as a virtualenv or a key, is still found there. */
function redirected(path: string, places: Places, isSearched: boolean): string[] {
  const own = counterpartOf(path, places);
  if (!own) return [path];
  if (existsSync(own)) return [own];
  // Set-up may yet make it.
  return isSearched ? [own, path] : [path];
}

function redirectedValue(name: string, value: string, places: Places): string {
  const entries = value.split(delimiter).flatMap((entry) => {
    if (isAbsolute(entry)) return redirected(entry, places, SEARCH_PATH.test(name));
    // A path among options, as in `-I/project/include`.
    const [start = "", ...rest] = entry.split(`${places.checkout}/`);
    const moved = rest.map((part) =>
      part.replace(/^[^\s"']*/, (path) => redirected(`${places.checkout}/${path}`, places, false).join()),
    );
    return start + moved.join("");
  });
  return entries.join(delimiter);
}

/** The variables, with each path into the checkout turned into the worktree's. */
export function withWorktreePaths(env: Environment, places: Places): Environment {
  const entries = Object.entries(env).map(([name, value]) => [
    name,
    value.includes("/") && !PLACES.test(name) ? redirectedValue(name, value, places) : value,
  ]);
  return Object.fromEntries(entries);
}

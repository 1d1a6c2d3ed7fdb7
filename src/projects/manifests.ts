import { statSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, gitDirOf } from "./git/layout.ts";
import type { GitAt } from "./git/runner.ts";

const MANIFESTS = ["package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml"];

/** Every process that starts in a worktree needs the list, so it is read again only when the index has changed. */
export function createManifests(gitAt: GitAt): (root: string) => Promise<string[]> {
  const known = new Map<string, { changedAt: number | undefined; paths: string[] }>();
  return async (root) => {
    const changedAt = statSync(join(gitDirOf(checkoutAt(root)), "index"), { throwIfNoEntry: false })?.mtimeMs;
    const earlier = known.get(root);
    if (earlier && earlier.changedAt === changedAt) return earlier.paths;
    const paths = await gitAt(root).fields(["ls-files", "-z", "--", ...MANIFESTS.map((name) => `:(glob)**/${name}`)]);
    known.set(root, { changedAt, paths });
    return paths;
  };
}

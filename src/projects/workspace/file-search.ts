import type { GitAt } from "../git/runner.ts";

const FRESH_MS = 5000;

/** Paths that hold the query's letters in order, best first. */
export type SearchFiles = (folder: string, query: string, limit: number) => Promise<string[]>;

/** Lower is better: the file's own name, then a run of letters anywhere, then scattered ones. Infinity is no match. */
function rank(path: string, query: string): number {
  const at = path.lastIndexOf(query);
  const nameStart = path.lastIndexOf("/") + 1;
  if (at === nameStart) return path.length;
  if (at !== -1) return (at > nameStart ? 1000 : 2000) + path.length;
  let position = -1;
  let gaps = 0;
  for (const letter of query) {
    const next = path.indexOf(letter, position + 1);
    if (next === -1) return Infinity;
    if (next > position + 1 && !"/-_.".includes(path.charAt(next - 1))) gaps += 1;
    position = next + letter.length - 1;
  }
  return 3000 + gaps * 200 + path.length;
}

/** Only the latest folder's list is kept, and only briefly: it serves one person typing. */
export function createFileSearch(gitAt: GitAt): SearchFiles {
  let cached: { folder: string; paths: Promise<[path: string, folded: string][]> } | undefined;

  async function list(folder: string): Promise<[string, string][]> {
    const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"];
    const paths = await gitAt(folder).fields(listing, { allow: [128] });
    return paths.map((path) => [path, path.toLowerCase()]);
  }

  return async (folder, query, limit) => {
    if (cached?.folder !== folder) {
      const entry = { folder, paths: list(folder) };
      cached = entry;
      setTimeout(() => {
        if (cached === entry) cached = undefined;
      }, FRESH_MS).unref();
    }
    const wanted = query.toLowerCase().replaceAll(" ", "");
    const best: { path: string; score: number }[] = [];
    for (const [path, folded] of await cached.paths) {
      const score = rank(folded, wanted);
      if (score >= (best[limit - 1]?.score ?? Infinity)) continue;
      best.splice(best.findLastIndex((other) => other.score <= score) + 1, 0, { path, score });
      best.length = Math.min(best.length, limit);
    }
    return best.map(({ path }) => path);
  };
}

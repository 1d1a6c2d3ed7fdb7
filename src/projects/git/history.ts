import { basename } from "node:path";
import { createScratchProject } from "../workspace/scratch-projects.ts";
import { listChanges } from "./diffs.ts";
import { joinFields } from "./paths.ts";
import type { GitAt } from "./runner.ts";
import type { Snapshots } from "./snapshots.ts";

export interface RecentCommit {
  commit: string;
  message: string;
  /** What it added or changed. */
  paths: string[];
}

export interface GitHistory {
  /** Commits with one parent, newest first. */
  recent(root: string, limit: number): Promise<RecentCommit[]>;
  /** A new repository whose one commit has this commit's files, and which shares no object with the project. */
  isolate(root: string, commit: string): Promise<string>;
  /** Writes a commit's versions of these files into a folder. */
  placeFiles(root: string, commit: string, paths: readonly string[], folder: string): Promise<void>;
}

export function createGitHistory(gitAt: GitAt, snapshots: Snapshots, parent: string): GitHistory {
  const write = (root: string, commit: string, folder: string, paths?: readonly string[]): Promise<void> =>
    snapshots.withIndex(root, async (git) => {
      await git.run(["read-tree", commit]);
      await git.run(["checkout-index", "--force", `--prefix=${folder}/`, ...(paths ? ["-z", "--stdin"] : ["--all"])], {
        input: joinFields(paths ?? []),
      });
    });

  return {
    placeFiles: (root, commit, paths, folder) => write(root, commit, folder, paths),
    async recent(root, limit) {
      const log = [
        "log",
        "-z",
        "--no-show-signature",
        "--min-parents=1",
        "--max-parents=1",
        `--max-count=${limit}`,
        "--format=%H %B",
      ];
      const commits: RecentCommit[] = [];
      for (const entry of (await gitAt(root).read(log)).split("\0").slice(0, -1)) {
        const commit = entry.slice(0, entry.indexOf(" "));
        const changes = await listChanges(gitAt(root), { from: `${commit}^`, to: commit });
        commits.push({
          commit,
          message: entry.slice(commit.length).trim(),
          paths: changes.flatMap(({ file }) => (file.status === "deleted" ? [] : file.path)),
        });
      }
      return commits;
    },
    isolate: (root, commit) =>
      createScratchProject(gitAt, parent, basename(root), (folder) => write(root, commit, folder)),
  };
}

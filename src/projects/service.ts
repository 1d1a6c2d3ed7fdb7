import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import { createStarters } from "../core/starters.ts";
import type { BackupSummary } from "./backup/archive.ts";
import { type BackupSources, createBackup } from "./backup/create.ts";
import { type Bootstrap, createBootstrap } from "./bootstrap.ts";
import { type Branches, createBranches } from "./environment/branch.ts";
import { type Bundles, createBundles } from "./git/bundles.ts";
import { createGitHistory, type GitHistory } from "./git/history.ts";
import { createGit, type Git, type GitAt, withoutRepositoryVariables } from "./git/runner.ts";
import { createSnapshots } from "./git/snapshots.ts";
import { openTrees, type Trees } from "./git/trees.ts";
import { createTargets, type Targets } from "./landing/targets.ts";
import { createManifests } from "./manifests.ts";
import { createMemory, type Memory } from "./memory.ts";
import { createSetUpCopies, type SetUpCopies } from "./set-up/copies.ts";
import { createSetUps, type SetUps } from "./set-up/records.ts";
import { createSeals, type Seals } from "./set-up/seals.ts";
import { createSpareWorktrees, type SpareWorktrees } from "./set-up/spares.ts";
import { createTrust, type Trust } from "./trust.ts";
import { createFileMerges, type FileMerges } from "./workspace/file-merges.ts";
import { createFileSearch, type SearchFiles } from "./workspace/file-search.ts";
import { createWorkspaces, type TearDown, type Workspaces } from "./workspace/lifecycle.ts";
import { type Project, resolveProject } from "./workspace/resolver.ts";
import { createScratchProject } from "./workspace/scratch-projects.ts";
import { openTrash, type Trash } from "./workspace/trash.ts";

export interface Projects {
  resolve(cwd: string): Promise<Project>;
  /**
   * Gives our git in a project the environment of the person who last worked in it, so that their filters, proxy and
   * ssh agent work. It is held in memory only.
   */
  useEnvironment(root: string, env: Environment): void;
  createScratch(name: string, files: Record<string, string>): Promise<string>;
  /** Our git in any folder, with just this environment. */
  git(folder: string, env: Environment): Git;
  trees(root: string): Trees;
  searchFiles: SearchFiles;
  /** The tracked files that describe a package, such as each `package.json`. */
  manifests(root: string): Promise<string[]>;
  trust: Trust;
  workspaces: Workspaces;
  setUps: SetUps;
  copies: SetUpCopies;
  trash: Trash;
  seals: Seals;
  spares: SpareWorktrees;
  files: FileMerges;
  history: GitHistory;
  branches: Branches;
  targets: Targets;
  memory: Memory;
  bootstrap: Bootstrap;
  bundles: Bundles;
  backUp(sources: BackupSources, file: string): Promise<BackupSummary>;
}

export function createProjects(deps: {
  folder: DataFolder;
  env: Environment;
  agentFiles: readonly string[];
  tearDown: TearDown;
}): Projects {
  const { folder } = deps;
  const environments = new Map<string, Environment>();
  const starters = createStarters();
  const gitAt: GitAt = (root) => createGit(root, environments.get(root) ?? deps.env, starters);
  const snapshots = createSnapshots(gitAt, folder.scratch);
  const trees = (root: string): Trees => openTrees(gitAt, root);
  const trust = createTrust(folder.trust, deps.agentFiles);
  const files = createFileMerges(gitAt, snapshots, folder.scratch);
  const trash = openTrash(folder.trash);
  const seals = createSeals(gitAt, snapshots, trash);
  const workspaces = createWorkspaces({
    gitAt,
    snapshots,
    merges: files,
    trash,
    worktreesFolder: folder.worktrees,
    tearDown: deps.tearDown,
  });
  return {
    resolve: (cwd) => resolveProject(gitAt, cwd),
    useEnvironment(root, env) {
      // The service's own PATH comes last, so that git is found even when the caller's lacks it.
      const PATH = [env.PATH, deps.env.PATH].filter(Boolean).join(delimiter);
      environments.set(root, { ...deps.env, ...withoutRepositoryVariables(env), PATH });
    },
    createScratch: (name, contents) =>
      createScratchProject(gitAt, folder.demos, name, (root) => {
        for (const [path, content] of Object.entries(contents)) writeFileSync(join(root, path), content);
      }),
    git: (cwd, env) => createGit(cwd, env, starters),
    trees,
    manifests: createManifests(gitAt),
    trust,
    workspaces,
    setUps: createSetUps(gitAt, snapshots, trash),
    copies: createSetUpCopies(gitAt, snapshots, trash, folder.scratch),
    trash,
    seals,
    spares: createSpareWorktrees({ gitAt, snapshots, merges: files, seals }),
    files,
    history: createGitHistory(gitAt, snapshots, folder.evals),
    searchFiles: createFileSearch(gitAt),
    branches: createBranches(gitAt, snapshots, trees),
    targets: createTargets({ gitAt, snapshots, files, worktreesFolder: folder.worktrees }),
    memory: createMemory(folder.memory),
    bootstrap: createBootstrap(folder.initialized, trust, gitAt),
    bundles: createBundles(gitAt, folder),
    backUp: (sources, file) => createBackup({ gitAt, workspaces }, sources, file),
  };
}

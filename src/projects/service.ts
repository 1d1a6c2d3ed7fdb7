import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import type { BackupSummary } from "./backup/archive.ts";
import { type BackupSources, createBackup } from "./backup/create.ts";
import { type Bootstrap, createBootstrap } from "./bootstrap.ts";
import { type Branches, createBranches } from "./environment/branch.ts";
import { type Bundles, createBundles } from "./git/bundles.ts";
import { type Change, type FilePatch, listChanges, type Range, readPatches, streamPatch } from "./git/diffs.ts";
import { createGitHistory, type GitHistory } from "./git/history.ts";
import { treeWith } from "./git/merge.ts";
import { createGit, type GitAt } from "./git/runner.ts";
import { createSnapshots, saveToRef, sessionRef } from "./git/snapshots.ts";
import { createMemory, type Memory } from "./memory.ts";
import { createTrust, type Trust } from "./trust.ts";
import { type Checkout, createCheckout } from "./workspace/checkout.ts";

import { createFileSearch, type SearchFiles } from "./workspace/file-search.ts";
import { createWorkspaces, type WorkspaceOwner, type Workspaces } from "./workspace/lifecycle.ts";
import { type Project, resolveProject } from "./workspace/resolver.ts";
import { createScratchProject } from "./workspace/scratch-projects.ts";

export interface Projects {
  resolve(cwd: string): Promise<Project>;
  createScratch(name: string, files: Record<string, string>): Promise<string>;
  searchFiles: SearchFiles;
  trust: Trust;
  workspaces: Workspaces;
  changes(root: string, range: Range): Promise<Change[]>;
  patches(root: string, range: Range, paths?: readonly string[]): Promise<FilePatch[]>;
  streamPatch(root: string, range: Range, paths: readonly string[]): ReturnType<typeof streamPatch>;
  /** A commit of `base` with just these changes, kept under one of the session's refs. */
  saveChanges(owner: WorkspaceOwner, name: string, base: string, changes: readonly Change[]): Promise<string>;
  history: GitHistory;
  branches: Branches;
  memory: Memory;
  bootstrap: Bootstrap;
  streamObject(root: string, object: string): ReturnType<typeof streamPatch>;
  checkout: Checkout;
  bundles: Bundles;
  backUp(sources: BackupSources, file: string): Promise<BackupSummary>;
}

export function createProjects(deps: {
  folder: DataFolder;
  env: Environment;
  agentFiles: readonly string[];
}): Projects {
  const gitAt: GitAt = (cwd) => createGit(cwd, deps.env);
  const snapshots = createSnapshots(gitAt, deps.folder.scratch);
  const trust = createTrust(deps.folder.trust, deps.agentFiles);
  const workspaces = createWorkspaces(gitAt, snapshots, deps.folder.worktrees);
  return {
    resolve: (cwd) => resolveProject(gitAt, cwd),
    createScratch: (name, files) =>
      createScratchProject(gitAt, deps.folder.demos, name, (folder) => {
        for (const [path, content] of Object.entries(files)) writeFileSync(join(folder, path), content);
      }),
    history: createGitHistory(gitAt, snapshots, deps.folder.evals),
    searchFiles: createFileSearch(gitAt),
    trust,
    workspaces,
    changes: (root, range) => listChanges(gitAt(root), range),
    patches: (root, range, paths) => readPatches(gitAt(root), range, paths),
    streamPatch: (root, range, paths) => streamPatch(gitAt(root), range, paths),
    saveChanges: ({ id, project }, name, base, changes) =>
      snapshots.withIndex(project, async (git) =>
        saveToRef(git, sessionRef(id, name), await treeWith(git, base, changes), [base]),
      ),
    branches: createBranches(gitAt),
    memory: createMemory(deps.folder.memory),
    bootstrap: createBootstrap(deps.folder.initialized, trust),
    streamObject: (root, object) => gitAt(root).stream(["cat-file", "blob", object]),
    checkout: createCheckout(snapshots),
    bundles: createBundles(gitAt, deps.folder),
    backUp: (sources, file) => createBackup({ gitAt, workspaces }, sources, file),
  };
}

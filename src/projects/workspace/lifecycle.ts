import { existsSync } from "node:fs";
import type { Warning } from "../../contracts/warnings.ts";
import type { Workspace } from "../../contracts/workspace.ts";
import type { Message } from "../../core/messages/say.ts";
import { type Change, filesWithMarkers, listChanges, type Range } from "../git/diffs.ts";
import { withTrustedIndex } from "../git/index-entries.ts";
import { checkoutAt, findWorktreeGitDir } from "../git/layout.ts";
import { deleteSessionRefs, foldSessionRefs, lookUp, saveToRef, sessionRef } from "../git/refs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshot, Snapshots } from "../git/snapshots.ts";
import { newerBase } from "./base.ts";
import type { FileMerges, MergeRequest } from "./file-merges.ts";
import { refreshFilters } from "./filters.ts";
import { findLeftOut, saveBaseline } from "./left-out.ts";
import {
  copyGeneratedHooks,
  copyIncludedFiles,
  copyLocalInstructions,
  includedFiles,
  secretsInCheckout,
} from "./local-files.ts";
import { folderOf, hasFiles, revisionsOf, type WorkspaceOwner } from "./owner.ts";
import { createWorkspacePlanner, type WorkspacePlanner } from "./planning.ts";
import { createPortAllocator } from "./ports.ts";
import { finishSwap, rollBackSwap } from "./swap.ts";
import type { Trash } from "./trash.ts";
import { createWorktrees, requireSavable } from "./worktrees.ts";

export interface Checkpoint {
  commit: string;
  tree: string;
  /** Since the commit that it was compared with. */
  changes: Change[];
}

export interface Inspection {
  tree: string;
  /** What is in the worktree and not in the tree. */
  leftOut: Warning[];
  /** The files in which a merge has left its markers. */
  conflicts: string[];
}

export interface CreatedWorkspace {
  made: { branch: string; localFiles: string[]; port: number | null };
  /** The worktree now differs from the checkpoint that it was made from. */
  addedFiles: boolean;
  missingSubmodules: string[];
}

export interface SavedWorkspace {
  commit: string;
  /** The branch's last commit, or null when there was no branch. */
  tip: string | null;
}

/** Runs before a worktree is removed, whoever removes it. It never throws, and gives the words for a failure. */
export type TearDown = (owner: WorkspaceOwner) => Promise<Message | null>;

export interface Workspaces extends WorkspacePlanner {
  /** The untracked files of a checkout that its `.worktreeinclude` names. */
  includedFiles(root: string): Promise<string[]>;
  /** What its untracked `.env` files hold. */
  localSecrets(root: string): Promise<string[]>;
  freePort(): Promise<number>;
  exists(workspace: Workspace): boolean;
  /** Whether the repository still holds the session, which it does not once it is cloned again. */
  isKnown(owner: WorkspaceOwner): Promise<boolean>;
  /** Makes the worktree from the latest checkpoint, on a branch that starts at `tip` or else at the base. */
  create(owner: WorkspaceOwner, tip?: string | null): Promise<CreatedWorkspace>;
  /** The tree as it is on disk now, or as last saved when there is no worktree. */
  currentTree(owner: WorkspaceOwner): Promise<string>;
  inspect(owner: WorkspaceOwner): Promise<Inspection>;
  /** The newer commit of the base branch that the worktree now stands on. `ownCommit` is our latest commit. */
  newerBase(owner: WorkspaceOwner, ownCommit: string | null): Promise<string | undefined>;
  /** Saves the present content, or `tree`, under `name`, unless it equals `since`. */
  checkpoint(owner: WorkspaceOwner, name: string, since: string, tree?: string): Promise<Checkpoint>;
  /** Puts the files back as they were in a checkpoint. */
  rollBack(owner: WorkspaceOwner, commit: string): Promise<void>;
  /** Saves the content and the branch's commits under `name`, so that a removal can always be undone. */
  saveWhole(owner: WorkspaceOwner, name: string): Promise<SavedWorkspace>;
  /** Makes the change between two trees to the files. */
  replace(owner: WorkspaceOwner, range: Range): Promise<void>;
  /** Saves the commits that would be lost with the worktree, or with its branch too. Gives the branch's tip. */
  saveCommits(owner: WorkspaceOwner, options: { keepBranch: boolean }): Promise<string | null>;
  /** Removes a worktree that was saved. Safe to repeat; `since` is when the first attempt began. Gives how teardown failed. */
  remove(owner: WorkspaceOwner, options: { keepBranch: boolean; since: number }): Promise<Message | null>;
  /** Leaves the session one ref, which holds all that its refs did and these commits. */
  foldRefs(owner: WorkspaceOwner, commits: readonly string[]): Promise<void>;
  deleteRefs(owner: WorkspaceOwner, spared: string | null): Promise<void>;
  uncommittedFiles(root: string): Promise<string[]>;
  /** Whether a look at all of the checkout's files takes a while. */
  isLarge(root: string): boolean;
}

interface Tools {
  gitAt: GitAt;
  snapshots: Snapshots;
  merges: FileMerges;
  trash: Trash;
  tearDown: TearDown;
  worktreesFolder: string;
}

async function withSnapshot<T>(
  { gitAt, snapshots }: Tools,
  owner: WorkspaceOwner,
  work: (snapshot: Snapshot) => Promise<T>,
) {
  await refreshFilters(gitAt(owner.project), folderOf(owner));
  return snapshots.withSnapshot(folderOf(owner), owner.workspace.localFiles, work);
}

function currentTree(tools: Tools, owner: WorkspaceOwner): Promise<string> {
  if (hasFiles(owner.workspace)) return withSnapshot(tools, owner, async ({ tree }) => tree);
  return tools
    .gitAt(owner.project)
    .read(["log", "-1", "--no-show-signature", "--format=%T", revisionsOf(owner).checkpoint, "--"]);
}

async function inspect(tools: Tools, owner: WorkspaceOwner): Promise<Inspection> {
  const { kind, localFiles, hasMerged } = owner.workspace;
  const { base, start } = revisionsOf(owner);
  const git = tools.gitAt(owner.project);
  // Markers count only after a merge, since a file may also hold them on purpose.
  const conflictsIn = async (tree: string, isMerging: boolean): Promise<string[]> =>
    isMerging || hasMerged ? filesWithMarkers(git, { from: start, to: tree }) : [];
  if (kind === "in-place" || !hasFiles(owner.workspace)) {
    const tree = await currentTree(tools, owner);
    return { tree, leftOut: [], conflicts: await conflictsIn(tree, false) };
  }
  return withSnapshot(tools, owner, async (snapshot) => {
    const { tree, unusual } = snapshot;
    const isMerging = unusual.some(({ unmerged }) => unmerged);
    const leftOut = await findLeftOut({ git, folder: folderOf(owner), snapshot, base, localFiles });
    return { tree, leftOut, conflicts: await conflictsIn(tree, isMerging) };
  });
}

export function replaceFiles(merges: FileMerges, owner: WorkspaceOwner, request: MergeRequest): Promise<void> {
  return merges.merge(folderOf(owner), request, async ({ steps, write, staging }) => {
    if (steps.length === 0) return;
    await write().catch(async (error) => {
      await rollBackSwap(staging);
      throw error;
    });
    await finishSwap(staging);
  });
}

/** For a new worktree. It reads no other file, so that those which a set-up reads next stand out. */
async function restoreFiles({ merges, snapshots }: Tools, owner: WorkspaceOwner, range: Range): Promise<void> {
  const folder = folderOf(owner);
  await withTrustedIndex(folder, () => replaceFiles(merges, owner, { ...range, isFresh: true }));
  // A copy of the index from that time would go on trusting files that an edit may follow within the second.
  await snapshots.forget(folder);
}

async function saveWhole(tools: Tools, owner: WorkspaceOwner, name: string): Promise<SavedWorkspace> {
  const git = tools.gitAt(owner.project);
  const folder = folderOf(owner);
  const { base, checkpoint } = revisionsOf(owner);
  const ref = sessionRef(owner.id, name);
  const tip = (await lookUp(git, `refs/heads/${folder.branch}`)) || (owner.workspace.parkedTip ?? "");
  const parents = [tip, checkpoint, await lookUp(git, ref)];
  let tree = checkpoint;
  if (hasFiles(owner.workspace)) {
    await withSnapshot(tools, owner, async (snapshot) => {
      await requireSavable(git, folder, snapshot, base);
      parents.push(await lookUp(tools.snapshots.gitIn(folder), "HEAD"));
      tree = snapshot.tree;
    });
  }
  return { commit: await saveToRef(git, ref, tree, parents.filter(Boolean)), tip: tip || null };
}

const PUT_AWAY = "put-away";

async function saveCommits(tools: Tools, owner: WorkspaceOwner, keepBranch: boolean): Promise<string | null> {
  const git = tools.gitAt(owner.project);
  const folder = folderOf(owner);
  const { base, checkpoint } = revisionsOf(owner);
  const tip = (await lookUp(git, `refs/heads/${folder.branch}`)) || owner.workspace.parkedTip;
  let head = "";
  if (hasFiles(owner.workspace)) {
    await withSnapshot(tools, owner, (snapshot) => requireSavable(git, folder, snapshot, base));
    head = await lookUp(tools.snapshots.gitIn(folder), "HEAD");
  }
  const held = [base, keepBranch && tip];
  const loose = [tip, head].flatMap((commit) => (commit && !held.includes(commit) ? commit : []));
  if (loose.length > 0) {
    const ref = sessionRef(owner.id, PUT_AWAY);
    await saveToRef(git, ref, checkpoint, [...loose, checkpoint, await lookUp(git, ref)].filter(Boolean));
  }
  return tip === base ? null : tip;
}

export function createWorkspaces(tools: Tools): Workspaces {
  const { gitAt, snapshots } = tools;
  const worktrees = createWorktrees(gitAt, snapshots, tools.trash);
  const freePort = createPortAllocator();

  return {
    ...createWorkspacePlanner({ ...tools, currentTree: (owner) => currentTree(tools, owner) }),
    exists: hasFiles,
    currentTree: (owner) => currentTree(tools, owner),
    inspect: (owner) => inspect(tools, owner),
    saveWhole: (owner, name) => saveWhole(tools, owner, name),
    rollBack: async (owner, to) => replaceFiles(tools.merges, owner, { from: await currentTree(tools, owner), to }),
    replace: (owner, range) => replaceFiles(tools.merges, owner, range),
    saveCommits: (owner, { keepBranch }) => saveCommits(tools, owner, keepBranch),
    foldRefs(owner, commits) {
      const { checkpoint, ...earlier } = revisionsOf(owner);
      const into = { name: PUT_AWAY, tree: checkpoint, commits: [checkpoint, ...Object.values(earlier), ...commits] };
      return foldSessionRefs(gitAt(owner.project), owner.id, into);
    },
    deleteRefs: ({ id, project }, spared) => deleteSessionRefs(gitAt(project), id, spared),
    uncommittedFiles: (root) => snapshots.uncommittedFiles(checkoutAt(root)),
    isLarge: (root) => snapshots.isLarge(checkoutAt(root)),
    async isKnown(owner) {
      const found = await lookUp(gitAt(owner.project), `${revisionsOf(owner).checkpoint}^{commit}`).catch(() => "");
      const isRegistered = (): boolean => findWorktreeGitDir(folderOf(owner)) !== undefined;
      return Boolean(found) && (owner.workspace.kind === "in-place" || !hasFiles(owner.workspace) || isRegistered());
    },
    async newerBase(owner, ownCommit) {
      if (owner.workspace.kind === "in-place" || !hasFiles(owner.workspace)) return undefined;
      return newerBase(gitAt(owner.project), snapshots.gitIn(folderOf(owner)), owner, ownCommit);
    },
    async checkpoint(owner, name, since, given) {
      const git = gitAt(owner.project);
      const tree = given ?? (await currentTree(tools, owner));
      const changes = await listChanges(git, { from: since, to: tree });
      const commit = changes.length > 0 ? await saveToRef(git, sessionRef(owner.id, name), tree, [since]) : since;
      return { changes, commit, tree };
    },
    freePort,
    localSecrets: (root) => secretsInCheckout(gitAt(root), root),
    includedFiles: (root) => includedFiles(gitAt(root), root),
    async create(owner, start) {
      const { project, workspace } = owner;
      const { base, checkpoint } = revisionsOf(owner);
      const git = gitAt(project);
      // What is there is a spare that no longer fits.
      if (existsSync(workspace.path)) await tools.tearDown(owner);
      const from = start ?? workspace.parkedTip ?? base;
      const { branch, tip, missingSubmodules } = await worktrees.create(folderOf(owner), from);
      if (checkpoint !== tip) await restoreFiles(tools, owner, { from: tip, to: checkpoint });
      const included = await copyIncludedFiles(git, project, workspace.path);
      const hooks = await copyGeneratedHooks(git, project, workspace.path);
      const instructions = await copyLocalInstructions(git, project, workspace.path);
      const localFiles = [...included, ...hooks];
      saveBaseline(folderOf(owner), [...localFiles, ...instructions]);
      const port = workspace.port ?? (await freePort());
      return { made: { branch, localFiles, port }, addedFiles: instructions.length > 0, missingSubmodules };
    },
    async remove(owner, { keepBranch, since }) {
      const failure = await tools.tearDown(owner);
      await worktrees.remove(folderOf(owner));
      if (!keepBranch) await worktrees.removeBranch(folderOf(owner), since);
      return failure;
    },
  };
}

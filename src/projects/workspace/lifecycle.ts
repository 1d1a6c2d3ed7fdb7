import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Revisions, Workspace } from "../../contracts/workspace.ts";
import { GigaError } from "../../core/errors.ts";
import { type Change, listChanges } from "../git/diffs.ts";
import { type Git, type GitAt, nulFields } from "../git/runner.ts";
import { type Snapshots, saveToRef, sessionRef } from "../git/snapshots.ts";
import { branchNameFor } from "./branch-names.ts";
import { copyIncludedFiles, copyLocalInstructions } from "./local-files.ts";
import { createPortAllocator } from "./ports.ts";
import { type Project, resolveCommit } from "./resolver.ts";
import { createWorktrees, type Removal, type Worktree } from "./worktrees.ts";

/** As much of a session as git work needs. */
export interface WorkspaceOwner {
  id: string;
  project: string;
  workspace: Workspace;
}

export interface WorkspaceRequest {
  sessionId: string;
  title: string;
  base?: string | undefined;
  includeUncommitted?: boolean | undefined;
  inPlace?: boolean | undefined;
}

export interface Checkpoint {
  commit: string;
  /** Since the commit that it was compared with. */
  changes: Change[];
}

export interface Workspaces {
  /** Decides where a new session works and from which content. It creates no folder and no branch. */
  plan(project: Project, request: WorkspaceRequest): Promise<Workspace>;
  /** From `content`, or else from the source's files as they are now. */
  planFork(
    source: WorkspaceOwner,
    request: Pick<WorkspaceRequest, "sessionId" | "title">,
    content?: string,
  ): Promise<Workspace>;
  exists(workspace: Workspace): boolean;
  /** Makes the worktree from the latest checkpoint. `addedFiles` says that it now differs from that. */
  create(owner: WorkspaceOwner): Promise<{ created: Partial<Workspace>; addedFiles: boolean }>;
  /** The tree as it is on disk now, or as last saved when there is no worktree. */
  currentTree(owner: WorkspaceOwner): Promise<string>;
  /** Saves the present content under `name`, unless it equals `since`. */
  checkpoint(owner: WorkspaceOwner, name: string, since: string): Promise<Checkpoint>;
  /** Puts the files back as they were in a checkpoint. */
  rollBack(owner: WorkspaceOwner, commit: string): Promise<void>;
  /** Removes the worktree and its branch, and returns the ref that holds what they had. */
  remove(owner: WorkspaceOwner, removal: Removal): Promise<string>;
  uncommittedFiles(root: string): Promise<string[]>;
}

export function revisionsOf({ workspace }: WorkspaceOwner): Revisions {
  if (workspace.revisions) return workspace.revisions;
  throw new GigaError("not_a_repository", {
    message: `${workspace.path} had no git history when this session began, so its changes are not tracked.`,
    remedy: "Run `git init`, make a first commit, and start a new session.",
  });
}

function worktreeOf({ project, workspace }: WorkspaceOwner): Worktree {
  return { root: project, path: workspace.path, branch: workspace.branch ?? "" };
}

function cannotBranch({ root, isRepository }: Project): GigaError {
  return isRepository
    ? new GigaError("repository_has_no_commits", {
        message: `${root} has no commits, so there is nothing to branch from.`,
        remedy: "Make a first commit, or pass --in-place.",
      })
    : new GigaError("not_a_repository", {
        message: `${root} is not a git repository, so the agent cannot get a worktree of its own.`,
        remedy: "Run `git init` and make a first commit, or pass --in-place.",
      });
}

const UNUSED = { localFiles: [], port: null, reviewedDigest: null, lastApply: null, discarded: null };

const exists: Workspaces["exists"] = ({ state, path }) =>
  (state === "created" || state === "ready") && existsSync(path);

async function uncommittedFiles(git: Git): Promise<string[]> {
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=normal",
    "--ignore-submodules=dirty",
  ];
  return nulFields((await git.run(status)).stdout).map((entry) => entry.slice(3));
}

export function createWorkspaces(gitAt: GitAt, snapshots: Snapshots, worktreesFolder: string): Workspaces {
  const worktrees = createWorktrees(gitAt, snapshots);
  const freePort = createPortAllocator();

  function planned(
    root: string,
    { sessionId, title }: WorkspaceRequest,
    revisions: Revisions,
    baseBranch: string | null,
  ): Workspace {
    const path = join(worktreesFolder, basename(root), sessionId);
    return {
      kind: "worktree",
      state: "planned",
      path,
      branch: branchNameFor(title, sessionId),
      baseBranch,
      revisions,
      ...UNUSED,
    };
  }

  async function startingAt(root: string, base: string, request: WorkspaceRequest): Promise<Revisions> {
    const ref = sessionRef(request.sessionId, "start");
    const asItIs = request.inPlace || request.includeUncommitted;
    const start = asItIs ? await saveToRef(gitAt(root), ref, await snapshots.tree(root, []), [base]) : base;
    return { base, start, mergeBase: start, checkpoint: start };
  }

  const currentTree: Workspaces["currentTree"] = (owner) =>
    exists(owner.workspace)
      ? snapshots.tree(owner.workspace.path, owner.workspace.localFiles)
      : gitAt(owner.project).read(["rev-parse", `${revisionsOf(owner).checkpoint}^{tree}`]);

  async function checkpoint(owner: WorkspaceOwner, name: string, since: string): Promise<Checkpoint> {
    const git = gitAt(owner.project);
    const tree = await currentTree(owner);
    const changes = await listChanges(git, { from: since, to: tree });
    return {
      changes,
      commit: changes.length > 0 ? await saveToRef(git, sessionRef(owner.id, name), tree, [since]) : since,
    };
  }

  return {
    exists,
    currentTree,
    checkpoint,
    async plan(project, request) {
      const { root, head, branch } = project;
      if (request.inPlace) {
        const revisions = head ? await startingAt(root, head, request) : null;
        return { kind: "in-place", state: "ready", path: root, branch, baseBranch: branch, revisions, ...UNUSED };
      }
      const base = request.base && project.isRepository ? await resolveCommit(gitAt, project, request.base) : head;
      if (!base) throw cannotBranch(project);
      return planned(root, request, await startingAt(root, base, request), request.base ?? branch);
    },
    async planFork(source, request, content) {
      const revisions = revisionsOf(source);
      const { checkpoint: latest, mergeBase, start } = revisions;
      const ref = sessionRef(request.sessionId, "fork");
      const saved = await saveToRef(gitAt(source.project), ref, content ?? (await currentTree(source)), [
        latest,
        mergeBase,
        start,
      ]);
      return planned(
        source.project,
        request,
        { ...revisions, mergeBase: content ? start : mergeBase, checkpoint: saved },
        source.workspace.baseBranch,
      );
    },
    async create(owner) {
      const { project, workspace } = owner;
      const { base, checkpoint: content } = revisionsOf(owner);
      const branch = await worktrees.create(worktreeOf(owner), { base, content });
      const localFiles = await copyIncludedFiles(gitAt(project), project, workspace.path);
      const instructions = await copyLocalInstructions(gitAt(project), project, workspace.path);
      const port = workspace.port ?? (await freePort());
      return { created: { state: "created", branch, localFiles, port }, addedFiles: instructions.length > 0 };
    },
    rollBack: ({ workspace }, commit) =>
      snapshots.withSnapshot(workspace.path, workspace.localFiles, async (tree, git) => {
        await git.run(["read-tree", "-m", "-u", tree, commit]);
      }),
    async remove(owner, removal) {
      const ref = sessionRef(owner.id, removal.keepBranch ? "cleaned" : "discarded");
      await worktrees.remove(worktreeOf(owner), {
        ...removal,
        ref,
        fallback: revisionsOf(owner).checkpoint,
        exclude: owner.workspace.localFiles,
      });
      return ref;
    },
    uncommittedFiles: (root) => uncommittedFiles(gitAt(root)),
  };
}

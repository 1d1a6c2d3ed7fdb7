import { realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { type Revisions, Workspace } from "../../contracts/workspace.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { isInside } from "../../core/paths.ts";
import { checkoutAt } from "../git/layout.ts";
import { saveToRef, sessionRef } from "../git/refs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { branchNamedBy } from "./base.ts";
import { branchNameFor } from "./branch-names.ts";
import { revisionsOf, type WorkspaceOwner } from "./owner.ts";
import { type Project, resolveCommit } from "./resolver.ts";

export interface WorkspaceRequest {
  sessionId: string;
  title: string;
  /** Where the user was. */
  cwd?: string | undefined;
  base?: string | undefined;
  includeUncommitted?: boolean | undefined;
  inPlace?: boolean | undefined;
}

export interface WorkspacePlanner {
  /** Decides where a new session works and from which content. It creates no folder and no branch. */
  plan(project: Project, request: WorkspaceRequest): Promise<Workspace>;
  /** From `content`, or else from the source's files as they are now. */
  planFork(
    source: WorkspaceOwner,
    request: Pick<WorkspaceRequest, "sessionId" | "title">,
    content?: string,
  ): Promise<Workspace>;
}

interface Tools {
  gitAt: GitAt;
  snapshots: Snapshots;
  worktreesFolder: string;
  currentTree(owner: WorkspaceOwner): Promise<string>;
}

const UNUSED = { localFiles: [], port: null, reviewedDigest: null, lastApply: null, discarded: null };

function cannotBranch({ root, isRepository }: Project): GigaError {
  return isRepository
    ? new GigaError("repository_has_no_commits", say("git.noCommits", { root }))
    : new GigaError("not_a_repository", say("git.notRepository", { root }));
}

function subfolderOf(root: string, cwd: string | undefined): string | null {
  const folder = cwd && realpathSync(cwd);
  return folder && folder !== root && isInside(root, folder) ? relative(root, folder) : null;
}

export function createWorkspacePlanner({ gitAt, snapshots, worktreesFolder, currentTree }: Tools): WorkspacePlanner {
  function worktreeFor(root: string, { sessionId, title }: WorkspaceRequest, details: Partial<Workspace>): Workspace {
    const path = join(worktreesFolder, basename(root), sessionId);
    const branch = branchNameFor(title, sessionId);
    return Workspace.parse({ ...UNUSED, kind: "worktree", state: "planned", path, branch, ...details });
  }

  async function startingAt(root: string, base: string, request: WorkspaceRequest): Promise<Revisions> {
    let start = base;
    if (request.inPlace || request.includeUncommitted) {
      const tree = await snapshots.tree(checkoutAt(root), []);
      start = await saveToRef(gitAt(root), sessionRef(request.sessionId, "start"), tree, [base]);
    }
    return { base, start, mergeBase: start, checkpoint: start };
  }

  return {
    async plan(project, request) {
      const { root, head, branch } = project;
      const startedIn = subfolderOf(root, request.cwd);
      if (request.inPlace) {
        const revisions = head ? await startingAt(root, head, request) : null;
        const place = { kind: "in-place", state: "ready", path: root, branch, baseBranch: branch };
        return Workspace.parse({ ...UNUSED, ...place, revisions, startedIn });
      }
      const named = project.isRepository ? request.base : undefined;
      const base = named ? await resolveCommit(gitAt, project, named) : head;
      if (!base) throw cannotBranch(project);
      const baseBranch = named ? await branchNamedBy(gitAt(root), named) : branch;
      return worktreeFor(root, request, { revisions: await startingAt(root, base, request), baseBranch, startedIn });
    },
    async planFork(source, request, content) {
      const revisions = revisionsOf(source);
      const { checkpoint, mergeBase, start } = revisions;
      const ref = sessionRef(request.sessionId, "fork");
      const tree = content ?? (await currentTree(source));
      const saved = await saveToRef(gitAt(source.project), ref, tree, [checkpoint, mergeBase, start]);
      const { baseBranch, startedIn, hasMerged } = source.workspace;
      return worktreeFor(source.project, request, {
        revisions: { ...revisions, mergeBase: content ? start : mergeBase, checkpoint: saved },
        baseBranch,
        startedIn,
        hasMerged,
      });
    },
  };
}

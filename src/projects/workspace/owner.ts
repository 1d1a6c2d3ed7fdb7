import { existsSync } from "node:fs";
import type { Revisions, Workspace } from "../../contracts/workspace.ts";
import { GigaError } from "../../core/errors.ts";
import type { Worktree } from "./worktrees.ts";

/** As much of a session as git work needs. */
export interface WorkspaceOwner {
  id: string;
  project: string;
  workspace: Workspace;
}

export function revisionsOf({ workspace }: WorkspaceOwner): Revisions {
  if (workspace.revisions) return workspace.revisions;
  throw new GigaError("not_a_repository", {
    message: `${workspace.path} had no git history when this session began, so its changes are not tracked.`,
    remedy: "Run `git init`, make a first commit, and start a new session.",
  });
}

/** Where the session's files are, or would be. For a session in place, that is the checkout. */
export function folderOf({ project, workspace }: WorkspaceOwner): Worktree {
  return { root: project, path: workspace.path, branch: workspace.branch ?? "" };
}

export function hasFiles({ state, path }: Workspace): boolean {
  return (state === "created" || state === "ready") && existsSync(path);
}

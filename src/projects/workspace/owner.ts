import { existsSync } from "node:fs";
import type { Revisions, Workspace } from "../../contracts/workspace.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Worktree } from "./worktrees.ts";

/** As much of a session as git work needs. */
export interface WorkspaceOwner {
  id: string;
  project: string;
  workspace: Workspace;
}

export function revisionsOf({ workspace }: WorkspaceOwner): Revisions {
  if (workspace.revisions) return workspace.revisions;
  throw new GigaError("not_a_repository", say("git.changesNotTracked", { path: workspace.path }));
}

/** Where the session's files are, or would be. For a session in place, that is the checkout. */
export function folderOf({ project, workspace }: WorkspaceOwner): Worktree {
  return { root: project, path: workspace.path, branch: workspace.branch ?? "" };
}

export function hasFiles({ state, path }: Workspace): boolean {
  return (state === "created" || state === "ready") && existsSync(path);
}

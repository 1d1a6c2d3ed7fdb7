import { isAbsolute, join, normalize, relative } from "node:path";
import type { Readable } from "node:stream";
import { GigaError } from "../core/errors.ts";
import { isInside } from "../core/paths.ts";
import { sha256 } from "../core/security.ts";
import { totalsOf } from "../execution/api.ts";
import { outputOf, pathsOf, type Range, revisionsOf, selectChanges } from "../projects/api.ts";
import type { Session, Target } from "../sessions/api.ts";
import type { Diff, DiffScope, ReviewDeps } from "./models.ts";

export interface DiffOptions {
  scope: DiffScope;
  paths: readonly string[];
  /** Whether a person sees the result. An agent's own look is not a review. */
  shownToUser: boolean;
}

export function digestOf(session: Session, tree: string): string {
  return sha256(`${revisionsOf(session).base}\n${tree}`);
}

/** Paths as git names them. One may be absolute, in the checkout or the worktree, or relative to the project. */
export function projectPaths({ project, workspace }: Session, paths: readonly string[]): string[] {
  return paths.map((path) => {
    const absolute = isAbsolute(path) ? normalize(path) : join(project, path);
    const root = [workspace.path, project].find((folder) => isInside(folder, absolute));
    if (root) return relative(root, absolute);
    throw new GigaError("invalid_input", {
      message: `${path} is outside the project.`,
      remedy: `Name a path in ${project}.`,
    });
  });
}

async function rangeOf(
  { projects }: ReviewDeps,
  { session, run }: Target,
  scope: DiffScope,
): Promise<Range & { isCurrent: boolean }> {
  const { start, mergeBase, checkpoint } = revisionsOf(session);
  const tree = await projects.workspaces.currentTree(session);
  if (scope !== "turn") return { from: scope === "session" ? start : mergeBase, to: tree, isCurrent: true };
  if (!run?.checkpoint) return { from: checkpoint, to: tree, isCurrent: true };
  const { before, after } = run.checkpoint;
  const isCurrent = (await projects.changes(session.project, { from: after, to: tree })).length === 0;
  return { from: before, to: isCurrent ? tree : after, isCurrent };
}

async function listDiff(deps: ReviewDeps, target: Target, { scope, paths, shownToUser }: DiffOptions) {
  const { session } = target;
  const { isCurrent, ...range } = await rangeOf(deps, target, scope);
  const all = await deps.projects.changes(session.project, range);
  const files = (paths.length > 0 ? selectChanges(all, projectPaths(session, paths)) : all).map(({ file, object }) => ({
    ...file,
    object,
  }));
  const digest = digestOf(session, range.to);
  if (shownToUser && isCurrent) {
    const totals = scope === "pending" ? { changes: totalsOf(all.map(({ file }) => file)) } : undefined;
    deps.sessions.update(session.id, { ...totals, workspace: { reviewedDigest: digest } });
  }
  // Both names of a renamed file go to git, or it would show as deleted or added.
  return { range, digest, files, pathspec: paths.length > 0 ? files.flatMap(pathsOf) : [] };
}

/** Showing the present content records its digest, which apply then holds the content to. */
export async function showDiff(
  deps: ReviewDeps,
  target: Target,
  options: DiffOptions & { patches: boolean },
): Promise<Diff> {
  const { range, digest, files, pathspec } = await listDiff(deps, target, options);
  const patches =
    options.patches && files.length > 0 ? await deps.projects.patches(target.session.project, range, pathspec) : [];
  const withPatches = files.map((file, index) => ({ ...file, ...patches[index] }));
  return { sessionId: target.session.id, scope: options.scope, digest, ...range, files: withPatches };
}

/** The same change, whole and uncapped, as `git apply` takes it. Gives nothing when there is no change. */
export async function streamDiff(
  deps: ReviewDeps,
  target: Target,
  options: DiffOptions,
): Promise<Readable | undefined> {
  const { range, files, pathspec } = await listDiff(deps, target, options);
  if (files.length === 0) return undefined;
  return outputOf(deps.projects.streamPatch(target.session.project, range, pathspec));
}

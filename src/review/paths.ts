import { isAbsolute, join, normalize, relative } from "node:path";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { isInside } from "../core/paths.ts";
import { type Change, selectChanges } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";

/** Paths as git names them. One may be absolute, in the checkout or the worktree, or relative to the project. */
export function projectPaths({ project, workspace }: Session, paths: readonly string[]): string[] {
  return paths.map((path) => {
    const absolute = isAbsolute(path) ? normalize(path) : join(project, path);
    const root = [workspace.path, project].find((folder) => isInside(folder, absolute));
    if (root) return relative(root, absolute);
    throw new GigaError("invalid_input", say("review.outsideProject", { path, project }));
  });
}

/** With no paths, all of them. */
export function changesAt(changes: readonly Change[], paths: readonly string[]): Change[] {
  return paths.length > 0 ? selectChanges(changes, paths) : [...changes];
}

/** Refuses a path that names none of the changes, since a typing mistake must not pass for success. */
export function requireChanged(session: Session, changes: readonly Change[], paths: readonly string[]): void {
  const unknown = paths.find((path) => selectChanges(changes, [path]).length === 0);
  if (unknown === undefined) return;
  throw new GigaError(
    "not_found",
    say("review.noChangeTo", { isNamed: Boolean(unknown), paths: unknown, sessionId: session.id }),
  );
}

import { basename, dirname } from "node:path";
import { timestamp } from "../../core/clock.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Project } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ExecutionDeps } from "../context.ts";

export type TargetDeps = Pick<ExecutionDeps, "projects" | "sessions" | "runtime" | "folder" | "clock">;

const MAX_CANDIDATES = 200;

/** What a command that was given no id is looking for. */
export type Purpose = "latest" | "active" | "changed";

export interface Place {
  project: Project;
  /** Set when the folder is a session's own worktree. */
  session?: Session;
}

export async function locate({ projects, sessions, folder }: TargetDeps, cwd: string): Promise<Place> {
  const project = await projects.resolve(cwd);
  const session =
    dirname(dirname(project.root)) === folder.worktrees ? sessions.session(basename(project.root)) : undefined;
  return session ? { project: await projects.resolve(session.project), session } : { project };
}

export function latestSession({ sessions, clock }: TargetDeps, { project, session }: Place): Session {
  const newest = (until?: string) =>
    sessions.listRuns({ project: project.root, until, withoutUpkeep: true, limit: 1 }).items[0];
  // A run dated in the future was made before the clock was set back, so it is not the latest.
  const run = newest(timestamp(clock)) ?? newest();
  const latest = session ?? (run && sessions.session(run.sessionId));
  if (latest) return latest;
  throw new GigaError("not_found", say("runs.noSessions", { project: project.root }));
}

function waitsToLand({ changes, workspace, changeState }: Session): boolean {
  return changes.files > 0 && workspace.kind === "worktree" && changeState !== "landed";
}

/** The project's sessions that fit the purpose, newest first; its latest when none does. */
export function candidatesFor(deps: TargetDeps, place: Place, purpose: Purpose): Session[] {
  const { sessions } = deps;
  const project = place.project.root;
  const fitting = (): Session[] => {
    if (purpose === "changed") {
      const { items } = sessions.listSessions({ project, limit: MAX_CANDIDATES });
      return items.filter(waitsToLand);
    }
    const { items } = sessions.listRuns({ project, active: true, withoutUpkeep: true, limit: MAX_CANDIDATES });
    return [...new Set(items.map((run) => run.sessionId))].map(sessions.get);
  };
  const found = place.session || purpose === "latest" ? [] : fitting();
  return found.length > 0 ? found : [latestSession(deps, place)];
}

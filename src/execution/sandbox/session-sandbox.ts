import { noticeOf } from "../../contracts/events.ts";
import { timestamp } from "../../core/clock.ts";
import { type Environment, minimalEnvironment } from "../../core/environment.ts";
import type { Said } from "../../core/messages/say.ts";
import { folderOf, gitDirOf, runFiltersInCheckout } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ProcessDeps, Work } from "../context.ts";
import { confineWithBubblewrap } from "./bubblewrap.ts";
import { type FilePlan, planFiles, type SandboxSettings } from "./files/plan.ts";
import { bringInRefs, digestOf, type Exchange, remember, setAsideNewFiles, takeInCommits } from "./git/exchange.ts";
import { type PrivateGit, readRealRefs, seed } from "./git/private.ts";
import { readRealGit } from "./git/real.ts";
import type { Confinement, ConfinementRequest } from "./models.ts";
import type { Visit } from "./network.ts";
import { makeScratch, removeScratch } from "./scratch.ts";
import { confineWithSeatbelt } from "./seatbelt.ts";
import { incarnationOf, readRecord, type SessionFolder, sessionFolderOf } from "./session-state.ts";
import { passedVariables } from "./tools/variables.ts";
import { gitOutside } from "./worktree-guards.ts";

const GIT_TIMEOUT_MS = 60_000;
const isLinux = process.platform === "linux";

/**
 * What all of a session's confined processes share. Its grants are worked out only while none of them runs,
 * since a running one could swap a file for a link between our look at it and its mount.
 */
export interface SessionSandbox extends Omit<FilePlan, "obeyed" | "hooks"> {
  folder: SessionFolder;
  confine(request: Pick<ConfinementRequest, "layout" | "network" | "scratch" | "serves">): Promise<Confinement>;
  /** Readies it for another run. False means that it no longer fits the worktree and must be opened anew. */
  refresh(visit: Visit): Promise<boolean>;
  settle(visit: Visit): Promise<void>;
  close(): Promise<void>;
}

/** Starts the sandbox for our own git commands only when one is needed, which in most runs it is not. */
function privateGitOf(
  deps: ProcessDeps,
  work: Work,
  session: Session,
  sandbox: Pick<SessionSandbox, "layout" | "confine" | "variables"> & Pick<PrivateGit, "common">,
): PrivateGit {
  const { path: cwd, branch } = session.workspace;
  const env = minimalEnvironment(work.env);
  return {
    folder: sessionFolderOf(deps.folder, session.id).git,
    common: sandbox.common,
    branch: `refs/heads/${branch}`,
    outside: gitOutside(deps.projects, cwd, env),
    async resetIndex() {
      const git = deps.projects.git(cwd, { ...env, GIT_DIR: gitDirOf(folderOf(session)), GIT_WORK_TREE: cwd });
      await git.run(["reset", "--quiet"]);
    },
    startOutside: (args) => deps.spawn(["git", ...args], { cwd: session.project, env }),
    async startInside(script, ...args) {
      const scratch = await makeScratch(deps.folder);
      const confinement = await sandbox.confine({ layout: sandbox.layout, network: undefined, scratch });
      const child = confinement.spawn(["/bin/sh", "-c", script, "git", ...args], {
        cwd,
        env: { ...passedVariables(env, { named: [] }), ...sandbox.variables },
      });
      // The agent's settings can make git hang.
      const timer = setTimeout(child.stop, GIT_TIMEOUT_MS);
      void child.exited.then(async () => {
        clearTimeout(timer);
        await child.stop();
        confinement.close();
        await removeScratch(scratch, deps.logger);
      });
      return child;
    },
  };
}

export async function openSessionSandbox(
  deps: ProcessDeps,
  visit: Visit,
  session: Session,
  settings: SandboxSettings,
): Promise<SessionSandbox> {
  const worktree = session.workspace.path;
  const folder = sessionFolderOf(deps.folder, session.id);
  const outside = gitOutside(deps.projects, worktree, visit.work.env);
  const real = await readRealGit(outside);
  // The user may have added a filter since the worktree was made.
  runFiltersInCheckout(folderOf(session), real.settings);
  const { obeyed, hooks, ...files } = await planFiles(deps, visit, session, settings, real);
  const confineHere = isLinux ? confineWithBubblewrap : confineWithSeatbelt;
  const confine: SessionSandbox["confine"] = (request) =>
    confineHere({ ...request, program: settings.program, spawn: deps.spawn });
  // Seatbelt cannot show the private repository in the place of the real one.
  const gitVariables: Environment = isLinux ? {} : { GIT_DIR: folder.git, GIT_WORK_TREE: worktree };
  const variables = { ...files.variables, ...gitVariables, GIGALOOM_SANDBOX: "1" };
  const git = privateGitOf(deps, visit.work, session, {
    layout: files.layout,
    confine,
    variables,
    common: real.common,
  });

  const record = readRecord(folder) ?? {
    worktree,
    incarnation: incarnationOf(worktree),
    tip: null,
    refs: "",
    obeyed: null,
    hooks,
  };
  const exchange: Exchange = { folder, git, record };
  const refs = await readRealRefs(git);
  if (record.tip === null) {
    await seed(git, real, refs);
    remember(exchange, { tip: refs.tip, refs: digestOf(refs), obeyed, hooks });
  } else {
    remember(exchange, { obeyed, hooks });
    await bringInRefs(exchange, refs, visit);
  }

  return {
    ...files,
    folder,
    variables,
    confine,
    async refresh(next) {
      const [found, latest] = await Promise.all([
        setAsideNewFiles(folder, record, outside, "between-runs"),
        readRealRefs(git),
      ]);
      if (found.message) next.tell("sandbox_set_aside", found.message);
      await bringInRefs(exchange, latest, next);
      return found.unguarded.length === 0 && record.tip !== null;
    },
    async settle(current) {
      const { message } = await setAsideNewFiles(folder, record, outside, "in-run");
      if (message) current.tell("sandbox_set_aside", message);
      await takeInCommits(exchange, session, current);
    },
    async close() {
      if (!readRecord(folder)) return;
      // A process that the agent left running could write until now.
      const { message } = await setAsideNewFiles(folder, record, outside, "between-runs");
      if (message) noteSetAside(deps, session.id, message);
      remember(exchange, { obeyed: null });
    },
  };
}

/** For when no run is there to say it. */
export function noteSetAside({ sessions, clock }: ProcessDeps, sessionId: string, message: Said): void {
  if (sessions.session(sessionId)) {
    sessions.append({ sessionId, runId: null, time: timestamp(clock), ...noticeOf("sandbox_set_aside", message) });
  }
}

import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Rule } from "../../contracts/permissions.ts";
import { timestamp } from "../../core/clock.ts";
import { type Environment, minimalEnvironment } from "../../core/environment.ts";
import { resolveLinks } from "../../core/paths.ts";
import { sha256 } from "../../core/security.ts";
import { listOf } from "../../core/text.ts";
import { AGENT_PROJECT_FILES } from "../../harnesses/api.ts";
import { createGit } from "../../projects/api.ts";
import { matchesPath } from "../../runtime/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { RunDeps, Work } from "../context.ts";
import { confineWithBubblewrap } from "./bubblewrap.ts";
import { bringInRefs, digestOf, type Exchange, remember, setAsideNewFiles, takeInCommits } from "./exchange.ts";
import { grantsOf, programFolders, siteGrants } from "./layout.ts";
import type { Confinement, ConfinementRequest, Grant, Layout } from "./models.ts";
import type { Visit } from "./network.ts";
import { patternsOf } from "./path-rules.ts";
import { type PrivateGit, readRealRefs, seed } from "./private-git.ts";
import { confineWithSeatbelt } from "./seatbelt.ts";
import { incarnationOf, readRecord, type SessionFolder, sessionFolderOf } from "./session-state.ts";
import { registriesIn } from "./user-files.ts";
import { findObeyedFiles, guardGrants, type ReadGit } from "./worktree-guards.ts";

const GIT_TIMEOUT_MS = 60_000;
const isLinux = process.platform === "linux";

/**
 * What all of a session's confined processes share. Its grants are worked out only while none of them runs,
 * since a running one could swap a file for a link between our look at it and its mount.
 */
export interface SessionSandbox {
  folder: SessionFolder;
  layout: Layout;
  /** The project's package cache. */
  cache: string;
  neverWritten: string[];
  /** What git inside needs in order to find the private repository. */
  gitVariables: Environment;
  confine(request: Pick<ConfinementRequest, "layout" | "network" | "scratch">): Promise<Confinement>;
  /** Readies it for another run. False means that it no longer fits the worktree and must be opened anew. */
  refresh(visit: Visit): Promise<boolean>;
  settle(visit: Visit): Promise<void>;
  close(): Promise<void>;
}

export interface SandboxSettings {
  /** `bwrap` or `sandbox-exec`. */
  program: string;
  rules: Rule[];
  /** Attachments and skills. */
  readable: string[];
}

export function gitOutside(worktree: string, env: NodeJS.ProcessEnv): ReadGit {
  const git = createGit(worktree, minimalEnvironment(env));
  return (args) => git.read(args);
}

function homeOf({ HOME }: Environment): string | undefined {
  const home = HOME && resolveLinks(HOME);
  return home === "/" || home === "/tmp" ? undefined : home || undefined;
}

/** Linux shows these in the place of the real files: the way to the private repository, and settings without tokens. */
async function standIns(folder: SessionFolder, worktree: string, common: string, env: Environment): Promise<Grant[]> {
  const npmrc = resolveLinks(join(env.HOME ?? "/", ".npmrc"));
  await writeFile(folder.gitPointer, `gitdir: ${folder.git}\n`);
  await writeFile(folder.npmrc, registriesIn(npmrc));
  return [
    { path: join(worktree, ".git"), access: "read", standIn: folder.gitPointer },
    { path: join(common, "config"), access: "hidden" },
    { path: npmrc, access: "hidden", standIn: folder.npmrc },
  ];
}

/** Agents' settings that the user lets this project's agents write, with a rule such as `allow edit .claude/`. */
function releasedFiles(rules: readonly Rule[], worktree: string): string[] {
  const patterns = patternsOf(rules, "allow", "edit").filter((pattern) => !/^[*/]+$/.test(pattern));
  return AGENT_PROJECT_FILES.filter((file) =>
    patterns.some((pattern) => matchesPath(pattern, join(worktree, file), worktree)),
  );
}

async function planFiles(deps: RunDeps, visit: Visit, session: Session, settings: SandboxSettings, common: string) {
  const { env } = visit.work;
  const data = deps.folder;
  const worktree = session.workspace.path;
  const folder = sessionFolderOf(data, session.id);
  const cache = join(data.cache, "packages", sha256(session.project).slice(0, 16));
  const released = releasedFiles(settings.rules, worktree);
  const { files, submodules } = await findObeyedFiles(worktree, gitOutside(worktree, env));
  const guarded = files.filter((file) => !released.includes(file));
  const { grants, refused, neverWritten } = await siteGrants({
    worktree,
    checkout: session.project,
    gitFolder: common,
    data,
    env,
    rules: settings.rules,
    logins: deps.harnesses.list().flatMap((harness) => harness.sandbox?.logins(env) ?? []),
    guards: guardGrants(worktree, guarded, submodules),
  });
  if (refused.length > 0) {
    const reason = "it holds the project, a login or a start-up file";
    visit.tell(
      "sandbox_rule_ignored",
      `The sandbox keeps ${listOf(refused, 5)} read-only in spite of an allow rule: ${reason}.`,
    );
  }
  await Promise.all([cache, folder.root].map((path) => mkdir(path, { recursive: true })));
  const substitutes = await standIns(folder, worktree, common, env);
  const isOpened = ({ path, standIn }: Grant): boolean =>
    standIn === folder.npmrc && !grants.some((grant) => grant.path === path);
  const layout: Layout = {
    home: homeOf(env),
    privateHome: undefined,
    agentHomes: [],
    agentState: [],
    grants: [
      ...grants,
      ...substitutes.filter((grant) => !isOpened(grant)),
      ...grantsOf([cache, folder.git], "write"),
      ...grantsOf([data.serviceAddress, data.format, ...settings.readable], "read"),
    ],
    needed: programFolders([], env, data),
  };
  return { layout, cache, neverWritten, obeyed: [...files, ...released] };
}

/** Starts the sandbox for our own git commands only when one is needed, which in most runs it is not. */
function privateGitOf(
  deps: RunDeps,
  work: Work,
  session: Session,
  sandbox: Pick<SessionSandbox, "layout" | "confine" | "gitVariables">,
): PrivateGit {
  const { path: cwd, branch } = session.workspace;
  const env = minimalEnvironment(work.env);
  return {
    folder: sessionFolderOf(deps.folder, session.id).git,
    branch: `refs/heads/${branch}`,
    outside: gitOutside(cwd, env),
    startOutside: (args) => deps.spawn(["git", ...args], { cwd: session.project, env }),
    async startInside(script, ...args) {
      const scratch = await mkdtemp(join(deps.folder.scratch, "sandbox-"));
      const confinement = await sandbox.confine({ layout: sandbox.layout, network: undefined, scratch });
      const child = confinement.spawn(["/bin/sh", "-c", script, "git", ...args], {
        cwd,
        env: { ...env, ...sandbox.gitVariables },
      });
      // The agent's settings can make git hang.
      const timer = setTimeout(child.stop, GIT_TIMEOUT_MS);
      void child.exited.then(async () => {
        clearTimeout(timer);
        await child.stop();
        confinement.close();
        await removeScratch(deps, scratch);
      });
      return child;
    },
  };
}

/** What is left behind, such as a folder that the agent made read-only, goes when the service next starts. */
export function removeScratch({ logger }: RunDeps, scratch: string): Promise<void> {
  return rm(scratch, { recursive: true, force: true }).catch((error) =>
    logger.error(`Could not remove ${scratch}`, error),
  );
}

export async function openSessionSandbox(
  deps: RunDeps,
  visit: Visit,
  session: Session,
  settings: SandboxSettings,
): Promise<SessionSandbox> {
  const worktree = session.workspace.path;
  const folder = sessionFolderOf(deps.folder, session.id);
  const outside = gitOutside(worktree, visit.work.env);
  const folders = await outside(["rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir"]);
  const [common = "", own = ""] = folders.split("\n").map((path) => resolveLinks(path));
  const { obeyed, ...files } = await planFiles(deps, visit, session, settings, common);
  const confineHere = isLinux ? confineWithBubblewrap : confineWithSeatbelt;
  const confine: SessionSandbox["confine"] = (request) =>
    confineHere({ ...request, program: settings.program, spawn: deps.spawn });
  const gitVariables: Environment = isLinux ? {} : { GIT_DIR: folder.git, GIT_WORK_TREE: worktree };
  const git = privateGitOf(deps, visit.work, session, { layout: files.layout, confine, gitVariables });

  const record = readRecord(folder) ?? {
    worktree,
    incarnation: incarnationOf(worktree),
    tip: null,
    refs: "",
    obeyed: null,
  };
  const exchange: Exchange = { folder, git, record };
  const refs = await readRealRefs(git);
  if (record.tip === null) {
    await seed(git, { common, own }, refs);
    remember(exchange, { tip: refs.tip, refs: digestOf(refs), obeyed });
  } else {
    remember(exchange, { obeyed });
    await bringInRefs(exchange, refs, visit);
  }

  return {
    ...files,
    folder,
    gitVariables,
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
export function noteSetAside({ sessions, clock }: RunDeps, sessionId: string, message: string): void {
  const data = { code: "sandbox_set_aside", message };
  if (sessions.session(sessionId))
    sessions.append({ sessionId, runId: null, time: timestamp(clock), type: "notice", data });
}

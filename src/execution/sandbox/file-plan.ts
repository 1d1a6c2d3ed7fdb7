import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Rule } from "../../contracts/permissions.ts";
import type { Environment } from "../../core/environment.ts";
import { resolveLinks } from "../../core/paths.ts";
import { sha256 } from "../../core/security.ts";
import { listOf } from "../../core/text.ts";
import { AGENT_PROJECT_FILES } from "../../harnesses/api.ts";
import { matchesPath } from "../../runtime/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { RunDeps } from "../context.ts";
import { generatedHooksStandIn, hookFolders } from "./hooks.ts";
import { grantsOf, programFolders, siteGrants } from "./layout.ts";
import type { Grant, Layout } from "./models.ts";
import type { Visit } from "./network.ts";
import { patternsOf } from "./path-rules.ts";
import type { RealGit } from "./private-git.ts";
import { type SessionFolder, sessionFolderOf } from "./session-state.ts";
import { registriesIn } from "./user-files.ts";
import { findObeyedFiles, gitOutside, guardGrants, type ReadGit } from "./worktree-guards.ts";

export interface SandboxSettings {
  /** `bwrap` or `sandbox-exec`. */
  program: string;
  rules: Rule[];
  /** The variables of `sandbox.env`. */
  passed: string[];
  /** Attachments and skills. */
  readable: string[];
}

export interface FilePlan {
  layout: Layout;
  /** The project's package cache. */
  cache: string;
  neverWritten: string[];
  /** The agent settings and nested repositories that may be in the worktree afterwards. */
  obeyed: string[];
  /** The worktree's folder of hooks, if git is set to use one. */
  hooks: string[];
}

function homeOf({ HOME }: Environment): string | undefined {
  const home = HOME && resolveLinks(HOME);
  return home === "/" || home === "/tmp" ? undefined : home || undefined;
}

/** Leads git inside to the private repository. */
async function gitStandIn(folder: SessionFolder, worktree: string): Promise<Grant> {
  await writeFile(folder.gitPointer, `gitdir: ${folder.git}\n`);
  return { path: join(worktree, ".git"), access: "read", standIn: folder.gitPointer };
}

/** The settings of the real repository and its submodules, whose remotes can hold a token. */
async function realGitSettings(git: ReadGit, common: string, submodules: readonly string[]): Promise<string[]> {
  const query = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
  const folders = await Promise.all(submodules.map((path) => git(["-C", path, ...query])));
  return [common, ...folders].map((folder) => join(folder, "config"));
}

/** Where the user's `.npmrc` is hidden, npm still has to know which registry it names. */
async function npmStandIn(folder: SessionFolder, grants: readonly Grant[], env: Environment): Promise<Grant[]> {
  const path = resolveLinks(join(env.HOME ?? "/", ".npmrc"));
  if (!grants.some((grant) => grant.path === path)) return [];
  await writeFile(folder.npmrc, registriesIn(path));
  return [{ path, access: "hidden", standIn: folder.npmrc }];
}

/** The settings and hooks that the user lets this project's agents write, with a rule such as `allow edit .claude/`. */
function releasedFiles(rules: readonly Rule[], worktree: string, hooks: readonly string[]): string[] {
  const patterns = patternsOf(rules, "allow", "edit").filter((pattern) => !/^[*/]+$/.test(pattern));
  return [...AGENT_PROJECT_FILES, ...hooks].filter((file) =>
    patterns.some((pattern) => matchesPath(pattern, join(worktree, file), worktree)),
  );
}

export async function planFiles(
  deps: RunDeps,
  visit: Visit,
  session: Session,
  settings: SandboxSettings,
  { common, hooksPath }: RealGit,
): Promise<FilePlan> {
  const { env } = visit.work;
  const data = deps.folder;
  const worktree = session.workspace.path;
  const folder = sessionFolderOf(data, session.id);
  const cache = join(data.cache, "packages", sha256(session.project).slice(0, 16));
  const git = gitOutside(worktree, env);
  const hooks = hookFolders(worktree, hooksPath);
  const released = releasedFiles(settings.rules, worktree, hooks);
  const { files, submodules } = await findObeyedFiles(worktree, git, hooks);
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
  const guardedHooks = hooks.find((path) => guarded.includes(path));
  const generatedHooks =
    guardedHooks && hooksPath ? await generatedHooksStandIn(join(worktree, guardedHooks), hooksPath, folder.hooks) : [];
  const layout: Layout = {
    home: homeOf(env),
    privateHome: undefined,
    agentHomes: [],
    agentState: [],
    grants: [
      ...grants,
      await gitStandIn(folder, worktree),
      ...grantsOf(await realGitSettings(git, common, submodules), "hidden"),
      ...generatedHooks,
      ...(await npmStandIn(folder, grants, env)),
      ...grantsOf([cache, folder.git], "write"),
      ...grantsOf([data.serviceAddress, data.format, ...settings.readable], "read"),
    ],
    needed: programFolders([], env, data),
  };
  return { layout, cache, neverWritten, hooks, obeyed: [...files, ...released] };
}

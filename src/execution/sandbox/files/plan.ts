import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Rule } from "../../../contracts/permissions.ts";
import { say } from "../../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../../core/paths.ts";
import { listOf } from "../../../core/text.ts";
import { AGENT_PROJECT_FILES } from "../../../harnesses/api.ts";
import { privateFolderOf } from "../../../projects/api.ts";
import { matchesPath } from "../../../runtime/api.ts";
import type { Session } from "../../../sessions/api.ts";
import type { ProcessDeps } from "../../context.ts";
import { gitView } from "../git/files.ts";
import { hookFolders } from "../git/hooks.ts";
import type { RealGit } from "../git/real.ts";
import type { Grant, Layout } from "../models.ts";
import type { Visit } from "../network.ts";
import { sessionFolderOf } from "../session-state.ts";
import { type Equipment, equip } from "../tools/equipment.ts";
import { anchorsFor, findObeyedFiles, gitOutside, guardGrants } from "../worktree-guards.ts";
import { linksToNeighbours, untrackedPart, withoutSource } from "./checkout.ts";
import { anchorsIn, privateHome } from "./home.ts";
import { patternsOf } from "./patterns.ts";
import { type RuledFiles, ruledFiles } from "./rules.ts";
import { startUpFiles } from "./start-up.ts";
import { grantsOf, isShown, isWithin, SYSTEM_FOLDERS, type View, viewOf, widened } from "./view.ts";

export interface SandboxSettings {
  /** `bwrap` or `sandbox-exec`. */
  program: string;
  rules: Rule[];
  /** The variables of `sandbox.env`. */
  passed: string[];
  /** Attachments and skills. */
  readable: string[];
}

export interface FilePlan extends Pick<Equipment, "variables"> {
  layout: Layout;
  /** What a deny rule names. No program's needs bring it back. */
  denied: string[];
  neverWritten: string[];
  /** The agent settings and nested repositories that may be in the worktree afterwards. */
  obeyed: string[];
  /** The worktree's folder of hooks, if git is set to use one. */
  hooks: string[];
}

/** The settings and hooks that the user lets this project's agents write, with a rule such as `allow edit .claude/`. */
function releasedFiles(rules: readonly Rule[], worktree: string, hooks: readonly string[]): string[] {
  const patterns = patternsOf(rules, "allow", "edit").filter((pattern) => !/^[*/]+$/.test(pattern));
  return [...AGENT_PROJECT_FILES, ...hooks].filter((file) =>
    patterns.some((pattern) => matchesPath(pattern, join(worktree, file), worktree)),
  );
}

/** The worktree and what else may be written, with the parts of those that stay read-only. */
function writableView(worktree: string, guards: readonly Grant[], { writable, unwritable, denied }: RuledFiles): View {
  const allowed = viewOf(writable);
  const places = [worktree, ...allowed.grants.map(({ path }) => path)];
  // A grant to read must only take writing away. Anywhere else it would reveal what is not shown.
  const frozen = [...guards, ...grantsOf(unwritable, "read")].filter(
    ({ path }) => isWithin(places, path) && !isWithin(denied, path),
  );
  const inWorktree = [...frozen, ...grantsOf(denied, "hidden")].filter(({ path }) => isInside(worktree, path));
  return {
    grants: [...grantsOf(places, "write"), ...anchorsFor(worktree, inWorktree), ...frozen],
    links: allowed.links,
  };
}

/** Hides those of the paths that lie in something that is shown. */
function hiding(view: View, paths: readonly string[]): View {
  const inSight = paths.filter((path) => existsSync(path) && isShown(view.grants, path));
  return { ...view, grants: [...view.grants, ...grantsOf(inSight, "hidden")] };
}

/** What all of a session's processes see. No sandbox of the session may be running. */
export async function planFiles(
  deps: ProcessDeps,
  visit: Visit,
  session: Session,
  settings: SandboxSettings,
  real: RealGit,
): Promise<FilePlan> {
  const { env } = visit.work;
  const data = deps.folder;
  const { project: checkout } = session;
  const worktree = session.workspace.path;
  const folder = sessionFolderOf(data, session.id);
  await mkdir(folder.root, { recursive: true });
  const git = gitOutside(deps.projects, worktree, env);
  const home = privateHome(env, join(privateFolderOf(worktree), "home"));
  const logins = deps.harnesses
    .list()
    .flatMap((harness) => harness.sandbox?.logins(env) ?? [])
    .map((path) => resolveLinks(path));
  const startUp = startUpFiles(env).map((path) => resolveLinks(path));
  const neverWritten = [checkout, real.common, data.root, ...logins, ...startUp];
  const hooks = hookFolders(worktree, real.hooksPath);
  const manifests = await deps.projects.manifests(checkout);
  const [ruled, { files, submodules }, equipment] = await Promise.all([
    ruledFiles(settings.rules, { worktree, checkout, env, neverWritten }),
    findObeyedFiles(worktree, git, hooks),
    equip({ data, session, env, home, real, manifests, passed: settings.passed }),
  ]);
  if (ruled.refused.length > 0) {
    visit.tell("sandbox_rule_ignored", say("sandbox.ruleIgnored", { paths: listOf(ruled.refused, 5) }));
  }

  const released = releasedFiles(settings.rules, worktree, hooks);
  const guarded = files.filter((file) => !released.includes(file));
  const writable = writableView(worktree, guardGrants(worktree, guarded, submodules), ruled);
  const repository = await gitView({ session, folder, real, git, submodules, guarded });
  const system = viewOf(SYSTEM_FOLDERS);
  const frame: View = {
    grants: [
      ...system.grants,
      // A checkout that holds the home folder is no one project's, and the private home stands for it.
      ...grantsOf([data.root, ...(isInside(checkout, home.path) ? [] : [checkout])], "hidden"),
      { path: home.path, access: "write", standIn: home.folder },
      ...writable.grants,
      ...repository.grants,
      ...grantsOf([home.folder, equipment.downloads], "write"),
      ...grantsOf([data.serviceAddress, data.format, ...settings.readable], "read"),
    ],
    links: [...system.links, ...viewOf([env.HOME ?? "/"]).links, ...writable.links, ...repository.links],
  };

  const named = viewOf(ruled.readable);
  const untracked = await Promise.all([
    untrackedPart(named, checkout, git),
    withoutSource(equipment.installed, checkout, git),
  ]);
  const outsideData = untracked.map(({ grants, links }) => ({
    grants: grants.filter(({ path }) => !isInside(data.root, path) || isWithin([data.packages, data.plugins], path)),
    links,
  }));
  const namedPaths = named.grants.map(({ path }) => path);
  const secret = [...ruled.denied, ...logins.filter((path) => !namedPaths.includes(path))];
  const view = hiding(widened(frame, outsideData, ruled.denied), secret);
  const layout: Layout = {
    home,
    grants: [...(await anchorsIn(home, view.grants)), ...view.grants],
    links: [...view.links, ...linksToNeighbours(checkout, worktree, namedPaths)],
    sockets: namedPaths,
    agentHomes: [],
    agentState: [],
  };
  const { variables } = equipment;
  return { layout, variables, denied: ruled.denied, neverWritten, hooks, obeyed: [...files, ...released] };
}

import { mkdir } from "node:fs/promises";
import { basename, delimiter, dirname, isAbsolute, resolve } from "node:path";
import type { Rule } from "../../contracts/permissions.ts";
import type { AgentNeeds } from "../../contracts/sandbox.ts";
import type { DataFolder } from "../../core/data-folder.ts";
import type { Environment } from "../../core/environment.ts";
import { AUTHORITY_VARIABLES } from "../../core/network-settings.ts";
import { findExecutable, isInside, resolveLinks } from "../../core/paths.ts";
import type { Grant, Layout } from "./models.ts";
import { pathsMatching, patternsOf } from "./path-rules.ts";
import { credentialFiles, startUpFiles } from "./user-files.ts";
import { anchorsFor } from "./worktree-guards.ts";

export interface Site {
  worktree: string;
  checkout: string;
  /** The project's own git folder. */
  gitFolder: string;
  data: DataFolder;
  env: Environment;
  rules: readonly Rule[];
  /** Every agent's. The one that runs gets its own back through its needs. */
  logins: readonly string[];
  /** In the worktree, what stays read-only. */
  guards: readonly Grant[];
}

export interface SiteGrants {
  grants: Grant[];
  /** Paths that an allow rule names and that stay read-only all the same. */
  refused: string[];
  neverWritten: string[];
}

export const grantsOf = (paths: readonly string[], access: Grant["access"]): Grant[] =>
  paths.map((path) => ({ path: resolveLinks(resolve(path)), access }));

const isWithin = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => isInside(folder, path));

const overlaps = (one: string, other: string): boolean => isInside(one, other) || isInside(other, one);

/** The grants that every process of a session has, from the fixed table and the user's rules. */
export async function siteGrants(site: Site): Promise<SiteGrants> {
  const { worktree, checkout, gitFolder, data, env, rules } = site;
  async function named(effect: Rule["effect"], action: Rule["action"], roots: string[]): Promise<string[]> {
    const patterns = patternsOf(rules, effect, action);
    const found = await Promise.all(patterns.map((pattern) => pathsMatching(pattern, env.HOME ?? "/", roots)));
    return found.flat().map((path) => resolveLinks(path));
  }

  const secrets = [...credentialFiles(env), ...site.logins].map((path) => resolveLinks(path));
  const opened = await named("allow", "read", []);
  const denied = await named("deny", "read", [worktree, checkout]);
  const hidden = [data.root, ...secrets.filter((path) => !opened.includes(path)), ...denied];
  const neverWritten = [
    checkout,
    gitFolder,
    data.root,
    ...secrets,
    ...startUpFiles(env).map((path) => resolveLinks(path)),
  ];
  const unwritable = await named("deny", "edit", [worktree]);
  const wanted = (await named("allow", "edit", [])).filter((path) => !isWithin([...denied, ...unwritable], path));
  const refused = wanted.filter((path) => neverWritten.some((one) => overlaps(one, path)));
  const writable = [worktree, ...wanted.filter((path) => !refused.includes(path))];

  // A grant to read must only take writing away. Anywhere else it would reveal what is hidden.
  const frozen = [...site.guards, ...grantsOf(unwritable, "read")].filter(
    ({ path }) => isWithin(writable, path) && !isWithin(denied, path),
  );
  const restrictions = [...frozen, ...grantsOf(hidden, "hidden")];
  const inWorktree = restrictions.filter(({ path }) => isInside(worktree, path));
  const grants = [
    ...grantsOf(
      [checkout, gitFolder].filter((path) => path !== env.HOME),
      "read",
    ),
    ...grantsOf(writable, "write"),
    ...anchorsFor(worktree, inWorktree),
    ...restrictions,
  ];
  return { grants, refused, neverWritten };
}

/** A program needs what is installed around it: the packages beside it, or the folder above its `bin`. */
function installationOf(folder: string): string {
  const packages = folder.indexOf("/node_modules");
  if (packages > 0) return folder.slice(0, packages + "/node_modules".length);
  return basename(folder) === "bin" ? dirname(folder) : folder;
}

/**
 * The folders of the programs that a process may start, and the certificate authorities that they are told to trust.
 * In the data folder, only installed packages count.
 */
export function programFolders(command: readonly string[], env: Environment, data: DataFolder): string[] {
  const [program = "", ...args] = command;
  const files = [process.execPath, process.argv[1], findExecutable(program, env.PATH), ...args];
  const onPath = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const real = files.flatMap((file) => (file && isAbsolute(file) ? resolveLinks(file) : []));
  const folders = [...onPath.map((folder) => resolveLinks(folder)), ...real.map((file) => dirname(file))];
  const isOffered = (path: string): boolean =>
    !isInside(data.root, path) || isInside(data.packages, path) || isInside(data.plugins, path);
  const authorities = AUTHORITY_VARIABLES.flatMap((name) => env[name] || []).filter(isAbsolute);
  const paths = [...folders.map(installationOf), ...folders, ...real, ...authorities.map((file) => resolveLinks(file))];
  return [...new Set(paths)].filter(isOffered);
}

/** The agent's part of a layout. Its folders are made here, as the agent itself would make them outside. */
export async function agentLayout({ homes, state }: AgentNeeds): Promise<Pick<Layout, "agentHomes" | "agentState">> {
  const folders = [...homes.map(({ path }) => path), ...state.filter((path) => path.endsWith("/"))];
  await Promise.all(folders.map((path) => mkdir(path, { recursive: true, mode: 0o700 })));
  return {
    agentHomes: homes.map((home) => ({ ...home, path: resolveLinks(home.path) })),
    agentState: grantsOf(state, "write"),
  };
}

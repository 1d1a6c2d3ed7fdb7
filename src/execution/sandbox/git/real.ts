import { resolveLinks } from "../../../core/paths.ts";
import type { ReadGit } from "../worktree-guards.ts";

export interface GitSetting {
  /** `system`, `global`, `local`, `worktree` or `command`. */
  scope: string;
  /** As git lists it: in lower case, except for a subsection. */
  name: string;
  value: string;
}

/** The session's real repository, as git outside sees it. */
export interface RealGit {
  common: string;
  /** The worktree's own git folder. */
  own: string;
  settings: GitSetting[];
  /** The user's `core.hooksPath`, if they have one. */
  hooksPath: string | undefined;
}

function settingsIn(listing: string): GitSetting[] {
  const entries = [...listing.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)];
  const settings = entries.map(([, scope = "", name = "", value = "true"]) => ({ scope, name, value }));
  // Those on the command line are our own git's.
  return settings.filter(({ scope }) => scope !== "command");
}

export const settingOf = (settings: readonly GitSetting[], name: string): string | undefined =>
  settings.findLast((setting) => setting.name === name)?.value;

export async function readRealGit(outside: ReadGit): Promise<RealGit> {
  const [folders, listing] = await Promise.all([
    outside(["rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir"]),
    outside(["config", "--list", "--show-scope", "-z"]),
  ]);
  const [common = "", own = ""] = folders.split("\n").map((path) => resolveLinks(path));
  const settings = settingsIn(listing);
  return { common, own, settings, hooksPath: settingOf(settings, "core.hookspath") };
}

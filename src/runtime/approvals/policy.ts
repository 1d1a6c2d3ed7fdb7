import { homedir } from "node:os";
import { relative, resolve } from "node:path";
import type { Action, Decision, Mode, Profile, Rule } from "../../contracts/permissions.ts";
import { matcherOf } from "../../core/path-patterns.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { parseShell } from "../../core/shell.ts";
import { coversCommand, matchesWildcard, onlyReads, reachOf, touchesCommand } from "./commands.ts";

export interface Policy {
  mode: Mode;
  profile: Profile;
  workspace: string;
  rules: readonly Rule[];
  grants: readonly Rule[];
  /** Files in the workspace that make an agent or git run code, so editing one is no ordinary edit. */
  guardedFiles: readonly string[];
}

const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir());

/** A path as written and as it resolves, since a link can lead anywhere. */
function spellingsOf(path: string, workspace: string): string[] {
  const written = resolve(workspace, expandHome(path));
  return [written, resolveLinks(written)];
}

/** As in `.gitignore`. A leading slash is the project's root, and also the file system's, so a rule can name a path outside. */
export function matchesPath(pattern: string, absolute: string, workspace: string): boolean {
  const written = expandHome(pattern);
  // A path does not say whether it is a folder, so `docs/` and `docs/**` also match `docs` itself.
  const matches = matcherOf([written.replace(/^(?:\.?\/)?(.+)\/\*\*$/, "/$1").replace(/(?<=.)\/$/, "")]);
  const isInProject = isInside(workspace, absolute);
  const reachesOutside = written.startsWith("/") || (!isInProject && !pattern.includes("/"));
  return (
    (isInProject && matches(relative(workspace, absolute))) || (reachesOutside && matches(relative("/", absolute)))
  );
}

function isReadOnlyCommand(line: string): boolean {
  const { commands, plain } = parseShell(line);
  return plain && commands.length > 0 && commands.every(onlyReads);
}

/** Whether a deny or ask rule concerns the action. When in doubt it does. */
function concerns(rule: Rule, action: Action, workspace: string): boolean {
  const hitsPath = (path: string): boolean =>
    spellingsOf(path, workspace).some((spelling) => matchesPath(rule.pattern, spelling, workspace));
  const aboutFiles = rule.action === "read" || rule.action === "edit";
  if (aboutFiles && action.kind === "command") {
    if (rule.action === "edit" && isReadOnlyCommand(action.target)) return false;
    return rule.pattern !== "*" && reachOf(action.target).operands.some(hitsPath);
  }
  if (rule.action !== action.kind) return false;
  if (aboutFiles) {
    return action.paths?.length ? action.paths.some(hitsPath) : action.kind === "edit" || rule.pattern === "*";
  }
  if (action.kind === "command") return touchesCommand(rule.pattern, action.target);
  return [action.target, ...hostNamesOf(action.target)].some((name) => matchesWildcard(rule.pattern, name));
}

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** The ways in which a rule can name the host of a URL or of `HOST:PORT`: alone, or with the port. */
function hostNamesOf(target: string): string[] {
  const address = /^[^\s/]+:\d+$/.test(target) ? `tcp://${target}` : target;
  if (!URL.canParse(address)) return [target];
  const { hostname, port, protocol } = new URL(address);
  const hosts = LOOPBACK_NAMES.includes(hostname) ? LOOPBACK_NAMES : [hostname];
  const defaultPort = protocol === "http:" ? "80" : "443";
  return hosts.flatMap((host) => [host, `${host}:${port || defaultPort}`]);
}

function staysInside(path: string, workspace: string): boolean {
  return isInside(workspace, resolveLinks(resolve(workspace, expandHome(path))));
}

function readsOnlyInside(words: readonly string[], workspace: string): boolean {
  // A glob can match `..`, and a flag can carry a path, so both count as leaving.
  const staysPut = (word: string): boolean =>
    !/^~|^-.*[/~]|(^|\/)\.[*?[]|[*?[].*\.\./.test(word) && staysInside(word, workspace);
  return onlyReads(words) && words.slice(1).every(staysPut);
}

/** Whether allow rules cover all of the action. When in doubt they do not. */
function isCovered(action: Action, { rules, workspace }: Policy): boolean {
  const patterns = rules.flatMap((rule) =>
    rule.effect === "allow" && rule.action === action.kind ? rule.pattern : [],
  );
  if (patterns.includes("*")) return true;
  if (action.kind === "command") {
    const { commands, plain } = parseShell(action.target);
    const covered = (words: string[]): boolean =>
      patterns.some((pattern) => coversCommand(pattern, words)) || readsOnlyInside(words, workspace);
    return plain && commands.length > 0 && commands.every(covered);
  }
  if (action.kind === "edit" || action.kind === "read") {
    const covered = (path: string): boolean => {
      const real = resolveLinks(resolve(workspace, path));
      const usable = isInside(workspace, real) ? patterns : patterns.filter((pattern) => /^[/~]/.test(pattern));
      return usable.some((pattern) => matchesPath(pattern, real, workspace));
    };
    return Boolean(action.paths?.length && action.paths.every(covered));
  }
  return patterns.some((pattern) => {
    const names = pattern.includes("/") ? [action.target] : hostNamesOf(action.target);
    return names.some((name) => matchesWildcard(pattern, name));
  });
}

function isOrdinaryEdit({ kind, paths = [] }: Action, { workspace, guardedFiles }: Policy): boolean {
  // Compared without case, because some file systems ignore it.
  const isGuarded = (path: string): boolean =>
    spellingsOf(path, workspace).some((spelling) =>
      guardedFiles.some((file) => isInside(resolve(workspace, file).toLowerCase(), spelling.toLowerCase())),
    );
  return kind === "edit" && paths.length > 0 && paths.every((path) => staysInside(path, workspace) && !isGuarded(path));
}

/** Decides an action, or gives nothing when the user must. The order of the steps is the precedence. */
export function decide(action: Action, policy: Policy): Decision | undefined {
  const { mode, profile, workspace, rules, grants } = policy;
  const ruleWith = (effect: Rule["effect"]): Rule | undefined =>
    rules.find((rule) => rule.effect === effect && concerns(rule, action, workspace));

  const denial = ruleWith("deny");
  if (denial) return { allowed: false, by: "rule", reason: `A rule denies ${denial.action} ${denial.pattern}.` };

  const couldWrite = action.kind === "edit" || (action.kind === "command" && !isReadOnlyCommand(action.target));
  if (mode !== "edit" && (couldWrite || action.leavesSandbox)) {
    return { allowed: false, by: "mode", reason: `This run is in ${mode} mode and may not change files.` };
  }
  if (grants.some((grant) => grant.action === action.kind && grant.pattern === action.target)) {
    return { allowed: true, by: "grant" };
  }
  if (ruleWith("ask")) return undefined;
  if (profile === "full") return { allowed: true, by: "profile" };
  // The operating system confines these. A tool, or a search at the provider, works outside it.
  const isConfined = profile === "sandbox" && action.kind !== "network" && action.kind !== "tool";
  if (isConfined) return { allowed: true, by: "profile" };
  if (action.kind === "read" && (action.paths ?? []).every((path) => staysInside(path, workspace))) {
    return { allowed: true, by: "profile" };
  }
  if (profile === "ask") return undefined;
  if (isOrdinaryEdit(action, policy)) return { allowed: true, by: "profile" };
  return isCovered(action, policy) ? { allowed: true, by: "rule" } : undefined;
}

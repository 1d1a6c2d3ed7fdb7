import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Environment } from "../../core/environment.ts";
import { say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { commandLineOf } from "../../core/text.ts";
import type { Cause } from "../finalization/shell-failures.ts";
import { grantAt, isShown, isWithin } from "./files/view.ts";
import type { Grant, Layout } from "./models.ts";

const READ_ONLY = /read-only file system|EROFS/i;
const NO_ROUTE =
  /EAI_AGAIN|ENETUNREACH|Network is unreachable|Temporary failure in name resolution|Could not resolve host/i;
const START_OF_PATH = String.raw`(?:~|\.\.|\$\{?\w+\}?)?/`;
const BARE_PATH = new RegExp(String.raw`(?<![\w.:/-])${START_OF_PATH}[^\s'"\x60‘’:;,()<>|&\]]+`, "g");
const QUOTED_PATH = new RegExp(String.raw`(?<=['"\x60‘])${START_OF_PATH}[^'"\x60’\n]+(?=['"\x60’])`, "g");
// These are made anew inside, so the outside's are not missed.
const OWN_FOLDERS = ["/dev", "/proc"];
// An agent's output can be endless, and a few causes are enough to go on with.
const MAX_SCANNED_LENGTH = 16 * 1024;
const MAX_CAUSES = 5;

/** What a sandbox shows and what it keeps out. */
export interface Limits {
  layout: Layout;
  worktree: string;
  checkout: string;
  dataFolder: string;
  /** The caller's whole environment. */
  env: Environment;
  withheld: readonly string[];
  denied: readonly string[];
  /** What no rule can make writable. */
  neverWritten: readonly string[];
}

function pathsIn(text: string, { env, worktree, checkout }: Limits): string[] {
  const unquoted = text.replace(/"(\$\{?\w+\}?)"\//g, "$1/").replace(/\b(file|unix):\/\//g, " ");
  const written = [BARE_PATH, QUOTED_PATH].flatMap((shape) => unquoted.match(shape) ?? []);
  const paths = written.map((path) => {
    const expanded = path.replace(/^~/, "$HOME").replace(/^\$\{?(\w+)\}?/, (_, name: string) => env[name] ?? "/dev");
    const absolute = resolve(worktree, expanded.replace(/\.$/, ""));
    // What was looked for beside the worktree was meant to be beside the checkout.
    const isBeside = isInside(dirname(worktree), absolute) && !isInside(worktree, absolute) && !existsSync(absolute);
    return isBeside ? join(dirname(checkout), relative(dirname(worktree), absolute)) : absolute;
  });
  return [...new Set(paths)];
}

function existsInside(path: string, { layout, worktree, checkout }: Limits): boolean {
  const ofAgent = layout.agentHomes.map((home): Grant => ({ path: home.path, access: "read" }));
  const grants = [...layout.grants, ...ofAgent, ...layout.agentState];
  if (isShown(grants, path) || grants.some((grant) => isInside(path, grant.path))) return true;
  if (isInside(checkout, path)) return existsSync(join(worktree, relative(checkout, path)));
  const { path: around = "", standIn } = grantAt(grants, path) ?? {};
  return standIn !== undefined && existsSync(join(standIn, relative(around, path)));
}

function explainPath(written: string, limits: Limits): Cause | undefined {
  const { layout, checkout, dataFolder, denied } = limits;
  const path = resolveLinks(written);
  if (isWithin([...OWN_FOLDERS, dataFolder], path)) return undefined;
  const quoted = commandLineOf([written]);
  if (isWithin(denied, path)) {
    return say("sandbox.hiddenByRule", { path: written });
  }
  const entry = statSync(path, { throwIfNoEntry: false });
  if (entry?.isSocket() && !layout.sockets.includes(path)) {
    return say("sandbox.socketKeptOut", { path: written, quoted });
  }
  if (entry) return existsInside(path, limits) ? undefined : say("sandbox.pathKeptOut", { path: written, quoted });
  const folder = dirname(path);
  if (isInside(checkout, folder) || !existsSync(folder) || existsInside(folder, limits)) return undefined;
  return say("sandbox.folderKeptOut", { folder, quoted: commandLineOf([folder]) });
}

function explainWrite(line: string, limits: Limits): Cause {
  const path = pathsIn(line, limits).findLast((one) => !/^\/(usr\/)?bin\/\w*sh$/.test(one));
  if (!path || isInside(limits.worktree, path)) {
    return say("sandbox.writeRefused");
  }
  if (isWithin(limits.neverWritten, path)) {
    return say("sandbox.neverWritten", { path });
  }

  const allowed = limits.neverWritten.some((one) => isInside(dirname(path), one)) ? path : dirname(path);
  return say("sandbox.writeRefusedAt", { path, allowed, quoted: commandLineOf([allowed]) });
}

const explainVariable = (name: string): Cause => say("sandbox.variableKeptOut", { name });

/** Names each path, socket and variable in the text that exists outside and not inside, with the rule for it. */
export function explain(whole: string, limits: Limits): Cause[] {
  const text = whole.slice(0, MAX_SCANNED_LENGTH);
  const words = new Set(text.match(/\w+/g));
  const variables = limits.withheld.filter((name) => words.has(name) && /[A-Z_]/.test(name)).map(explainVariable);
  const paths = pathsIn(text, limits).flatMap((path) => {
    try {
      return explainPath(path, limits) ?? [];
    } catch {
      // It was no path after all, or one that the user cannot reach either.
      return [];
    }
  });
  const writes = text.split("\n").flatMap((line) => (READ_ONLY.test(line) ? explainWrite(line, limits) : []));
  const causes = [...paths, ...variables, ...writes, ...(NO_ROUTE.test(text) ? [say("sandbox.directConnection")] : [])];
  return [...new Map(causes.map((cause) => [cause.message, cause])).values()].slice(0, MAX_CAUSES);
}

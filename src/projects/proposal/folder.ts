import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "../../core/files.ts";
import type { Git } from "../git/runner.ts";

/** A folder of a project, as git sees it. What git ignores is not in a worktree, so no command can count on it. */
export interface Folder {
  /** Those that git tracks or could. */
  files: readonly string[];
  isTracked(path: string): boolean;
  /** Also what git ignores, which still tells which tools are in use. */
  has(path: string): boolean;
  isProgram(path: string): boolean;
  /** Empty for a file that is not among `files`. */
  read(path: string): string;
}

/** What one toolchain needs. */
export interface Proposal {
  setup?: string | undefined;
  checks: string[];
  /** Weak checks, for a project that has no others. */
  lastResort?: string[];
  preview?: string | undefined;
  /** Where it downloads from. */
  hosts?: string[];
}

export async function openFolder(git: Git, root: string): Promise<Folder> {
  const [cached, others] = await Promise.all([
    git.fields(["ls-files", "-z"]),
    git.fields(["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  const tracked = new Set(cached);
  const files = new Set([...cached, ...others]);
  return {
    files: [...files],
    isTracked: (path) => tracked.has(path),
    has: (path) => existsSync(join(root, path)),
    isProgram: (path) => ((statSync(join(root, path), { throwIfNoEntry: false })?.mode ?? 0) & 0o100) !== 0,
    read: (path) => (files.has(path) ? (readTextIfPresent(join(root, path)) ?? "") : ""),
  };
}

export function subfolder(folder: Folder, name: string): Folder {
  const prefix = `${name}/`;
  return {
    files: folder.files.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : [])),
    isTracked: (path) => folder.isTracked(prefix + path),
    has: (path) => folder.has(prefix + path),
    isProgram: (path) => folder.isProgram(prefix + path),
    read: (path) => folder.read(prefix + path),
  };
}

export const holdsFiles = ({ files }: Folder, name: string): boolean =>
  files.some((path) => path.startsWith(`${name}/`));

/** The command that keeps a folder which set-up has made out of git, unless the project does so itself. */
export function ignoring(folder: Folder, name: string): string | false {
  const lines = folder.read(".gitignore").split("\n");
  const isIgnored = lines.some((line) => line.trim().replace(/^\/|[*/]+$/g, "") === name);
  return !isIgnored && `echo '*' > ${name}/.gitignore`;
}

type Part = string | false | undefined;

export const words = (...parts: Part[]): string => parts.filter(Boolean).join(" ");

export const inTurn = (...commands: Part[]): string => commands.filter(Boolean).join(" && ");

/** A name from the project's files goes into a command only if the shell reads it as one plain word. */
export const isPlainWord = (name: string): boolean => /^\w[\w./-]*$/.test(name);

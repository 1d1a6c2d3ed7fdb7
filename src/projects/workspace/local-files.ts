import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, isAbsolute, join } from "node:path";
import { parseEnv } from "node:util";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { secretsIn } from "../../core/redaction.ts";
import { sha256 } from "../../core/security.ts";
import { entryAt } from "../git/disk-view.ts";
import { checkoutAt, commonDirOf, gitDirOf } from "../git/layout.ts";
import type { Git } from "../git/runner.ts";

const INCLUDE_FILE = ".worktreeinclude";
const INSTRUCTION_FILES = [
  "AGENTS.md",
  "AGENTS.override.md",
  "GEMINI.md",
  "CLAUDE.md",
  "CLAUDE.local.md",
  ".claude/CLAUDE.md",
  ".claude/settings.local.json",
];

const RANDOM_WORD = /\b(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]*[A-Za-z\d]{16}[\w-]*/g;

const isPresent = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

async function copyMissing(root: string, worktree: string, paths: readonly string[]): Promise<string[]> {
  const copied: string[] = [];
  for (const path of paths) {
    const target = join(worktree, path);
    if (!isPresent(join(root, path)) || isPresent(target) || !isInside(worktree, resolveLinks(target))) continue;
    await cp(join(root, path), target, { recursive: true, verbatimSymlinks: true });
    copied.push(path);
  }
  return copied;
}

/** The untracked files that `.worktreeinclude` names. */
export async function includedFiles(git: Git, root: string): Promise<string[]> {
  if (!existsSync(join(root, INCLUDE_FILE))) return [];
  return git.fields(["ls-files", "-z", "--others", "--ignored", `--exclude-from=${INCLUDE_FILE}`]);
}

export async function copyIncludedFiles(git: Git, root: string, worktree: string): Promise<string[]> {
  return copyMissing(root, worktree, await includedFiles(git, root));
}

/** The user's `core.hooksPath`, which our own git overrides, and so has to be told from that override. */
export async function configuredHooksPath(git: Git): Promise<string | undefined> {
  const settings = await git.fields(["config", "-z", "--type=path", "--get-all", "core.hooksPath"]);
  return settings.at(-2);
}

/** Tools such as husky generate the hooks in an ignored folder, without which a commit here would skip them. */
async function generatedHooks(git: Git, root: string): Promise<string[]> {
  const folder = await configuredHooksPath(git);
  if (!folder || isAbsolute(folder) || !isInside(root, join(root, folder))) return [];
  return git.fields(["ls-files", "-z", "--others", "--", folder]);
}

export async function copyGeneratedHooks(git: Git, root: string, worktree: string): Promise<string[]> {
  return copyMissing(root, worktree, await generatedHooks(git, root));
}

/** Copies the agent instructions that the user keeps out of git. */
export async function copyLocalInstructions(git: Git, root: string, worktree: string): Promise<string[]> {
  const absent = INSTRUCTION_FILES.filter((path) => isPresent(join(root, path)) && !isPresent(join(worktree, path)));
  if (absent.length === 0) return [];
  return copyMissing(root, worktree, await git.fields(["ls-files", "-z", "--others", "--", ...absent]));
}

/** Changes when a new worktree would get other files from the checkout than one that was made before. */
export async function stampLocalFiles(git: Git, root: string): Promise<string> {
  const listed = await Promise.all([includedFiles(git, root), generatedHooks(git, root)]);
  const files = [...listed.flat(), ...INSTRUCTION_FILES].map((path) => join(root, path));
  const rules = [
    join(gitDirOf(checkoutAt(root)), "info", "sparse-checkout"),
    join(commonDirOf(root), "info", "exclude"),
  ];
  const stamps = [...files, ...rules].map((file) => {
    const entry = entryAt(file);
    return `${file} ${entry?.size} ${entry?.mtimeNs}`;
  });
  return sha256(stamps.join("\0"));
}

function variablesIn(folder: string, paths: readonly string[]): NodeJS.Dict<string>[] {
  return paths
    .map((path) => join(folder, path))
    .filter((path) => /^\.env\b|\.env$/.test(basename(path)) && statSync(path, { throwIfNoEntry: false })?.isFile())
    .map((path) => parseEnv(readFileSync(path, "utf8").replace(/^\uFEFF/, "")) as NodeJS.Dict<string>);
}

/** The secrets in copied `.env` files, which an agent may well print. */
export function secretsInLocalFiles(worktree: string, paths: readonly string[]): string[] {
  return variablesIn(worktree, paths).flatMap(secretsIn);
}

/** The values in the checkout's untracked `.env` files that are secret by their name, or look it. */
export async function secretsInCheckout(git: Git, root: string): Promise<string[]> {
  const untracked = ["ls-files", "-z", "--others", "--exclude-standard", "--directory"];
  const listed = await Promise.all([git.fields(untracked), git.fields([...untracked, "--ignored"])]);
  return variablesIn(root, listed.flat()).flatMap((variables) => [
    ...secretsIn(variables),
    ...Object.values(variables).flatMap((value = "") => value.match(RANDOM_WORD) ?? []),
  ]);
}

import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, gitDirOf, type WorkingFolder } from "../git/layout.ts";
import { type Git, OWN_SETTINGS_FILE } from "../git/runner.ts";

/** Git's own entries, which it shares between worktrees or keeps apart by itself, and ours. */
const NOT_A_FILTERS =
  /^([A-Z_]+|.*\.(lock|new|pid|log)|objects|refs|reftable|logs|hooks|info|branches|remotes|modules|worktrees|lfs|config(\..*)?|description|index|sharedindex\..*|packed-refs|shallow|commondir|gitdir|locked|rr-cache|sequencer|rebase-.*|fsmonitor.*|gigaloom.*)$/;

// It runs no file of the project, and it takes the size of each file from the folder that it runs in.
const LARGE_FILE_FILTER = /^git[- ]lfs /;

const forShell = (text: string): string => `'${text.replaceAll("'", `'\\''`).replaceAll("%", "%%")}'`;

/** A filter such as git-crypt keeps its key in the checkout's git folder, and would look for it in the worktree's. */
function shareState(worktree: WorkingFolder): void {
  const source = gitDirOf(checkoutAt(worktree.root));
  const target = gitDirOf(worktree);
  for (const name of readdirSync(source)) {
    if (!NOT_A_FILTERS.test(name) && !existsSync(join(target, name))) {
      symlinkSync(join(source, name), join(target, name));
    }
  }
}

/**
 * Git starts a filter in the worktree, where `./clean.sh` or `python -m strip` would be whatever the agent wrote.
 * So our git starts each one in the checkout, and gives it the worktree's file only as data.
 */
export function runFiltersInCheckout(
  worktree: WorkingFolder,
  settings: readonly { name: string; value: string }[],
): void {
  const root = forShell(worktree.root);
  const latest = new Map(settings.map(({ name, value }) => [name, value]));
  const lines = [...latest].flatMap(([name, value]) => {
    const [, driver, kind] = /^filter\.(.+)\.(clean|smudge|process)$/.exec(name) ?? [];
    if (!driver || value === "" || LARGE_FILE_FILTER.test(value)) return [];
    const command = `cd ${root} || exit; export GIT_WORK_TREE=${root}; ${value.replaceAll("%f", '"$OLDPWD"/%f')}`;
    return `[filter ${JSON.stringify(driver)}]\n${kind} = ${JSON.stringify(command)}\n`;
  });
  const file = join(gitDirOf(worktree), OWN_SETTINGS_FILE);
  if (lines.length > 0) writeFileSync(file, lines.join(""));
  else rmSync(file, { force: true });
}

async function readFilters(git: Git, worktree: WorkingFolder): Promise<void> {
  const entries = await git.fields(["config", "-z", "--get-regexp", "^filter\\."], { allow: [1] });
  const settings = entries.map((entry) => {
    const [name = "", ...value] = entry.split("\n");
    return { name, value: value.join("\n") };
  });
  runFiltersInCheckout(worktree, settings);
}

/** Readies a new worktree for the user's filters. `git` is the checkout's. */
export async function prepareFilters(git: Git, worktree: WorkingFolder): Promise<void> {
  shareState(worktree);
  await readFilters(git, worktree);
}

/** Follows a change to a filter that the worktree has. */
export async function refreshFilters(git: Git, worktree: WorkingFolder): Promise<void> {
  if (existsSync(join(gitDirOf(worktree), OWN_SETTINGS_FILE))) await readFilters(git, worktree);
}

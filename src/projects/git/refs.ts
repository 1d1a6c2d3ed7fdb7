import { rmSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import type { Git } from "./runner.ts";

const OWN_LOCK = /'([^']*\/refs\/(?:gigaloom\/|heads\/giga[/-])[^']*\.lock)': File exists/;

export function sessionRef(sessionId: string, name: string): string {
  return `refs/gigaloom/${sessionId}/${name}`;
}

/** The object that a name stands for, or "" when there is none. */
export function lookUp(git: Git, name: string): Promise<string> {
  return git.read(["rev-parse", "--verify", "--quiet", "--end-of-options", name], { allow: [1, 128] });
}

export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  if (ancestor === commit) return true;
  return (await git.run(["merge-base", "--is-ancestor", ancestor, commit], { allow: [1, 128] })).code === 0;
}

export function commitTree(git: Git, tree: string, parents: readonly string[], message: string): Promise<string> {
  const lineage = [...new Set(parents)].flatMap((parent) => ["-p", parent]);
  return git.read(["commit-tree", "--no-gpg-sign", ...lineage, "-m", message, `${tree}^{tree}`]);
}

/** Changes refs of our own. A lock on one that outlasts the usual retries was left by a git that was killed. */
export async function updateRefs(git: Git, commands: readonly string[]): Promise<void> {
  try {
    await git.run(["update-ref", "--stdin"], { input: commands.map((command) => `${command}\n`).join("") });
  } catch (error) {
    const lock = OWN_LOCK.exec(messageOf(error))?.[1];
    if (!lock) throw error;
    rmSync(lock, { force: true });
    await updateRefs(git, commands);
  }
}

/** Commits a tree and points a ref at it, which keeps it from git's garbage collection. */
export async function saveToRef(git: Git, ref: string, tree: string, parents: readonly string[]): Promise<string> {
  const commit = await commitTree(git, tree, parents, ref);
  await updateRefs(git, [`update ${ref} ${commit}`]);
  return commit;
}

export async function deleteSessionRefs(git: Git, sessionId: string, spared: string | null): Promise<void> {
  const refs = await git.read(["for-each-ref", "--format=%(refname)", sessionRef(sessionId, "")]);
  const doomed = refs.split("\n").filter((ref) => ref && ref !== spared);
  await updateRefs(
    git,
    doomed.map((ref) => `delete ${ref}`),
  );
}

/** The ref of a discard stays, since that is how the user was told to find it. */
export async function foldSessionRefs(
  git: Git,
  sessionId: string,
  into: { name: string; tree: string; commits: readonly string[] },
): Promise<void> {
  const ref = sessionRef(sessionId, into.name);
  const format = "--format=%(objecttype) %(objectname) %(refname)";
  const listing = await git.read(["for-each-ref", format, sessionRef(sessionId, "")]);
  const refs = Array.from(listing.matchAll(/^commit (\w+) (.+)$/gm), ([, commit = "", name = ""]) => ({
    commit,
    name,
  }));
  const folded = await commitTree(git, into.tree, [...into.commits, ...refs.map(({ commit }) => commit)], ref);
  await updateRefs(git, [`update ${ref} ${folded}`]);
  const others = refs.filter(({ name }) => name !== ref && name !== sessionRef(sessionId, "discarded"));
  await updateRefs(
    git,
    others.map(({ name }) => `delete ${name}`),
  );
}

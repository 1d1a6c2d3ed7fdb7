import { mergeTrees } from "../git/merge.ts";
import { isAncestor, lookUp, updateRefs } from "../git/refs.ts";
import type { Git } from "../git/runner.ts";

const MAX_SEARCHED_COMMITS = 2000;
const MAX_TRIES_PER_CHANGE = 20;
const MAX_ARGUMENTS = 1000;
const LOG = ["log", "-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x01%H %P%x02%at %ae %s"];

/** Says whether a branch has a change, by whatever road that came. Commits that git has pruned are on no branch. */
export interface History {
  /** Those of the commits that are in the history of `tip`. */
  heldBy(tip: string, commits: readonly string[]): Promise<Set<string>>;
  /**
   * By commit, the one with which its change came to `tip`: picked, rebased, amended or squashed. `stack` is a line
   * of commits, oldest first, of which several may have been squashed together.
   */
  copiesOn(tip: string, commits: readonly string[], stack: readonly string[]): Promise<Map<string, string>>;
  messageOf(commit: string): Promise<string>;
  /** Gives each commit a ref in a folder of refs. */
  mark(folders: ReadonlyMap<string, string>): Promise<void>;
  /** Deletes these refs, and those in these folders of refs. */
  removeRefs(names: readonly string[]): Promise<void>;
  sessionsWithRefs(): Promise<string[]>;
  /** By folder, the commits that are marked below this one. */
  marksUnder(folder: string): Promise<Map<string, string[]>>;
}

interface Logged {
  commit: string;
  parent: string;
  /** What a pick, a rebase and an amend all keep. */
  identity: string;
  paths: string[];
}

interface Change {
  from: string;
  to: string;
}

const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);

async function readLog(git: Git, args: string[], input = ""): Promise<Logged[]> {
  const entries = (await git.read([...LOG, ...args, "--"], { input })).split("\x01").slice(1);
  return entries.map((entry) => {
    const [head = "", ...names] = entry.split("\0");
    const [ids = "", identity = ""] = head.split("\x02");
    const [commit = "", parent = ""] = ids.split(" ");
    return { commit, parent, identity, paths: names.map((name) => name.replace(/^\n/, "")).filter(Boolean) };
  });
}

async function heldBy(git: Git, tip: string, commits: readonly string[]): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  const list = async (...args: string[]): Promise<string[]> =>
    linesOf(await git.read(["rev-list", "--ignore-missing", ...args, "--stdin"], { input: `${commits.join("\n")}\n` }));
  const [existing, others] = await Promise.all([list("--no-walk"), list(`^${tip}`)]);
  const lacking = new Set(others);
  return new Set(existing.filter((commit) => !lacking.has(commit)));
}

/** Whether merging the change would add nothing. */
async function holds(git: Git, commit: string, { from, to }: Change): Promise<boolean> {
  const { tree, conflicts } = await mergeTrees(git, { base: from, ours: commit, theirs: to });
  return conflicts.length === 0 && tree === (await lookUp(git, `${commit}^{tree}`));
}

/** The first commit that holds the change, where its parent does not. Only one that touches its files can be that. */
async function arrivalOf(git: Git, change: Change, paths: readonly string[], arrivals: Logged[]) {
  const wanted = new Set(paths);
  const untouched = new Set(paths);
  let tries = 0;
  for (const { commit, parent, paths: touched } of arrivals) {
    for (const path of touched) untouched.delete(path);
    if (untouched.size > 0 || !touched.some((path) => wanted.has(path))) continue;
    if (await isAncestor(git, commit, change.to)) continue;
    if (++tries > MAX_TRIES_PER_CHANGE) break;
    if ((await holds(git, commit, change)) && !(parent && (await holds(git, parent, change)))) return commit;
  }
  return undefined;
}

async function copiesOn(git: Git, tip: string, commits: readonly string[], stack: readonly string[]) {
  const copies = new Map<string, string>();
  const [bottom] = stack;
  const top = stack.at(-1);
  if (commits.length === 0) return copies;
  // The usual case: the branch has not moved since these were made.
  if (commits.every((commit) => stack.includes(commit)) && (await isAncestor(git, tip, bottom ?? ""))) return copies;

  const asked = await readLog(git, ["--ignore-missing", "--no-walk", "--stdin"], `${commits.join("\n")}\n`);
  if (asked.length === 0) return copies;
  const some = asked.slice(-MAX_ARGUMENTS).map(({ commit }) => commit);
  const fork = await git.read(["merge-base", "--octopus", tip, ...some], { allow: [1] });
  const since = [`--max-count=${MAX_SEARCHED_COMMITS}`, tip, ...(fork ? [`^${fork}`] : [])];
  const arrivals = await readLog(git, ["--first-parent", "--reverse", ...since]);

  for (const { commit, parent, identity, paths } of asked) {
    const isUnique = asked.filter((other) => other.identity === identity).length === 1;
    const namesake = isUnique ? arrivals.findLast((other) => other.identity === identity) : undefined;
    const isCopy =
      namesake?.paths.some((path) => paths.includes(path)) && !(await isAncestor(git, namesake.commit, commit));
    const copy = isCopy ? namesake?.commit : await arrivalOf(git, { from: parent, to: commit }, paths, arrivals);
    if (copy) copies.set(commit, copy);
  }
  if (!bottom || !top) return copies;

  // A squash keeps nothing of a commit whose lines a later one replaced. It holds the two together.
  const from = await lookUp(git, `${bottom}^`);
  if (!from || stack.every((commit) => copies.has(commit) || !commits.includes(commit))) return copies;
  const paths = await git.fields(["diff-tree", "-r", "-z", "--name-only", from, top]);
  const whole = await arrivalOf(git, { from, to: top }, paths, arrivals);
  const last = whole ? top : stack.findLast((commit) => copies.has(commit));
  const squash = whole ?? copies.get(last ?? "");
  if (!last || !squash || !(whole || (await holds(git, squash, { from, to: last })))) return copies;
  for (const commit of stack.slice(0, stack.indexOf(last) + 1)) if (!copies.has(commit)) copies.set(commit, squash);
  return copies;
}

export function openHistory(git: Git): History {
  return {
    heldBy: (tip, commits) => heldBy(git, tip, commits),
    copiesOn: (tip, commits, stack) => copiesOn(git, tip, commits, stack),
    messageOf: (commit) => git.read(["log", "-1", "--no-show-signature", "--format=%B", commit, "--"]),
    async mark(folders) {
      if (folders.size === 0) return;
      const input = `${[...folders.keys()].join("\n")}\n`;
      const existing = linesOf(await git.read(["rev-list", "--ignore-missing", "--no-walk", "--stdin"], { input }));
      await updateRefs(
        git,
        existing.map((commit) => `update ${folders.get(commit)}/${commit} ${commit}`),
      );
    },
    async removeRefs(names) {
      // With no name, git would list every ref.
      if (names.length === 0) return;
      const deletions = linesOf(await git.read(["for-each-ref", "--format=delete %(refname)", ...names]));
      if (deletions.length > 0) await updateRefs(git, deletions);
    },
    async sessionsWithRefs() {
      const refs = await git.read(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/gigaloom"]);
      return [...new Set(refs.match(/^ses_\w+/gm))];
    },
    async marksUnder(root) {
      const marks = new Map<string, string[]>();
      const format = "--format=%(refname:rstrip=1) %(objectname)";
      for (const line of linesOf(await git.read(["for-each-ref", "--sort=committerdate", format, root]))) {
        const [folder = "", commit = ""] = line.split(" ");
        marks.set(folder, [...(marks.get(folder) ?? []), commit]);
      }
      return marks;
    },
  };
}

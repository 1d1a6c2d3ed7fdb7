import {
  type Change,
  listChanges,
  listSteps,
  NO_MODE,
  pathsIn,
  type Range,
  type Step,
  selectChanges,
  stepsOf,
} from "./diffs.ts";
import { type EditedLines, readEditedLines } from "./edited-lines.ts";
import { isGenerated } from "./generated.ts";
import type { TreeEntry } from "./index-entries.ts";
import { type Merged, mergeTrees, pickCommit, SET_ASIDE, type Sides } from "./merge.ts";
import { objectHash } from "./object-ids.ts";
import { type FilePatch, readPatches, streamPatch, withoutHunks } from "./patches.ts";
import { coveredBy, isPlainPath } from "./paths.ts";
import { commitTree, isAncestor, lookUp, saveToRef } from "./refs.ts";
import type { Git, GitAt } from "./runner.ts";
import { openTreeEditor } from "./tree-edits.ts";

/** More paths than this could overflow a command line. */
const MAX_ARGUMENT_PATHS = 200;

/** Reads and makes a project's git objects. It touches no working file, index or branch. */
export interface Trees {
  lookUp(name: string): Promise<string>;
  isAncestor(ancestor: string, commit: string): Promise<boolean>;
  /** The newest commit in the history of both, or "" when there is none. */
  sharedAncestor(one: string, other: string): Promise<string>;
  /** The first-parent commits of `tip` that none of `others` has, oldest first. */
  history(tip: string, others: readonly string[]): Promise<string[]>;
  checkedOutBranch(): Promise<string | undefined>;
  changes(range: Range): Promise<Change[]>;
  /** Every file of a tree. */
  files(tree: string): Promise<TreeEntry[]>;
  /** Stores a file's content, and gives its object. */
  blob(content: string): Promise<string>;
  steps(range: Range): Promise<Step[]>;
  /** A patch for each of the range's changes, or for just these. */
  patches(range: Range, only?: readonly Change[]): Promise<FilePatch[]>;
  /** The same for the changes at these paths. */
  patchesAt(range: Range, paths: readonly string[]): Promise<FilePatch[]>;
  streamPatch(range: Range, only?: readonly Change[]): Promise<ReturnType<Git["stream"]>>;
  streamObject(object: string): ReturnType<Git["stream"]>;
  /** A blob as text, or nothing when there is no such blob. */
  text(object: string): Promise<string>;
  /** In bytes, of those that are in this repository. */
  sizes(objects: readonly string[]): Promise<Map<string, number>>;
  contains(tree: string, text: string): Promise<boolean>;
  editedLines(range: Range, only?: readonly Change[]): Promise<EditedLines[]>;
  /** A lock file, or one that a tool writes. */
  isGenerated(path: string): Promise<boolean>;
  with(base: string, entries: readonly TreeEntry[]): Promise<string>;
  /** The object that a changed file has without these of its hunks. */
  withoutHunks(change: Change, headers: readonly string[]): Promise<string>;
  merge(sides: Sides): Promise<Merged>;
  /** Merges what a commit with one parent changed into another tree. */
  pick(commit: string, onto: string): Promise<Merged>;
  /** A merge in which each file that conflicts is taken whole from one side. */
  mergePreferring(side: "ours" | "theirs", sides: Sides): Promise<Merged>;
  /** A commit that no ref keeps, until it is made the parent of one that is saved. */
  commit(tree: string, parents: readonly string[]): Promise<string>;
  save(ref: string, tree: string, parents: readonly string[]): Promise<string>;
}

export function openTrees(gitAt: GitAt, root: string): Trees {
  const git = gitAt(root);

  const treeWith: Trees["with"] = (base, entries) => openTreeEditor(git, base).put(entries);

  /** Names the files to git where a command line can, and else makes a tree that differs in them alone. */
  async function narrow(range: Range, only: readonly Change[] | undefined): Promise<[Range, string[]]> {
    const paths = pathsIn(only ?? []);
    const fitsArguments = paths.length <= MAX_ARGUMENT_PATHS && paths.every(isPlainPath);
    if (fitsArguments) return [range, paths];
    return [{ from: range.from, to: await treeWith(range.from, (only ?? []).flatMap(stepsOf)) }, []];
  }

  return {
    with: treeWith,
    lookUp: (name) => lookUp(git, name),
    isAncestor: (ancestor, commit) => isAncestor(git, ancestor, commit),
    async history(tip, others) {
      const range = ["--ignore-missing", tip, "--not", ...others, "--"];
      return (await git.read(["rev-list", "--first-parent", "--reverse", ...range])).split("\n").filter(Boolean);
    },
    checkedOutBranch: async () => (await git.read(["branch", "--show-current"])) || undefined,
    changes: (range) => listChanges(git, range),
    files: (tree) => listSteps(git, { from: objectHash("tree", 0, tree.length).digest("hex"), to: tree }),
    blob: (content) => git.read(["hash-object", "-w", "--stdin"], { input: content }),
    steps: (range) => listSteps(git, range),
    patches: async (range, only) => readPatches(git, ...(await narrow(range, only))),
    async patchesAt(range, paths) {
      if (paths.every(isPlainPath)) return readPatches(git, range, paths);
      const only = selectChanges(await listChanges(git, range), paths);
      return only.length > 0 ? readPatches(git, ...(await narrow(range, only))) : [];
    },
    streamPatch: async (range, only) => streamPatch(git, ...(await narrow(range, only))),
    streamObject: (object) => git.stream(["cat-file", "blob", object]),
    text: async (object) => (await git.bytes(["cat-file", "blob", object], { allow: [128] })).toString(),
    async sizes(objects) {
      if (objects.length === 0) return new Map();
      const input = `${objects.join("\n")}\n`;
      const listed = await git.read(["cat-file", "--batch-check=%(objectname) %(objectsize)"], { input });
      return new Map(Array.from(listed.matchAll(/^(\w+) (\d+)$/gm), ([, object = "", size]) => [object, Number(size)]));
    },
    async contains(tree, text) {
      const { code } = await git.run(["grep", "--quiet", "-F", "-f", "-", tree], { input: text, allow: [1] });
      return code === 0;
    },
    editedLines: async (range, only) => readEditedLines(git, ...(await narrow(range, only))),
    isGenerated: (path) => isGenerated(git, path),
    merge: (sides) => mergeTrees(git, sides),
    pick: (commit, onto) => pickCommit(git, commit, onto),
    commit: (tree, parents) => commitTree(git, tree, parents, "GigaLoom"),
    sharedAncestor: (one, other) => git.read(["merge-base", one, other], { allow: [1] }),
    save: (ref, tree, parents) => saveToRef(git, ref, tree, parents),
    async withoutHunks({ previous, object }, headers) {
      const before = await git.bytes(["cat-file", "blob", previous]);
      const after = await git.bytes(["cat-file", "blob", object]);
      return git.read(["hash-object", "-w", "--stdin"], { input: withoutHunks(before, after, headers) });
    },
    async mergePreferring(side, sides) {
      const { tree, conflicts } = await mergeTrees(git, sides);
      if (conflicts.length === 0) return { tree, conflicts };
      const isConflicted = coveredBy(conflicts);
      const steps = await listSteps(git, { from: tree, to: sides[side] });
      const settled = steps.filter(({ path }) => isConflicted(path.replace(SET_ASIDE, "")));
      return { tree: await treeWith(tree, settled), conflicts };
    },
  };
}

/** So that a file can take the place of a folder, and the reverse. */
export function removalsFirst<Entry extends TreeEntry>(entries: readonly Entry[]): Entry[] {
  return [...entries.filter(({ mode }) => mode === NO_MODE), ...entries.filter(({ mode }) => mode !== NO_MODE)];
}

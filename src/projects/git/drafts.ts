import { NO_MODE } from "./diffs.ts";
import {
  entriesAmong,
  type IndexEntry,
  listEntries,
  putEntries,
  type TreeEntry,
  unusualAmong,
  writeTree,
} from "./index-entries.ts";
import type { Indexed } from "./large-indexes.ts";
import { foldersOf } from "./paths.ts";
import type { Git } from "./runner.ts";
import { openTreeEditor } from "./tree-edits.ts";

/** A folder's index, to be changed in private. */
export interface Draft {
  git: Git;
  /** Of the folder's real index. */
  unusual: IndexEntry[];
  entriesAt(paths: readonly string[]): Promise<TreeEntry[]>;
  /** Call it before git is asked to read or change these paths. */
  include(paths: readonly string[]): Promise<void>;
  /** `git` may be one that stores the new objects elsewhere. */
  tree(git?: Git): Promise<string>;
}

/** `git` has a copy of the whole index, and `listed` is its listing. */
export function wholeDraft(git: Git, listed: readonly string[]): Draft {
  return {
    git,
    unusual: unusualAmong(listed),
    entriesAt: async (paths) => entriesAmong(listed, paths),
    include: async () => {},
    tree: (writer = git) => writeTree(writer),
  };
}

const attributeFilesOf = (path: string): string[] => [
  ".gitattributes",
  ...foldersOf(path).map((folder) => `${folder}/.gitattributes`),
];

/** `git` has an empty index, which gets only the paths that are included. So the work follows their number. */
export function partialDraft(git: Git, indexed: Indexed): Draft {
  const included = new Set<string>();
  const editor = openTreeEditor(git, indexed.tree);
  /** The index's entries as the editor has them. */
  let written = new Map<string, string>();

  return {
    git,
    unusual: indexed.submodules,
    entriesAt: editor.entriesAt,
    async include(paths) {
      const wanted = new Set([...paths, ...paths.flatMap(attributeFilesOf)]);
      const fresh = [...wanted].filter((path) => !included.has(path));
      if (fresh.length === 0) return;
      const entries = await editor.entriesAt(fresh);
      await putEntries(git, entries);
      for (const path of fresh) included.add(path);
      for (const { path, mode, object } of entries) written.set(path, `${mode} ${object}`);
    },
    async tree(writer = git) {
      const entries = await listEntries(git);
      const now = new Map(entries.map(({ path, mode, object }) => [path, `${mode} ${object}`]));
      const changed = entries.filter(({ path }) => written.get(path) !== now.get(path));
      const removed = [...written.keys()].filter((path) => !now.has(path));
      const removals = removed.map((path) => ({ path, mode: NO_MODE, object: "" }));
      written = now;
      return editor.put([...removals, ...changed], writer);
    },
  };
}

import type { ChangedFile } from "../../contracts/execution.ts";
import type { TreeEntry } from "./index-entries.ts";
import { coveredBy, joinFields } from "./paths.ts";
import type { Git } from "./runner.ts";

// Plumbing, with every choice that a user's settings could make for us spelled out.
const COMPARE = ["diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
export const DIFF = [...COMPARE, "-M", "-l2000"];
/** Git would load the index, which a comparison of two trees does not need and which can be large. */
export const WITHOUT_INDEX = { env: { GIT_INDEX_FILE: "" } };
const STATUS: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

export const NO_MODE = "000000";

export interface Range {
  from: string;
  to: string;
}

/** What one path held on each side. Mode and object are zeros on a side that lacks it. */
export interface Step extends TreeEntry {
  previousMode: string;
  previous: string;
}

/** A step as a person reads it: with its line counts, and one for both names of a renamed file. */
export interface Change extends Omit<Step, "path"> {
  file: ChangedFile;
}

export const filesOf = (changes: readonly Change[]): ChangedFile[] => changes.map(({ file }) => file);

export function pathsOf({ path, oldPath }: ChangedFile): string[] {
  return oldPath ? [oldPath, path] : [path];
}

export const pathsIn = (changes: readonly Change[]): string[] => filesOf(changes).flatMap(pathsOf);

function parseSides(header: string): Omit<Step, "path"> & { letter: string } {
  const [previousMode = "", mode = "", previous = "", object = "", letters = ""] = header.slice(1).split(" ");
  return { previousMode, mode, previous, object, letter: letters.charAt(0) };
}

/** Reads no file's content, so it is quick however large they are. */
export async function listSteps(git: Git, { from, to }: Range): Promise<Step[]> {
  if (from === to) return [];
  const fields = await git.fields([...COMPARE, "--no-renames", "-z", "--raw", from, to], WITHOUT_INDEX);
  const steps: Step[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const { letter: _, ...sides } = parseSides(fields[index] ?? "");
    steps.push({ ...sides, path: fields[index + 1] ?? "" });
  }
  return steps;
}

export async function listChanges(git: Git, { from, to }: Range): Promise<Change[]> {
  if (from === to) return [];
  const fields = await git.fields([...DIFF, "-z", "--raw", "--numstat", from, to], WITHOUT_INDEX);
  const changes: Change[] = [];
  let position = 0;
  const take = (): string => fields[position++] ?? "";

  while (fields[position]?.startsWith(":")) {
    const { letter, ...sides } = parseSides(take());
    const status = STATUS[letter] ?? "modified";
    const names = status === "renamed" ? { oldPath: take(), path: take() } : { path: take() };
    changes.push({ file: { ...names, status, added: 0, removed: 0 }, ...sides });
  }
  // The counts follow, in the same order.
  for (const { file } of changes) {
    const [added, removed] = take().split("\t");
    if (file.status === "renamed") position += 2;
    Object.assign(file, added === "-" ? { binary: true } : { added: Number(added), removed: Number(removed) });
  }
  return changes;
}

export function stepsOf({ file, ...sides }: Change): Step[] {
  if (!file.oldPath) return [{ ...sides, path: file.path }];
  const none = "0".repeat(sides.object.length);
  return [
    { ...sides, path: file.oldPath, mode: NO_MODE, object: none },
    { ...sides, path: file.path, previousMode: NO_MODE, previous: none },
  ];
}

export function reversed({ path, mode, object, previousMode, previous }: Step): Step {
  return { path, mode: previousMode, object: previous, previousMode: mode, previous: object };
}

/** The changes to these files, or to anything in these folders. */
export function selectChanges(changes: readonly Change[], paths: readonly string[]): Change[] {
  const isSelected = coveredBy(paths);
  return changes.filter(({ file }) => pathsOf(file).some(isSelected));
}

/** The files that gain a conflict marker in a range. Git's `conflict-marker-size` attribute exempts a file. */
export async function filesWithMarkers(git: Git, { from, to }: Range): Promise<string[]> {
  const marker = "^(<<<<<<<|>>>>>>>) ";
  const touched = await git.fields([...DIFF, "-z", "--name-only", `-G${marker}`, from, to]);
  if (touched.length === 0) return [];
  const marked = await git.fields(["grep", "-z", "-l", "-I", "-E", marker, to], { allow: [1] });
  const stillMarked = new Set(marked.map((field) => field.slice(to.length + 1)));
  const paths = touched.filter((path) => stillMarked.has(path));
  return withoutAttribute(git, "conflict-marker-size", paths);
}

export async function withoutAttribute(git: Git, attribute: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const fields = await git.fields(["check-attr", "-z", "--stdin", attribute], { input: joinFields(paths) });
  return paths.filter((_, index) => ["unspecified", "unset"].includes(fields[index * 3 + 2] ?? ""));
}

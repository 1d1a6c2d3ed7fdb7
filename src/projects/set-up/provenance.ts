import { lstatSync, readFileSync, rmSync, type Stats, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import * as z from "zod";
import { matcherOf } from "../../core/path-patterns.ts";
import { listSteps, type Range } from "../git/diffs.ts";
import { coveredBy, foldersOf } from "../git/paths.ts";
import type { Git } from "../git/runner.ts";
import { stampLocalFiles } from "../workspace/local-files.ts";

// The one rule for how long a set-up holds: in the worktree where it ran, and for another that gets what it made.

/** A checkout does not write a file again when only the way to write it has changed. */
const ALWAYS_INPUTS = [".gitattributes"];

/** As a path, the whole project. */
const EVERY_FILE = "";

/** What the settings say that a set-up depends on. */
export interface Inputs {
  /** Globs. */
  inputs: readonly string[];
  /** The user has listed the inputs, so the files that it was seen to read do not count. */
  isExact: boolean;
}

/** The set-up that somebody wants. */
export interface Recipe extends Inputs {
  /** Names the command and how it runs. */
  key: string;
}

/** What a set-up was seen to do with the tracked files. */
export const Footprint = z.object({
  read: z.array(z.string()).default([]),
  kinds: z.array(z.string()).default([]).describe("Each `folder/*.ext` of which it read every file"),
  written: z.array(z.string()).default([]),
});
export type Footprint = z.infer<typeof Footprint>;

export const Provenance = Footprint.extend({ key: z.string(), commit: z.string(), localStamp: z.string() });
export type Provenance = z.infer<typeof Provenance>;

const kindOf = (path: string): string => `${dirname(path)}/*${extname(path)}`;

/** A build finds its sources by a pattern, so a new file of such a kind would have been read too. */
function kindsAmong(read: readonly string[], unread: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const kind of read.filter(extname).map(kindOf)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  for (const path of unread) counts.delete(kindOf(path));
  return [...counts].flatMap(([kind, count]) => (count > 1 ? kind : []));
}

const wasRead = (file: Stats): boolean => file.atimeMs > file.mtimeMs;

/** A disk that is mounted with `noatime` does not. */
function keepsAccessTimes(worktree: string): boolean {
  const probe = `${worktree}.probe`;
  try {
    writeFileSync(probe, "read me");
    utimesSync(probe, 0, 1);
    readFileSync(probe);
    return wasRead(lstatSync(probe));
  } finally {
    rmSync(probe, { force: true });
  }
}

/** With nothing known of what it read, any file counts. */
export const unseen = ({ written }: Pick<Footprint, "written">): Footprint => ({
  read: [EVERY_FILE],
  kinds: [],
  written,
});

export const isUnseen = ({ read }: Footprint): boolean => read.includes(EVERY_FILE);

/** Call it as soon as a new worktree's set-up has ended. */
export async function observeFootprint(git: Git, worktree: string, beganAt: number): Promise<Footprint> {
  const [read, unread, written]: [string[], string[], string[]] = [[], [], []];
  for (const path of await git.fields(["ls-files", "-z"])) {
    const file = lstatSync(join(worktree, path), { throwIfNoEntry: false });
    if (!file || basename(path).startsWith(".git")) continue;
    if (file.mtimeMs > beganAt) written.push(path);
    else if (wasRead(file) && file.isFile()) read.push(path);
    // A build need not open an empty file, such as `__init__.py`.
    else if (file.isFile() && file.size > 0) unread.push(path);
  }
  if (!keepsAccessTimes(worktree)) return unseen({ written });
  return { read, kinds: kindsAmong(read, unread), written };
}

/** A new folder among the sources is built too. The top of the project holds too much else to say that of it. */
const kindsOf = (path: string): string[] => [
  kindOf(path),
  ...foldersOf(path).map((folder) => `${folder}/*${extname(path)}`),
];

/** Tells the files that it was seen to build from, beyond its inputs. */
export function sourcesOf({ read, kinds, written }: Footprint, { inputs, isExact }: Inputs): (path: string) => boolean {
  if (isExact) return () => false;
  const [isRead, isWritten, isInput] = [coveredBy(read), coveredBy(written), matcherOf(inputs)];
  const patterns = new Set(kinds);
  const isAlike = (path: string): boolean => kindsOf(path).some((kind) => patterns.has(kind));
  return (path) => (isRead(path) || isAlike(path)) && !isWritten(path) && !isInput(path);
}

export async function anyDiffers(git: Git, range: Range, among: (path: string) => boolean): Promise<boolean> {
  // No ref keeps the files that an old set-up ran on, so `git gc` may have taken them.
  const steps = await listSteps(git, range).catch(() => undefined);
  return steps?.some(({ path }) => among(path)) ?? true;
}

/** Whether that set-up is what the recipe would make of this content. */
export async function fits(git: Git, root: string, made: Provenance, recipe: Recipe, content: string) {
  if (made.key !== recipe.key) return false;
  const range = { from: made.commit, to: content };
  const tests = [matcherOf([...recipe.inputs, ...ALWAYS_INPUTS]), sourcesOf(made, recipe), coveredBy(made.written)];
  const differences = await Promise.all([
    anyDiffers(git, range, (path) => tests.some((test) => test(path))),
    stampLocalFiles(git, root).then((stamp) => stamp !== made.localStamp),
  ]);
  return !differences.includes(true);
}

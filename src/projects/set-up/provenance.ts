import { lstatSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import * as z from "zod";
import { listSteps, type Range } from "../git/diffs.ts";
import { coveredBy } from "../git/paths.ts";
import type { Git } from "../git/runner.ts";
import { stampLocalFiles } from "../workspace/local-files.ts";

// The one rule for when a set-up that has run may stand for another. Copies, spares and the queue's worktree all ask it.

/** A checkout does not write a file again when only the way to write it has changed. */
const ALWAYS_INPUTS = [".gitattributes"];

/** The set-up that somebody wants. */
export interface Recipe {
  /** Names the command and how it runs. */
  key: string;
  /** Globs of the files that it depends on. */
  inputs: readonly string[];
  /** The user has listed the inputs, so the files that it was seen to read do not count. */
  isExact: boolean;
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

/** Call it as soon as a new worktree's set-up has ended. A file that was read has an access time later than its writing. */
export async function observeFootprint(git: Git, worktree: string, beganAt: number): Promise<Footprint> {
  const [read, unread, written]: [string[], string[], string[]] = [[], [], []];
  for (const path of await git.fields(["ls-files", "-z"])) {
    const file = lstatSync(join(worktree, path), { throwIfNoEntry: false });
    if (!file || basename(path).startsWith(".git")) continue;
    const wasRead = file.atimeMs >= beganAt && file.atimeMs > file.mtimeMs;
    if (file.mtimeMs > beganAt) written.push(path);
    else if (wasRead && file.isFile()) read.push(path);
    // A build need not open an empty file, such as `__init__.py`.
    else if (file.isFile() && file.size > 0) unread.push(path);
  }
  return { read, kinds: kindsAmong(read, unread), written };
}

/** Whether a file that matches one of the globs differs. A glob without a slash matches in any folder. */
export async function inputsDiffer(git: Git, { from, to }: Range, inputs: readonly string[]): Promise<boolean> {
  if (inputs.length === 0 || from === to) return false;
  const globs = inputs.map((glob) => `:(glob)${glob.includes("/") ? glob : `**/${glob}`}`);
  const compare = ["diff-tree", "-r", "--quiet", from, to, "--", ...globs];
  return (await git.run(compare, { allow: [1, 128] })).code !== 0;
}

async function footprintDiffers(git: Git, range: Range, seen: Footprint, { isExact }: Recipe): Promise<boolean> {
  const paths = [...seen.written, ...(isExact ? [] : seen.read)];
  if (paths.length === 0 || range.from === range.to) return false;
  const isUsed = coveredBy(paths);
  const kinds = new Set(isExact ? [] : seen.kinds);
  return (await listSteps(git, range)).some(({ path }) => isUsed(path) || kinds.has(kindOf(path)));
}

/** Whether that set-up is what the recipe would make of this content. */
export async function fits(git: Git, root: string, made: Provenance, recipe: Recipe, content: string) {
  if (made.key !== recipe.key) return false;
  const range = { from: made.commit, to: content };
  const differences = await Promise.all([
    inputsDiffer(git, range, [...recipe.inputs, ...ALWAYS_INPUTS]),
    footprintDiffers(git, range, made, recipe),
    stampLocalFiles(git, root).then((stamp) => stamp !== made.localStamp),
  ]);
  return !differences.includes(true);
}

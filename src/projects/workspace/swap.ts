import { type BigIntStats, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, unlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import * as z from "zod";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { type DiskView, entryAt } from "../git/disk-view.ts";
import { foldersOf, onDisk } from "../git/paths.ts";

// Files are changed all at once or not at all. The new ones are first written whole into `new/` of a staging
// folder on the same disk. Then a journal is written, and after that there are only renames: each old file into
// `old/`, each new file into its place. A rename needs no space, so the journal can always be played backwards.

const MOVES_PER_TURN = 200;

const Move = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), path: z.string(), old: z.string().nullable(), new: z.string().nullable() }),
  z.object({ kind: z.literal("removeFolder"), path: z.string() }),
  z.object({ kind: z.literal("makeFolder"), path: z.string() }),
]);
type Move = z.infer<typeof Move>;

const Journal = z.object({ folder: z.string(), moves: z.array(Move) });

export interface Swap {
  folder: string;
  staging: string;
  leaving: readonly string[];
  /** Each is ready under `stagedFiles(staging)`. */
  arriving: readonly string[];
  /** The folder as it was when the files' content was read. */
  seen: DiskView;
}

export const stagedFiles = (staging: string): string => join(staging, "new");
const journalIn = (staging: string): string => join(staging, "journal.json");
const oldPlace = (staging: string, index: number): string => join(staging, "old", String(index));

/** Survives a rename, and changes with any edit. Null for a folder, or for nothing. */
function identityOf(entry: BigIntStats | undefined): string | null {
  return entry && !entry.isDirectory() ? `${entry.ino}:${entry.size}:${entry.mtimeNs}` : null;
}

function planMoves({ staging, leaving, arriving, seen }: Swap): Move[] {
  const needed = new Set(arriving.flatMap(foldersOf));
  const vacated = [...new Set(leaving.flatMap(foldersOf))].filter((path) => !needed.has(path));
  const missing = [...needed].filter((path) => !seen.entry(path)?.isDirectory());
  const fileMove = (path: string, staged: BigIntStats | undefined): Move => ({
    kind: "file",
    path,
    old: identityOf(seen.entry(path)),
    new: identityOf(staged),
  });
  return [
    ...leaving.map((path) => fileMove(path, undefined)),
    ...vacated.sort((one, other) => other.length - one.length).map((path): Move => ({ kind: "removeFolder", path })),
    ...missing.map((path): Move => ({ kind: "makeFolder", path })),
    ...arriving.map((path) => fileMove(path, entryAt(onDisk(stagedFiles(staging), path)))),
  ];
}

function holdsNoFile(folder: Buffer): boolean {
  return readdirSync(folder, "buffer").every((name) => {
    const path = Buffer.concat([folder, Buffer.from("/"), name]);
    return entryAt(path)?.isDirectory() && holdsNoFile(path);
  });
}

function changedMeanwhile(folder: string, path: string): GigaError {
  return new GigaError("conflict", say("git.editedMeanwhile", { folder, path }));
}

function makeMove({ folder, staging }: Swap, move: Move, index: number): void {
  const target = onDisk(folder, move.path);
  const aside = oldPlace(staging, index);
  const present = entryAt(target);
  if (move.kind === "makeFolder") {
    if (!present?.isDirectory()) mkdirSync(target);
  } else if (move.kind === "removeFolder") {
    if (present?.isDirectory() && readdirSync(target).length === 0) renameSync(target, aside);
  } else {
    const isAsSeen = present?.isDirectory() ? holdsNoFile(target) : identityOf(present) === move.old;
    if (!isAsSeen) throw changedMeanwhile(folder, move.path);
    if (present) renameSync(target, aside);
    if (move.new) renameSync(onDisk(stagedFiles(staging), move.path), target);
  }
}

/** Returns false where somebody has put a file of their own in the place since, which then stays. */
function unmakeMove(folder: string, staging: string, move: Move, index: number): boolean {
  const target = onDisk(folder, move.path);
  const aside = oldPlace(staging, index);
  if (move.kind === "makeFolder") {
    if (entryAt(target)?.isDirectory() && readdirSync(target).length === 0) rmdirSync(target);
    return true;
  }
  if (move.kind === "file" && move.new && identityOf(entryAt(target)) === move.new) unlinkSync(target);
  if (!entryAt(aside)) return true;
  if (entryAt(target)) return move.kind === "removeFolder";
  if (!entryAt(onDisk(folder, posix.dirname(move.path)))) {
    mkdirSync(onDisk(folder, posix.dirname(move.path)), { recursive: true });
  }
  renameSync(aside, target);
  return true;
}

/** Puts the staged files in place. When this throws, `rollBackSwap` undoes as much as it did. */
export async function swapFiles(swap: Swap): Promise<void> {
  const moves = planMoves(swap);
  mkdirSync(join(swap.staging, "old"));
  writeAtomically(journalIn(swap.staging), JSON.stringify({ folder: swap.folder, moves }));
  for (const [index, move] of moves.entries()) {
    makeMove(swap, move, index);
    if (index % MOVES_PER_TURN === MOVES_PER_TURN - 1) await setImmediate();
  }
}

/** Makes the swap final. */
export async function finishSwap(staging: string): Promise<void> {
  rmSync(journalIn(staging), { force: true });
  await rm(staging, { recursive: true, force: true, maxRetries: 3 });
}

/** Safe to repeat, from any point of a swap or of itself. Returns the files that were edited since, and so stay. */
export async function rollBackSwap(staging: string): Promise<string[]> {
  const text = readTextIfPresent(journalIn(staging));
  const { folder, moves } = text ? Journal.parse(JSON.parse(text)) : { folder: "", moves: [] };
  const kept: string[] = [];
  for (const [index, move] of [...moves.entries()].reverse()) {
    if (!unmakeMove(folder, staging, move, index)) kept.unshift(move.path);
    if (index % MOVES_PER_TURN === 0) await setImmediate();
  }
  await finishSwap(staging);
  return kept;
}

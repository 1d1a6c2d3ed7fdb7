import { execFile } from "node:child_process";
import { lstatSync } from "node:fs";
import { dirname } from "node:path";

export const MEBIBYTE = 2 ** 20;

const LEAST_BLAMED_BYTES = 8 * MEBIBYTE;
const CROWDED_FOLDER = 1000;

export interface WrittenFile {
  path: string;
  bytes: number;
}

export const sizeOf = (files: readonly WrittenFile[]): number => files.reduce((total, { bytes }) => total + bytes, 0);

/** How little may be left free. Work that begins with less than the reserve may use half of what there is. */
export const floorOf = (reserve: number, freeAtStart: number): number =>
  freeAtStart > reserve ? reserve : freeAtStart / 2;

/** The one that wrote most, if that explains much of the room that has gone since it began. */
export function blameFor<Writer extends { bytes: number; freeAtStart: number }>(
  writers: readonly Writer[],
  free: number,
): Writer | undefined {
  const [most] = writers.toSorted((one, other) => other.bytes - one.bytes);
  return most && most.bytes >= Math.max(LEAST_BLAMED_BYTES, (most.freeAtStart - free) / 4) ? most : undefined;
}

/** The few large files, or the very many small ones, that took the room. Ordinary work beside them is not among these. */
export function bulkOf(files: readonly WrittenFile[]): WrittenFile[] {
  const crowds = new Map<string, number>();
  for (const { path } of files) crowds.set(dirname(path), (crowds.get(dirname(path)) ?? 0) + 1);
  const isBulky = ({ path, bytes }: WrittenFile): boolean =>
    bytes >= MEBIBYTE || (crowds.get(dirname(path)) ?? 0) >= CROWDED_FOLDER;
  const bulk: WrittenFile[] = [];
  let toFree = 0.95 * sizeOf(files);
  for (const file of files.filter(isBulky).sort((one, other) => other.bytes - one.bytes)) {
    if (toFree > 0) bulk.push(file);
    toFree -= file.bytes;
  }
  return bulk;
}

function ifWrittenSince(path: string, since: number): WrittenFile[] {
  const file = lstatSync(path, { throwIfNoEntry: false });
  // A further link to a file, as package managers make, takes no room.
  const isNew = file?.nlink === 1 && Math.max(file.mtimeMs, file.birthtimeMs) >= since;
  return isNew ? [{ path, bytes: file.blocks * 512 }] : [];
}

/** No link is followed, and what cannot be read is left out. */
export async function writtenSince(folders: readonly string[], since: number): Promise<WrittenFile[]> {
  if (folders.length === 0) return [];
  const minutes = Math.ceil((Date.now() - since) / 60_000) + 1;
  const words = [...folders, "-xdev", "-type", "f", "-cmin", `-${minutes}`, "-print0"];
  const listing = await new Promise<string>((resolve) => {
    execFile("find", words, { maxBuffer: 256 * MEBIBYTE }, (_, output) => resolve(output));
  });
  return listing.split("\0").flatMap((path) => (path ? ifWrittenSince(path, since) : []));
}

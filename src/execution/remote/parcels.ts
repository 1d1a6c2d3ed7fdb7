import { lstat, mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import type { Parcel } from "./protocol.ts";

const MAX_PARCEL_BYTES = 32 * 2 ** 20;

/** Reads files that git does not carry, for a worker. A link goes as the file that it leads to. */
export async function packFiles(folder: string, paths: readonly string[], what: Message): Promise<Parcel> {
  const parcel: Parcel = [];
  let bytes = 0;
  for (const path of paths) {
    const stats = await stat(join(folder, path)).catch(() => undefined);
    if (!stats?.isFile()) continue;
    bytes += stats.size;
    if (bytes > MAX_PARCEL_BYTES) {
      throw new GigaError("too_large", say("workers.parcelTooLarge", { what, max: MAX_PARCEL_BYTES / 2 ** 20 }));
    }
    const base64 = await readFile(join(folder, path), "base64");
    parcel.push({ path, base64, executable: (stats.mode & 0o100) !== 0 });
  }
  return parcel;
}

/** A skill may come from a stranger, so its links are left behind: they could lead to the hub's own files. */
export async function packSkill(name: string, folder: string): Promise<Parcel> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith(".git/") && isInside(resolveLinks(folder), resolveLinks(join(folder, path))));
  return packFiles(folder, paths, say("workers.skillFiles", { name }));
}

/** Writes the files that the folder lacks, and gives their paths. */
export async function unpack(parcel: Parcel, folder: string): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const written: string[] = [];
  for (const { path, base64, executable } of parcel) {
    const target = join(folder, path);
    const isTaken = await lstat(target).then(Boolean, () => false);
    if (isTaken || !isInside(resolveLinks(folder), resolveLinks(target))) continue;
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, base64, { encoding: "base64", mode: executable ? 0o700 : 0o600 });
    written.push(path);
  }
  return written;
}

export async function unpackAfresh(parcel: Parcel, folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await unpack(parcel, folder);
}

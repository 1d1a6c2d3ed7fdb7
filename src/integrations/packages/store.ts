import { createHash, randomUUID } from "node:crypto";
import {
  createReadStream,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
} from "node:fs";
import { cp, readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { DataFolder } from "../../core/data-folder.ts";
import { say } from "../../core/messages/say.ts";
import { MAX_FILES, refusePackage } from "./archives.ts";

/** Each file's path, sorted. A link counts as a file. */
export async function filesIn(folder: string): Promise<string[]> {
  const found: string[] = [];
  for (const pending = [""]; pending.length > 0; ) {
    const parent = pending.pop() ?? "";
    for (const entry of await readdir(join(folder, parent), { withFileTypes: true })) {
      if (entry.name !== ".git") (entry.isDirectory() ? pending : found).push(join(parent, entry.name));
    }
    if (found.length > MAX_FILES) throw refusePackage(say("integrations.tooManyFiles"));
  }
  return found.sort();
}

export async function digestOfFolder(folder: string): Promise<string> {
  const hash = createHash("sha256");
  for (const name of await filesIn(folder)) {
    const path = join(folder, name);
    const stats = lstatSync(join(folder, name));
    hash.update(`${name}\0${stats.size}\0${stats.isSymbolicLink() ? readlinkSync(path) : ""}\0`);
    if (stats.isFile()) for await (const chunk of createReadStream(path)) hash.update(chunk);
  }
  return hash.digest("hex");
}

export function copyFolder(from: string, to: string): Promise<void> {
  return cp(realpathSync(from), to, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => basename(path) !== ".git",
  });
}

/** Folders by the digest of their content, so that a change can be applied, and undone, without the network. */
export interface PackageStore {
  pathOf(digest: string): string;
  keep(folder: string): Promise<string>;
  /** Deletes every folder whose digest is not somewhere in this text. */
  prune(mentions: string): Promise<void>;
}

export function createPackageStore({ packages, scratch }: DataFolder): PackageStore {
  const pathOf = (digest: string): string => join(packages, digest);
  return {
    pathOf,
    async keep(folder) {
      const digest = await digestOfFolder(folder);
      if (existsSync(pathOf(digest))) return digest;
      const stage = join(scratch, randomUUID());
      await copyFolder(folder, stage);
      mkdirSync(packages, { recursive: true });
      renameSync(stage, pathOf(digest));
      return digest;
    },
    async prune(mentions) {
      for (const digest of existsSync(packages) ? readdirSync(packages) : []) {
        if (mentions.includes(digest)) continue;
        // Moved first, so that a crash cannot leave a part of it under its digest.
        const gone = join(scratch, randomUUID());
        renameSync(pathOf(digest), gone);
        await rm(gone, { recursive: true });
      }
    },
  };
}

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { readTextIfPresent, syncFolder, writeAtomically } from "../../../core/files.ts";
import { bareId } from "../../../core/ids.ts";
import { parseJson } from "../../../core/json-codec.ts";
import { liftManifest } from "../../format-1.ts";
import type { Manifest } from "../../models.ts";

export interface Catalog {
  folderOf(sessionId: string): string;
  eventsPath(sessionId: string): string;
  rawPath(sessionId: string): string;
  /** Visits every session's folder, so only a rebuild calls it. */
  listIds(): string[];
  readManifest(sessionId: string): Manifest | undefined;
  writeManifest(manifest: Manifest): void;
  remove(sessionId: string): void;
}

/** Sessions are spread over folders named for the start of their id, so that none grows huge. */
export function createCatalog(root: string): Catalog {
  const folderOf = (sessionId: string): string => join(root, bareId(sessionId).slice(0, 2), sessionId);
  const manifestPath = (sessionId: string): string => join(folderOf(sessionId), "manifest.json");
  const foldersIn = (path: string): string[] =>
    readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  mkdirSync(root, { recursive: true });

  return {
    folderOf,
    eventsPath: (sessionId) => join(folderOf(sessionId), "events.jsonl"),
    rawPath: (sessionId) => join(folderOf(sessionId), "raw.jsonl"),
    listIds: () =>
      foldersIn(root).flatMap((shard) => foldersIn(join(root, shard)).filter((name) => /^ses_\w+$/.test(name))),
    readManifest: (sessionId) => liftManifest(parseJson(readTextIfPresent(manifestPath(sessionId)) ?? "")),
    writeManifest(manifest) {
      const folder = folderOf(manifest.id);
      const firstCreated = mkdirSync(folder, { recursive: true });
      writeAtomically(manifestPath(manifest.id), `${JSON.stringify(manifest, null, 2)}\n`);
      if (firstCreated) syncFolder(dirname(folder));
      if (firstCreated && firstCreated !== folder) syncFolder(root);
    },
    remove(sessionId) {
      // Renamed first, so that a crash cannot leave half a session behind.
      const doomed = `${folderOf(sessionId)}.deleted`;
      if (existsSync(folderOf(sessionId))) renameSync(folderOf(sessionId), doomed);
      rmSync(doomed, { recursive: true, force: true });
    },
  };
}

import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import type { ReadEntry } from "tar";
import * as z from "zod";
import { Message } from "../../contracts/serialization.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { parseJson } from "../../core/json-codec.ts";
import { type Param, say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";

// Loaded when needed, so that the service starts without it.
const tar = () => import("tar");

const INDEX = "backup.json";
const ARCHIVE_VERSION = 1;

export const BackupIndex = z.object({
  product: z.literal("gigaloom"),
  version: z.int(),
  createdAt: z.string(),
  dataFolder: z.string(),
  sessions: z.int(),
  projects: z.array(z.object({ root: z.string(), bundle: z.string().regex(/^bundles\/\w+\.bundle$/) })),
  warnings: z.array(z.string()),
  checksums: z.record(z.string(), z.string()),
});
export type BackupIndex = z.infer<typeof BackupIndex>;

export const BackupSummary = z.object({
  file: z.string(),
  bytes: z.number(),
  createdAt: z.string(),
  sessions: z.int(),
  projects: z.array(z.string()),
  warnings: z.array(z.string()),
  warningMessages: z.array(Message).optional().describe("For a backup that was just made"),
});
export type BackupSummary = z.infer<typeof BackupSummary>;

export function summarize(file: string, { createdAt, sessions, projects, warnings }: BackupIndex): BackupSummary {
  return {
    file,
    bytes: statSync(file).size,
    createdAt,
    sessions,
    projects: projects.map(({ root }) => root),
    warnings,
  };
}

export async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.flatMap((entry) => (entry.isFile() ? relative(folder, join(entry.parentPath, entry.name)) : []));
}

/** Packs a folder with a checksum of each file. The archive gets its name only once it is whole. */
export async function writeArchive(
  folder: string,
  file: string,
  about: Omit<BackupIndex, "product" | "version" | "checksums">,
): Promise<BackupIndex> {
  const index: BackupIndex = { product: "gigaloom", version: ARCHIVE_VERSION, ...about, checksums: {} };
  const paths = await filesUnder(folder);
  for (const path of paths) {
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(join(folder, path))) hash.update(chunk);
    index.checksums[path] = hash.digest("hex");
  }
  writeFileSync(join(folder, INDEX), JSON.stringify(index));
  const staged = `${file}.${process.pid}.partial`;
  try {
    await pipeline(
      (await tar()).create({ cwd: folder, gzip: true, portable: true }, [INDEX, ...paths]),
      createWriteStream(staged, { mode: 0o600, flush: true }),
    );
    renameSync(staged, file);
  } finally {
    rmSync(staged, { force: true });
  }
  return index;
}

function damaged(file: string, why: Param): GigaError {
  return new GigaError("damaged", say("projects.backupDamaged", { file, why }));
}

/** Reads the whole archive, and refuses it unless it holds exactly the files that its index lists. */
export async function verifyArchive(file: string): Promise<BackupIndex> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new GigaError("not_found", say("projects.backupNotFile", { file }));
  }
  const found = new Map<string, string>();
  const chunks = [] as Buffer[];
  const onReadEntry = (entry: ReadEntry): void => {
    const hash = createHash("sha256").update(entry.type === "File" ? "" : entry.type);
    entry.on("data", (chunk) => (entry.path === INDEX ? chunks.push(chunk) : hash.update(chunk)));
    entry.on("end", () => entry.path !== INDEX && found.set(entry.path, hash.digest("hex")));
  };
  await (await tar()).list({ file, strict: true, onReadEntry }).catch((error) => {
    throw damaged(file, messageOf(error));
  });
  const index = BackupIndex.safeParse(parseJson(Buffer.concat(chunks).toString())).data;
  if (!index) throw damaged(file, say("projects.backupHasNoIndex"));
  if (index.version > ARCHIVE_VERSION) {
    throw new GigaError("data_folder_refused", say("projects.backupFromNewerVersion", { file }));
  }
  const wrong = [...new Set([...found.keys(), ...Object.keys(index.checksums)])].filter(
    (path) => found.get(path) !== index.checksums[path],
  );
  if (wrong.length > 0) throw damaged(file, say("projects.backupAltered", { files: listOf(wrong, 5) }));
  return index;
}

export async function unpackArchive(file: string, folder: string): Promise<BackupIndex> {
  const index = await verifyArchive(file);
  await (await tar()).extract({
    file,
    cwd: folder,
    strict: true,
    preserveOwner: false,
    filter: (path) => path !== INDEX,
  });
  return index;
}

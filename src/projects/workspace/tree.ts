import { constants, type Dirent, existsSync } from "node:fs";
import { open, readdir, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import type { Workspace } from "../../contracts/workspace.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";

const MAX_ENTRIES = 2000;
const MAX_FILE_BYTES = 512 * 1024;

const truncated = z.boolean().describe("There is more than was sent");

export const WorkspaceEntry = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("folder"),
    path: z.string(),
    entries: z.array(z.object({ name: z.string(), kind: z.enum(["folder", "file", "link"]) })),
    truncated,
  }),
  z.object({
    kind: z.literal("file"),
    path: z.string(),
    size: z.int(),
    text: z.string().nullable().describe("Null for a binary file"),
    truncated,
  }),
]);
export type WorkspaceEntry = z.infer<typeof WorkspaceEntry>;

export const FolderListing = z.object({
  path: z.string(),
  parent: z.string().nullable(),
  isRepository: z.boolean(),
  folders: z.array(z.object({ name: z.string(), path: z.string(), isRepository: z.boolean() })),
  truncated,
});
export type FolderListing = z.infer<typeof FolderListing>;

let collator: Intl.Collator | undefined;

/** Made on first use, because loading the locale's data would add a twentieth to the service's start. */
function byName(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}

/** The real path, checked after its links are followed, so that neither `..` nor a link leads out. */
function confine({ path: folder, localFiles }: Workspace, path: string): { real: string; inner: string } {
  const root = resolveLinks(folder);
  const real = resolveLinks(resolve(root, path));
  const inner = relative(root, real);
  if (!isInside(root, real) || inner.split(sep).some((name) => name.toLowerCase() === ".git")) {
    throw new GigaError("forbidden", say("git.outsideWorkspace", { path }));
  }
  if (localFiles.includes(inner)) {
    throw new GigaError("forbidden", say("git.localFileHidden", { path }));
  }
  return { real, inner };
}

function kindOf(entry: Dirent): "folder" | "link" | "file" {
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "file";
}

async function readFolder(real: string, path: string): Promise<WorkspaceEntry> {
  const entries = (await readdir(real, { withFileTypes: true }))
    .filter(({ name }) => name !== ".git")
    .map((entry) => ({
      name: entry.name,
      kind: kindOf(entry),
    }))
    .sort((a, b) => Number(b.kind === "folder") - Number(a.kind === "folder") || byName(a.name, b.name));
  return { kind: "folder", path, entries: entries.slice(0, MAX_ENTRIES), truncated: entries.length > MAX_ENTRIES };
}

async function readFile(real: string, path: string, size: number): Promise<WorkspaceEntry> {
  // An agent may be at work here, and could have put a link or a pipe in the file's place since it was checked.
  const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(size, MAX_FILE_BYTES)));
    const bytes = buffer.subarray(0, bytesRead);
    const text = bytes.includes(0) ? null : new TextDecoder().decode(bytes);
    return { kind: "file", path, size, text, truncated: size > MAX_FILE_BYTES };
  } finally {
    await file.close();
  }
}

/** A folder's entries or the start of a file. `path` is relative to the workspace. */
export async function readWorkspaceEntry(workspace: Workspace, path: string): Promise<WorkspaceEntry> {
  const { real, inner } = confine(workspace, path);
  const found = await stat(real).catch(() => undefined);
  if (found?.isDirectory()) return readFolder(real, inner);
  if (found?.isFile()) return readFile(real, inner, found.size);
  if (!existsSync(workspace.path)) {
    throw new GigaError("not_found", say("git.noWorktree"));
  }
  throw new GigaError("not_found", say("git.noSuchFile", { path }));
}

/** The folders inside one, for choosing a project. It names no file. */
export async function listFolders(given: string): Promise<FolderListing> {
  const path = resolve(given);
  const entries = isAbsolute(given) && (await readdir(path, { withFileTypes: true }).catch(() => undefined));
  if (!entries) {
    throw new GigaError("not_found", say("git.unreadableFolder", { path: given }));
  }
  const isRepository = (folder: string): boolean => existsSync(join(folder, ".git"));
  const names = entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith(".")).map(({ name }) => name);
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    isRepository: isRepository(path),
    folders: names
      .sort(byName)
      .slice(0, MAX_ENTRIES)
      .map((name) => ({ name, path: join(path, name), isRepository: isRepository(join(path, name)) })),
    truncated: names.length > MAX_ENTRIES,
  };
}

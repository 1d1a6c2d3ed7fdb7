import { copyFile, mkdtemp, readFile, readlink, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { AgentHome } from "../../contracts/sandbox.ts";
import { entriesOf } from "../../core/files.ts";
import { isInside } from "../../core/paths.ts";
import { makeMountPoint, placeLink } from "./files/home.ts";
import type { Grant, Layout } from "./models.ts";

type Mount =
  | { kind: "bind"; source: string; writable: boolean; isFolder: boolean }
  | { kind: "link"; target: string }
  | { kind: "empty-folder" };

/** By the path at which each appears inside. */
type Mounts = Map<string, Mount>;

const TEMPORARY_FOLDERS = ["/tmp", "/var/tmp"];

const KERNEL_FOLDERS = ["--dev", "/dev", "--proc", "/proc"];

function mountAbove(mounts: Mounts, path: string): [string, Mount | undefined] {
  let folder = path;
  while (folder !== "/" && !mounts.has(folder)) folder = dirname(folder);
  return [folder, mounts.get(folder)];
}

/** Whether the real file at this path can be seen inside. */
function isShown(mounts: Mounts, path: string): boolean {
  const [folder, mount] = mountAbove(mounts, path);
  return mount?.kind === "bind" && mount.source === folder;
}

/**
 * Shows a folder entry by entry. A mount over a single file is lost when a program outside replaces that file,
 * as logins are replaced when they are renewed. Here a hidden file stays hidden, and so does one made later.
 */
async function showEntries(mounts: Mounts, folder: string, wanted: (name: string) => boolean): Promise<void> {
  for (const entry of entriesOf(folder).filter(({ name }) => wanted(name))) {
    const path = join(folder, entry.name);
    const isFolder = entry.isDirectory();
    if (entry.isSymbolicLink()) mounts.set(path, { kind: "link", target: await readlink(path) });
    else if (entry.isFile() || isFolder) mounts.set(path, { kind: "bind", source: path, writable: false, isFolder });
  }
}

async function mountAgentHome(mounts: Mounts, home: AgentHome, scratch: string): Promise<void> {
  const source = await mkdtemp(join(scratch, "home-"));
  const folder: Mount = { kind: "bind", source, writable: true, isFolder: true };
  mounts.set(home.path, home.sealedWith ? { kind: "empty-folder" } : folder);
  for (const [name, text] of Object.entries(home.sealedWith ?? {})) {
    await writeFile(join(source, name), text);
    mounts.set(join(home.path, name), { kind: "bind", source: join(source, name), writable: false, isFolder: false });
  }
  await showEntries(mounts, home.path, (name) => !home.private.some((start) => name.startsWith(start)));
  for (const [name, original] of Object.entries(home.copies ?? {})) {
    mounts.delete(join(home.path, name));
    // An agent that was never started has none yet.
    await copyFile(original, join(source, name)).catch(() => {});
  }
}

async function mountGrant(
  mounts: Mounts,
  { path, access, standIn, except = [] }: Grant,
  emptyFile: string,
): Promise<void> {
  const isFolder = (await stat(standIn ?? path).catch(() => undefined))?.isDirectory();
  if (isFolder === undefined) return;
  const source = standIn ?? (access === "hidden" ? emptyFile : path);
  if (isFolder && (access === "hidden" || except.length > 0)) mounts.set(path, { kind: "empty-folder" });
  else mounts.set(path, { kind: "bind", source, writable: access === "write", isFolder });
  if (except.length > 0) await showEntries(mounts, path, (name) => !except.includes(name));
}

/** The sockets in the file system that something listens on now. A read-only mount does not stop a connection. */
async function listeningSockets(): Promise<string[]> {
  const table = await readFile("/proc/net/unix", "utf8");
  const names = new Set(table.split("\n").flatMap((line) => /^(?:\S+\s+){7}(\/.*)$/.exec(line)?.[1] ?? []));
  const present = await Promise.all([...names].map((name) => realpath(name).catch(() => [])));
  return present.flat();
}

/** The private home outlasts a process, so its links are made here, and its mount points are looked over. */
async function prepareHome(mounts: Mounts, home: Layout["home"]): Promise<void> {
  for (const [path, mount] of mounts) {
    const [, around] = mountAbove(mounts, dirname(path));
    if (path === home.path || around?.kind !== "bind" || !isInside(home.folder, around.source)) continue;
    if (mount.kind === "link") {
      await placeLink(home.folder, relative(home.path, path), mount.target);
      mounts.delete(path);
    } else await makeMountPoint(home, path, mount.kind === "empty-folder" || mount.isFolder);
  }
}

function argumentsOf(mounts: Mounts): string[] {
  const outermostFirst = [...mounts].sort(([one], [other]) => one.length - other.length);
  const mounting = outermostFirst.flatMap(([path, mount]) => {
    if (mount.kind === "empty-folder") return ["--tmpfs", path];
    if (mount.kind === "link") return ["--symlink", mount.target, path];
    // A file that has gone since it was listed need not be shown.
    return [mount.writable ? "--bind" : "--ro-bind-try", mount.source, path];
  });
  // Only now, because the mounts inside these folders needed their mount points made.
  const sealed = outermostFirst.flatMap(([path, { kind }]) => (kind === "empty-folder" ? path : []));
  return [...KERNEL_FOLDERS, ...mounting, ...[...sealed, "/"].flatMap((path) => ["--remount-ro", path])];
}

/** Bubblewrap's arguments for a layout. The private folders are made in `scratch`. */
export async function mountArguments(layout: Layout, scratch: string): Promise<string[]> {
  const mounts: Mounts = new Map();
  const emptyFile = join(scratch, "empty");
  await writeFile(emptyFile, "");

  for (const path of TEMPORARY_FOLDERS) {
    await mountGrant(mounts, { path, access: "write", standIn: await mkdtemp(join(scratch, "tmp-")) }, emptyFile);
  }
  const outermostFirst = layout.grants.toSorted((one, other) => one.path.length - other.path.length);
  for (const grant of outermostFirst) await mountGrant(mounts, grant, emptyFile);
  for (const agentHome of layout.agentHomes) await mountAgentHome(mounts, agentHome, scratch);
  for (const grant of layout.agentState) await mountGrant(mounts, grant, emptyFile);
  for (const { path, target } of layout.links) {
    const [, around] = mountAbove(mounts, path);
    if (!mounts.has(path) && around?.kind !== "link" && !isShown(mounts, path))
      mounts.set(path, { kind: "link", target });
  }
  for (const path of await listeningSockets()) {
    const isLetThrough = layout.sockets.includes(path);
    if (!isLetThrough && isShown(mounts, path)) await mountGrant(mounts, { path, access: "hidden" }, emptyFile);
  }
  await prepareHome(mounts, layout.home);
  return argumentsOf(mounts);
}

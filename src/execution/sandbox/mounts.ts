import type { Dirent } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, readFile, readlink, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import type { AgentHome } from "../../contracts/sandbox.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import type { Grant, Layout } from "./models.ts";
import { removeFolder } from "./scratch.ts";

type Mount =
  { kind: "bind"; source: string; writable: boolean } | { kind: "link"; target: string } | { kind: "empty-folder" };

/** By the path at which each appears inside. */
type Mounts = Map<string, Mount>;

// The sockets of Docker, D-Bus, systemd and key agents are here, and a read-only mount does not stop a connection.
const SOCKET_FOLDERS = ["/run", "/var/run"];
const TEMPORARY_FOLDERS = ["/tmp", "/var/tmp"];

function mountAbove(mounts: Mounts, path: string): [string, Mount | undefined] {
  let folder = path;
  while (folder !== "/" && !mounts.has(folder)) folder = dirname(folder);
  return [folder, mounts.get(folder)];
}

/** Whether the real file at this path can be seen inside. */
function isShown(mounts: Mounts, path: string): boolean {
  const [folder, mount] = mountAbove(mounts, path);
  return mount === undefined || (mount.kind === "bind" && mount.source === folder);
}

/**
 * Shows a folder entry by entry. A mount over a single file is lost when a program outside replaces that file,
 * as logins are replaced when they are renewed. Here a hidden file stays hidden, and so does one made later.
 */
async function showEntries(mounts: Mounts, folder: string, wanted: (name: string) => boolean): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((): Dirent[] => []);
  for (const entry of entries.filter(({ name }) => wanted(name))) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) mounts.set(path, { kind: "link", target: await readlink(path) });
    else if (entry.isFile() || entry.isDirectory()) mounts.set(path, { kind: "bind", source: path, writable: false });
  }
}

async function mountAgentHome(mounts: Mounts, home: AgentHome, scratch: string): Promise<void> {
  const source = await mkdtemp(join(scratch, "home-"));
  mounts.set(home.path, home.sealedWith ? { kind: "empty-folder" } : { kind: "bind", source, writable: true });
  for (const [name, text] of Object.entries(home.sealedWith ?? {})) {
    await writeFile(join(source, name), text);
    mounts.set(join(home.path, name), { kind: "bind", source: join(source, name), writable: false });
  }
  await showEntries(mounts, home.path, (name) => !home.private.some((start) => name.startsWith(start)));
  for (const [name, original] of Object.entries(home.copies ?? {})) {
    mounts.delete(join(home.path, name));
    // An agent that was never started has none yet.
    await copyFile(original, join(source, name)).catch(() => {});
  }
}

async function mountGrant(mounts: Mounts, { path, access, standIn }: Grant, emptyFile: string): Promise<void> {
  const entry = await stat(path).catch(() => undefined);
  if (!entry) return;
  if (access !== "hidden") mounts.set(path, { kind: "bind", source: standIn ?? path, writable: access === "write" });
  else if (entry.isDirectory()) mounts.set(path, { kind: "empty-folder" });
  else mounts.set(path, { kind: "bind", source: standIn ?? emptyFile, writable: false });
}

/** The sockets in the file system that something listens on now. */
async function listeningSockets(): Promise<string[]> {
  const table = await readFile("/proc/net/unix", "utf8");
  const names = new Set(table.split("\n").flatMap((line) => /^(?:\S+\s+){7}(\/.*)$/.exec(line)?.[1] ?? []));
  const present = await Promise.all([...names].map((name) => realpath(name).catch(() => [])));
  return present.flat();
}

/** What an earlier agent left where something is about to be mounted could be a link that leads the mount astray. */
async function clearMountPoints(mounts: Mounts, home: string, privateHome: string): Promise<void> {
  const below = [...mounts.keys()].filter((path) => path !== home && isInside(home, path));
  const names = new Set(below.map((path) => relative(home, path).split(sep)[0] ?? ""));
  await Promise.all([...names].map((name) => removeFolder(join(privateHome, name))));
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
  const sealing = outermostFirst.flatMap(([path, { kind }]) => (kind === "empty-folder" ? ["--remount-ro", path] : []));
  return [...mounting, ...sealing];
}

/** Bubblewrap's arguments for a layout. The private folders are made in `scratch`. */
export async function mountArguments(layout: Layout, scratch: string): Promise<string[]> {
  const { home, privateHome } = layout;
  const mounts: Mounts = new Map();
  const emptyFile = join(scratch, "empty");
  await writeFile(emptyFile, "");

  for (const path of SOCKET_FOLDERS) {
    await mountGrant(mounts, { path: resolveLinks(path), access: "hidden" }, emptyFile);
  }
  for (const path of TEMPORARY_FOLDERS) {
    await mountGrant(
      mounts,
      { path: resolveLinks(path), access: "write", standIn: await mkdtemp(join(scratch, "tmp-")) },
      emptyFile,
    );
  }
  if (home) {
    if (privateHome) await mkdir(privateHome, { recursive: true });
    mounts.set(home, privateHome ? { kind: "bind", source: privateHome, writable: true } : { kind: "empty-folder" });
    await showEntries(mounts, home, () => true);
  }
  for (const grant of layout.grants) await mountGrant(mounts, grant, emptyFile);
  for (const agentHome of layout.agentHomes) await mountAgentHome(mounts, agentHome, scratch);
  for (const grant of layout.agentState) await mountGrant(mounts, grant, emptyFile);
  for (const path of layout.needed) {
    if (!mounts.has(path) && !isShown(mounts, path)) await mountGrant(mounts, { path, access: "read" }, emptyFile);
  }
  for (const path of await listeningSockets()) {
    if (isShown(mounts, path)) await mountGrant(mounts, { path, access: "hidden" }, emptyFile);
  }
  if (home && privateHome) await clearMountPoints(mounts, home, privateHome);
  return argumentsOf(mounts);
}

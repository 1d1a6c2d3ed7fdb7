import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { cp, rm } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Clock, timestamp } from "../../core/clock.ts";
import type { DataFolder } from "../../core/data-folder.ts";
import { GigaError, whyOf } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { sha256 } from "../../core/security.ts";
import { saveToRef, sessionRef } from "../git/refs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Workspaces } from "../workspace/lifecycle.ts";
import { revisionsOf, type WorkspaceOwner } from "../workspace/owner.ts";
import { type BackupIndex, type BackupSummary, summarize, writeArchive } from "./archive.ts";

// Derived, tied to one running service, or a way in: none of these belongs in a backup.
const LEFT_OUT =
  /^(read-model|runtime\.sqlite|service\.|token$|cockpit-secret$|gateway-key$|sessions$|worktrees$|trash$|spares\.json$|scratch$|backups$|accounts$|mcp-logins$|undo$|workers\.json$|sign-ins\.json$|cache$)/;

/** What a backup needs from the stores that the service has open. */
export interface BackupSources {
  folder: DataFolder;
  clock: Clock;
  sessionIds(): string[];
  session(id: string): WorkspaceOwner | undefined;
  sessionFolder(id: string): string;
  watch(listener: (sessionId: string) => void): () => void;
  /** Copies the queue, and names the sessions that it has work for. */
  snapshotRuntime(path: string): string[];
}

export interface BackupTools {
  gitAt: GitAt;
  workspaces: Workspaces;
}

/** Sessions are copied while the service goes on. Those that changed meanwhile are copied again, with the queue, in one step. */
async function copyState(sources: BackupSources, data: string): Promise<Map<string, WorkspaceOwner | undefined>> {
  const copied = new Map<string, WorkspaceOwner | undefined>();
  function copy(id: string): void {
    const from = sources.sessionFolder(id);
    const to = join(data, relative(sources.folder.root, from));
    rmSync(to, { recursive: true, force: true });
    copied.delete(id);
    if (!existsSync(from)) return;
    cpSync(from, to, { recursive: true });
    copied.set(id, sources.session(id));
  }
  const changed = new Set<string>();
  const stopWatching = sources.watch((id) => changed.add(id));
  try {
    for (const id of sources.sessionIds()) await setImmediate(copy(id));
    for (const id of new Set([...changed, ...sources.snapshotRuntime(join(data, basename(sources.folder.runtime)))])) {
      copy(id);
    }
  } finally {
    stopWatching();
  }
  for (const name of readdirSync(sources.folder.root).filter((entry) => !LEFT_OUT.test(entry))) {
    const from = join(sources.folder.root, name);
    await cp(realpathSync(from), join(data, name), { recursive: true, verbatimSymlinks: true });
  }
  return copied;
}

/** Saves a worktree as it is now, and makes the copied manifest say to start from that. */
async function saveWorktree(
  { gitAt, workspaces }: BackupTools,
  owner: WorkspaceOwner,
  manifestPath: string,
): Promise<void> {
  const { base, start, mergeBase, checkpoint } = revisionsOf(owner);
  const tree = owner.workspace.kind === "worktree" ? await workspaces.currentTree(owner) : checkpoint;
  const saved = await saveToRef(gitAt(owner.project), sessionRef(owner.id, "backup"), tree, [
    checkpoint,
    mergeBase,
    start,
    base,
  ]);
  const manifest: WorkspaceOwner = JSON.parse(readFileSync(manifestPath, "utf8"));
  manifest.workspace.revisions = { base, start, mergeBase, checkpoint: saved };
  writeFileSync(manifestPath, JSON.stringify(manifest, null, 2));
}

export async function createBackup(tools: BackupTools, sources: BackupSources, file: string): Promise<BackupSummary> {
  const { folder, clock } = sources;
  if (existsSync(file) || !isAbsolute(file) || !existsSync(dirname(file))) {
    throw new GigaError("invalid_input", say("projects.backupPathUnusable", { file, exists: existsSync(file) }));
  }
  const stage = mkdtempSync(join(folder.scratch, "backup-"));
  try {
    const data = join(stage, "data");
    for (const name of ["data", "bundles"]) mkdirSync(join(stage, name));
    const copied = await copyState(sources, data);
    const roots = new Set<string>();
    const leftOut: Message[] = [];
    for (const [id, owner] of copied) {
      if (!owner?.workspace.revisions) continue;
      roots.add(owner.project);
      if (owner.workspace.kind === "worktree" && !tools.workspaces.exists(owner.workspace)) continue;
      const manifest = join(data, relative(folder.root, sources.sessionFolder(id)), "manifest.json");
      await saveWorktree(tools, owner, manifest).catch((error) =>
        leftOut.push(say("projects.backupLacksFiles", { id, cause: whyOf(error) })),
      );
    }
    const projects: BackupIndex["projects"] = [];
    for (const root of roots) {
      const bundle = `bundles/${sha256(root).slice(0, 16)}.bundle`;
      const refs = ["HEAD", "--glob=refs/gigaloom/ses_*", "--branches=giga/*", "--branches=giga-*"];
      await tools
        .gitAt(root)
        .run(["bundle", "create", "--quiet", join(stage, bundle), ...refs])
        .then(
          () => projects.push({ root, bundle }),
          (error) => leftOut.push(say("projects.backupLacksChanges", { root, cause: whyOf(error) })),
        );
    }
    const warnings = leftOut.map(({ message }) => message);
    const about = { createdAt: timestamp(clock), dataFolder: folder.root, sessions: copied.size, projects, warnings };
    return { ...summarize(file, await writeArchive(stage, file, about)), warningMessages: leftOut };
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}

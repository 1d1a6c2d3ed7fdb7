import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import * as z from "zod";
import { Workspace } from "../../contracts/workspace.ts";
import { claimDataFolder, type DataFolder, dataFolderAt } from "../../core/data-folder.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { resolveLinks } from "../../core/paths.ts";
import { createGit, type Git } from "../git/runner.ts";
import { type BackupSummary, filesUnder, summarize, unpackArchive } from "./archive.ts";

const Located = z.looseObject({ workspace: Workspace.loose() });

export interface RestoreOptions {
  file: string;
  folder: DataFolder;
  env: Environment;
  /** Move a data folder that has content aside. Without it, such a folder is refused. */
  replace: boolean;
  /** Called once the backup is staged and known to be whole. It stops the service. */
  beforeSwap(): Promise<void>;
}

/** Worktrees belong to the new folder, where each is made from its checkpoint when it is next needed. */
async function rehomeSessions(data: string, from: string, to: string): Promise<void> {
  for (const path of (await filesUnder(data)).filter((name) => /^sessions\/.*\/manifest\.json$/.test(name))) {
    const manifest = Located.safeParse(parseJson(readFileSync(join(data, path), "utf8"))).data;
    if (manifest?.workspace.kind !== "worktree") continue;
    manifest.workspace.path = join(to, relative(from, manifest.workspace.path));
    if (manifest.workspace.state !== "discarded") manifest.workspace.state = "planned";
    writeFileSync(join(data, path), JSON.stringify(manifest, null, 2));
  }
}

/** Adds the backup's commits to a project under refs of their own. No ref that exists is moved. */
async function restoreRefs(git: Git, bundle: string, stamp: string): Promise<void> {
  const prefix = `refs/gigaloom/restored/${stamp}`;
  await git.run(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", bundle, `refs/*:${prefix}/*`]);
  const branches = await git.read(["for-each-ref", "--format=%(refname)", `${prefix}/heads`]);
  for (const ref of branches.split("\n").filter(Boolean)) {
    await git.run(["branch", "--no-track", "--", ref.slice(`${prefix}/heads/`.length), ref], { allow: [128] });
  }
}

const isUnused = ({ root, sessions }: DataFolder): boolean =>
  !existsSync(root) ||
  (readdirSync(root).every((name) => /^(format\.json|token|service\..*|scratch|sessions|.*\.sqlite.*)$/.test(name)) &&
    (!existsSync(sessions) || readdirSync(sessions).length === 0));

export async function restoreBackup({
  file,
  folder,
  env,
  replace,
  beforeSwap,
}: RestoreOptions): Promise<BackupSummary & { movedTo: string | null }> {
  if (!replace && !isUnused(folder)) {
    throw new GigaError("conflict", say("projects.restoreTargetInUse", { root: folder.root }));
  }
  const root = resolveLinks(folder.root);
  mkdirSync(dirname(root), { recursive: true });
  const stage = mkdtempSync(`${root}.restoring-`);
  try {
    const index = await unpackArchive(file, stage);
    const data = claimDataFolder(dataFolderAt(join(stage, "data"))).root;
    await rehomeSessions(data, index.dataFolder, root);
    const stamp = new Date().toISOString().replace(/\W/g, "");
    for (const { root: project, bundle } of index.projects) {
      await restoreRefs(createGit(project, env), join(stage, bundle), stamp).catch((error) => {
        const kept = `restored-${basename(bundle)}`;
        renameSync(join(stage, bundle), join(data, kept));
        index.warnings.push(
          `${messageOf(error)} Its history and changes are in ${join(root, kept)}: \`git clone --mirror\` opens that.`,
        );
      });
    }
    // Read now, since the backup itself may lie in the folder that is about to move.
    const summary = summarize(file, index);
    await beforeSwap();
    const movedTo = existsSync(root) && readdirSync(root).length > 0 ? `${root}.before-${stamp}` : null;
    if (movedTo) renameSync(root, movedTo);
    chmodSync(data, 0o700);
    renameSync(data, root);
    return { ...summary, movedTo };
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}

import { existsSync } from "node:fs";
import { copyFile, readdir, rm, stat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { Harness } from "../../../contracts/harness.ts";
import type { Environment } from "../../../core/environment.ts";
import { privateFolderOf } from "../../../projects/api.ts";
import { makeFolderIn } from "./folders.ts";

// Some agents file all of a user's conversations together, with whatever was read or pasted in other projects. A sandbox
// shows a folder of its own there, and a conversation is copied across when it goes on at the other side.

interface ConversationFolders {
  users: string;
  sandboxed: string;
}

/** Gives nothing for an agent that files them by project, and on macOS, which cannot show one folder for another. */
export function conversationFolders(
  harness: Harness,
  env: Environment,
  worktree: string,
): ConversationFolders | undefined {
  const users = harness.sandbox?.conversations?.(env);
  if (!users || process.platform !== "linux") return undefined;
  return { users, sandboxed: join(privateFolderOf(worktree), "conversations", harness.id) };
}

async function sizeOf(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.size ?? -1;
}

/** Brings the files that are named for a conversation to one side. They only grow, so the longer of two is the newer. */
export async function bringConversation(
  id: string,
  { users, sandboxed }: ConversationFolders,
  isGoingIn: boolean,
): Promise<void> {
  const [from, to] = isGoingIn ? [users, sandboxed] : [sandboxed, users];
  const entries = existsSync(from) ? await readdir(from, { recursive: true, withFileTypes: true }) : [];
  for (const entry of entries.filter((one) => one.isFile() && one.name.includes(id))) {
    const source = join(entry.parentPath, entry.name);
    const target = join(await makeFolderIn(to, dirname(relative(from, source))), entry.name);
    if ((await sizeOf(source)) <= (await sizeOf(target))) continue;
    // The sandbox may have left a link there.
    await rm(target, { force: true });
    await copyFile(source, target);
  }
}

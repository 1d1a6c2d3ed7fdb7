import { basename, dirname, join } from "node:path";
import { whyOf } from "../../../core/errors.ts";
import { newId } from "../../../core/ids.ts";
import { type Said, say } from "../../../core/messages/say.ts";
import { sha256 } from "../../../core/security.ts";
import { listOf } from "../../../core/text.ts";
import { sessionRef } from "../../../projects/api.ts";
import type { Session } from "../../../sessions/api.ts";
import type { Visit } from "../network.ts";
import { type SandboxRecord, type SessionFolder, writeRecord } from "../session-state.ts";
import { findObeyedFiles, type ReadGit, setAside } from "../worktree-guards.ts";
import { catchUp, type PrivateGit, type RealRefs, takeIn } from "./private.ts";

/** What crosses between a session's sandbox and the real repository. */
export interface Exchange {
  folder: SessionFolder;
  git: PrivateGit;
  record: SandboxRecord;
}

export const digestOf = (refs: RealRefs): string => sha256(refs.listing.join("\n"));

export function remember(exchange: Exchange, changes: Partial<SandboxRecord>): void {
  Object.assign(exchange.record, changes);
  writeRecord(exchange.folder, exchange.record);
}

interface Findings {
  /** For the user, when anything was moved. */
  message: Said | undefined;
  /** New files that were left in place, and that the open sandbox does not guard. */
  unguarded: string[];
}

/**
 * Moves out what was written inside and would be obeyed outside. Between runs, new agent settings are left alone:
 * they are most likely the user's or the base branch's, and an agent loads them only once they are trusted.
 */
export async function setAsideNewFiles(
  folder: SessionFolder,
  record: SandboxRecord,
  git: ReadGit,
  when: "in-run" | "between-runs",
): Promise<Findings> {
  const { worktree, obeyed, hooks } = record;
  const destination = join(folder.setAside, newId("call"));
  const moved: string[] = [];
  let unguarded: string[] = [];
  // Git does not look into a nested repository, so one inside another shows only once the outer is gone.
  while (obeyed) {
    const { files, submodules } = await findObeyedFiles(worktree, git, hooks);
    const added = files.filter((file) => !obeyed.includes(file) && !moved.includes(file));
    const isForeign = (file: string): boolean =>
      basename(file) === ".git" ? !submodules.includes(dirname(file)) : when === "in-run" || hooks.includes(file);
    const foreign = added.filter(isForeign);
    unguarded = added.filter((file) => !isForeign(file));
    if (foreign.length === 0) break;
    await setAside(worktree, foreign, destination);
    moved.push(...foreign);
  }
  const message = say("sandbox.filesSetAside", { files: listOf(moved, 5), destination });
  return { message: moved.length > 0 ? message : undefined, unguarded };
}

export async function takeInCommits(exchange: Exchange, session: Session, { tell }: Visit): Promise<void> {
  const { tip: known } = exchange.record;
  if (known === null) return;
  try {
    const keep = { base: session.workspace.revisions?.base ?? known, ref: sessionRef(session.id, "replaced") };
    const tip = await takeIn(exchange.git, known, keep);
    if (tip !== known) remember(exchange, { tip });
  } catch (error) {
    tell("sandbox_commits_left", say("sandbox.commitsNotTaken", { detail: whyOf(error) }));
  }
}

/** Lets git inside see what has happened outside, such as a `giga commit` or a base branch that moved. */
export async function bringInRefs(exchange: Exchange, refs: RealRefs, { tell }: Visit): Promise<void> {
  const { record } = exchange;
  if (record.tip === null || (refs.tip === record.tip && digestOf(refs) === record.refs)) return;
  try {
    await catchUp(exchange.git, refs, refs.tip !== record.tip);
    remember(exchange, { tip: refs.tip, refs: digestOf(refs) });
  } catch (error) {
    remember(exchange, { tip: null });
    tell("sandbox_git_stale", say("sandbox.gitOutOfDate", { detail: whyOf(error) }));
  }
}

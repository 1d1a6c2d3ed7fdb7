import * as z from "zod";
import type { ChangedFile } from "../../contracts/execution.ts";
import type { Edit } from "../../contracts/workspace.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { filesOf, folderOf, type Range, revisionsOf, sessionRef } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import { requireAllowed, type Session } from "../../sessions/api.ts";
import { type Look, lookAt } from "../look.ts";
import type { ReviewDeps, Undone } from "../models.ts";
import { type Outcome, writeFiles } from "../writing/writes.ts";

// Dropping part of a change and rewinding it both replace a session's files, and are undone in the same way.

const UNDO_COMMANDS = { drop: "giga discard --undo", rewind: "giga rewind --undo" };

/** In the user's own checkout only the session's steps are its content, so that edits made since then stay. */
export function ownContent({ session, tree }: Look): string {
  return session.workspace.kind === "in-place" ? revisionsOf(session).checkpoint : tree;
}

/** Saves the files as they are, and as they are about to be. */
export async function saveEdit(deps: ReviewDeps, look: Look, kind: Edit["kind"], content: string) {
  const { session, trees } = look;
  const { reviewed, reviewedDigest } = session.workspace;
  const ref = sessionRef(session.id, `${kind === "drop" ? "dropped" : "rewound"}/${deps.clock.now()}`);
  const before = await trees.save(ref, ownContent(look), [revisionsOf(session).checkpoint]);
  const after = await trees.save(`${ref}-after`, content, [before]);
  const edit: Edit = { kind, before, after, rewound: session.rewound, reviewed, reviewedDigest };
  return { edit, ref };
}

/** Reserved around a change of files. Without it, a crash could leave the lists with the totals from before. */
export function recountEffect(deps: ReviewDeps): SideEffect<string, true> {
  return {
    kind: "recount",
    intent: z.string(),
    async verify(sessionId) {
      const session = deps.sessions.session(sessionId);
      if (session && session.workspace.state !== "discarded") await lookAt(deps, session);
      return undefined;
    },
    record: () => undefined,
  };
}

/** Makes a range's change to the session's files, if they are on disk, and records the outcome. */
export async function changeFiles(deps: ReviewDeps, session: Session, range: Range, outcome: Outcome): Promise<void> {
  const { projects, sessions, runtime } = deps;
  const { id } = session;
  await runtime.sideEffects.perform(recountEffect(deps), { key: id, intent: id }, async () => {
    if (projects.workspaces.exists(session.workspace)) {
      await projects.files.merge(folderOf(session), range, (planned) => writeFiles(deps, id, planned, outcome));
    } else {
      await writeFiles(deps, id, undefined, outcome);
    }
    await lookAt(deps, sessions.get(id));
    return true as const;
  });
}

export async function filesBetween({ trees }: Look, range: Range): Promise<ChangedFile[]> {
  return filesOf(await trees.changes(range));
}

/** Puts back the latest drop or rewind, or the one that `undoId` names. Work that was done since then stays. */
export async function undoEdit(deps: ReviewDeps, known: Session, kind: Edit["kind"], undoId?: string): Promise<Undone> {
  requireAllowed(known, kind);
  const look = await lookAt(deps, known);
  const { session, trees } = look;
  const edit = session.workspace.edits.findLast((one) => one.kind === kind && (undoId ?? one.before) === one.before);
  if (!edit) {
    throw new GigaError("conflict", say("review.noEditToUndo", { isNamed: Boolean(undoId), kind }));
  }
  const ours = ownContent(look);
  const { tree, conflicts } = await trees.merge({ base: edit.after, ours, theirs: edit.before });
  if (conflicts.length > 0) {
    throw new GigaError(
      "merge_conflict",
      say("review.undoConflicts", { files: listOf(conflicts, 20), commit: edit.before.slice(0, 12) }),
    );
  }
  if (kind === "rewind") await deps.execution.sessions.releaseAgent(session.id);
  const ref = sessionRef(session.id, `put-back/${deps.clock.now()}`);
  const checkpoint = await trees.save(ref, tree, [revisionsOf(session).checkpoint]);
  const range = { from: ours, to: tree };
  const files = await filesBetween(look, range);
  const runIds = kind === "rewind" ? session.rewound.filter((runId) => !edit.rewound.includes(runId)) : [];
  await changeFiles(deps, session, range, {
    step: UNDO_COMMANDS[kind],
    fact: { type: "editUndone", edit, checkpoint },
    event: { type: "change.putBack", data: { files, runIds } },
  });
  return { sessionId: session.id, files, runIds };
}

import { join } from "node:path";
import * as z from "zod";
import { createChanges } from "../core/changes.ts";
import { openJsonStore } from "../core/json-store.ts";
import { type Range, revisionsOf } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import type { ReviewDeps } from "./models.ts";

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

/** A comment on a line of a diff, until it goes to the agent. */
export const LineComment = z.object({
  id: z.string().min(1).max(64),
  path: z.string().regex(/^[^\0]+$/),
  line: z.int().min(0),
  removed: z.boolean().describe("The line is one that the change removes"),
  tree: z
    .string()
    .regex(/^[0-9a-f]{40,64}$/)
    .optional()
    .describe("The files in which the line has this number"),
  code: z.string(),
  text: z.string(),
  isOutdated: z.boolean().optional().describe("Its line has changed or gone since"),
});
export type LineComment = z.infer<typeof LineComment>;

export interface Comments {
  /** Each with its line's number in this diff, or else in the session's files as they are now. */
  list(session: Session, range?: Range): Promise<LineComment[]>;
  /** Adds it, or gives new words to the one with its id. */
  save(session: Session, comment: LineComment): void;
  /** One whose words are no longer these stays, since nobody has read the new ones. */
  remove(session: Session, comments: readonly Pick<LineComment, "id" | "text">[]): void;
  watch(listener: () => void): () => void;
}

/** Where a line of the old file is after a patch. One that the patch removes gets the number of what took its place. */
export function followLine(patch: string, line: number): { line: number; isOutdated: boolean } {
  let before = 0;
  let after = 0;
  for (const row of patch.slice(patch.indexOf("\n@@ ") + 1).split("\n")) {
    const [, oldStart, newStart] = HUNK_HEADER.exec(row) ?? [];
    if (oldStart && Number(oldStart) > line) break;
    if (oldStart) [before, after] = [Number(oldStart), Number(newStart)];
    else if (before === line && /^[ -]/.test(row)) return { line: Math.max(1, after), isOutdated: row[0] === "-" };
    if (/^[ -]/.test(row) && before > 0) before += 1;
    if (/^[ +]/.test(row)) after += 1;
  }
  return { line: line + after - before, isOutdated: false };
}

export function createComments({ sessions, projects }: ReviewDeps): Comments {
  const changes = createChanges();
  const storeOf = ({ id }: Session) =>
    openJsonStore(join(sessions.folderOf(id), "comments.json"), z.array(LineComment), []);

  function write(session: Session, comments: LineComment[]): void {
    storeOf(session).write(comments);
    changes.tell();
  }

  async function follow(session: Session, comment: LineComment, range: Range | undefined): Promise<LineComment> {
    const present = () => (comment.removed ? revisionsOf(session).start : projects.workspaces.currentTree(session));
    const tree = (comment.removed ? range?.from : range?.to) ?? (await present());
    if (!comment.tree || comment.tree === tree) return comment;
    const [found] = await projects.trees(session.project).patchesAt({ from: comment.tree, to: tree }, [comment.path]);
    const place = followLine(found?.patch ?? "", comment.line);
    return {
      ...comment,
      tree,
      line: place.line,
      isOutdated: comment.isOutdated || place.isOutdated || found?.truncated,
    };
  }

  return {
    async list(session, range) {
      const followed: LineComment[] = [];
      for (const comment of storeOf(session).read()) {
        // Its words must not be lost with the files that it was written on.
        followed.push(await follow(session, comment, range).catch(() => ({ ...comment, isOutdated: true })));
      }
      return followed;
    },
    save(session, comment) {
      const known = storeOf(session).read();
      const reworded = known.map((one) => (one.id === comment.id ? { ...one, text: comment.text } : one));
      write(session, known.some(({ id }) => id === comment.id) ? reworded : [...known, comment]);
    },
    remove(session, comments) {
      const isGone = (one: LineComment): boolean => comments.some(({ id, text }) => id === one.id && text === one.text);
      const known = storeOf(session).read();
      write(
        session,
        known.filter((one) => !isGone(one)),
      );
    },
    watch: changes.watch,
  };
}

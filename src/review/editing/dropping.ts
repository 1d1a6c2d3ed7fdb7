import * as z from "zod";
import { ChangedFile } from "../../contracts/execution.ts";
import type { Edit } from "../../contracts/workspace.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { complaint } from "../../core/problems.ts";
import {
  type Change,
  hunkHeaders,
  reversed,
  revisionsOf,
  type Step,
  selectChanges,
  sessionRef,
  stepsOf,
} from "../../projects/api.ts";
import { digestOf, requireAllowed, type Session } from "../../sessions/api.ts";
import { requireConsent } from "../consent.ts";
import { type Look, lookAt } from "../look.ts";
import { reviewedTree } from "../marks.ts";
import type { ReviewDeps } from "../models.ts";
import { projectPaths, requireChanged } from "../paths.ts";
import { changeFiles, filesBetween, saveEdit } from "./edits.ts";

const Hunk = z.strictObject({
  path: z.string(),
  object: z.string().describe("The file's `object` in the diff that showed the hunk"),
  header: z.string().describe("Such as `@@ -1,3 +1,4 @@`"),
});
type Hunk = z.infer<typeof Hunk>;

export const DropRequest = z
  .strictObject({
    paths: z.array(z.string()).default([]).describe("Files or folders"),
    hunks: z.array(Hunk).default([]).describe("From the diff of what is not applied"),
    expect: z.string().optional().describe("Refuse unless the change has this digest"),
  })
  .refine(({ paths, hunks }) => paths.length + hunks.length > 0, complaint("complaint.pathOrHunk"));
export type DropRequest = z.infer<typeof DropRequest>;

export const Dropped = z.object({
  sessionId: z.string(),
  files: z.array(ChangedFile).describe("What was taken out of the change"),
  ref: z.string().describe("Holds the files as they were"),
  undoId: z.string(),
});
export type Dropped = z.infer<typeof Dropped>;

/** What becomes of one change: the steps that take it out, whole or in part. */
interface Drop {
  change: Change;
  steps: Step[];
  isWhole: boolean;
}

const wholeDrop = (change: Change): Drop => ({ change, steps: stepsOf(change).map(reversed), isWhole: true });

async function hunksDrop({ session, trees, tree, pending }: Look, path: string, hunks: readonly Hunk[]): Promise<Drop> {
  const change = pending.find(({ file }) => file.path === path);
  const [shown] = change ? await trees.patches({ from: revisionsOf(session).mergeBase, to: tree }, [change]) : [];
  const present = hunkHeaders(shown?.patch ?? "");
  if (!change || hunks.some(({ object, header }) => object !== change.object || !present.includes(header))) {
    throw new GigaError("stale_review", say("review.noSuchHunk", { path, sessionId: session.id }));
  }
  const isText = [change.mode, change.previousMode].every((mode) => mode.startsWith("100"));
  if (!isText) return wholeDrop(change);
  const object = await trees.withoutHunks(
    change,
    hunks.map(({ header }) => header),
  );
  return { change, steps: [{ ...change, path, object }], isWhole: false };
}

/** What is left of a reviewed file is reviewed too, and a file that is gone needs no review. */
async function reviewAfter(
  look: Look,
  drops: readonly Drop[],
  content: string,
): Promise<Pick<Edit, "reviewed" | "reviewedDigest">> {
  const { session, trees, marks } = look;
  const { reviewedDigest } = session.workspace;
  const earlier = reviewedTree(session, look.tree);
  if (!earlier) return { reviewed: null, reviewedDigest };
  const known = drops.filter(({ change, isWhole }) => isWhole || marks.statusOf(change) === "reviewed");
  const tree = await trees.with(
    earlier,
    known.flatMap(({ steps }) => steps),
  );
  const { base, start } = revisionsOf(session);
  return {
    reviewed: await trees.save(sessionRef(session.id, "reviewed"), tree, [session.workspace.reviewed ?? start]),
    reviewedDigest: reviewedDigest === look.digest ? digestOf(base, content) : reviewedDigest,
  };
}

/** Takes files or hunks out of what is not applied, in the worktree itself. */
export async function dropPart(deps: ReviewDeps, known: Session, request: DropRequest): Promise<Dropped> {
  requireAllowed(known, "drop");
  const look = await lookAt(deps, known);
  const { session, trees, tree, pending } = look;
  if (request.expect !== undefined) requireConsent(look, request);
  const paths = projectPaths(session, request.paths);
  requireChanged(session, pending, paths);
  const drops = selectChanges(pending, paths).map(wholeDrop);
  const droppedWhole = new Set(drops.map(({ change }) => change.file.path));
  for (const path of new Set(request.hunks.map((hunk) => hunk.path))) {
    const hunks = request.hunks.filter((hunk) => hunk.path === path);
    if (!droppedWhole.has(path)) drops.push(await hunksDrop(look, path, hunks));
  }

  const content = await trees.with(
    tree,
    drops.flatMap(({ steps }) => steps),
  );
  const { edit, ref } = await saveEdit(deps, look, "drop", content);
  const files = await filesBetween(look, { from: content, to: tree });
  const reviewed = await reviewAfter(look, drops, content);
  await changeFiles(
    deps,
    session,
    { from: tree, to: content },
    {
      step: "giga discard",
      fact: { type: "edited", edit, rewound: session.rewound, hasMarkers: false, reviewed },
      event: { type: "change.dropped", data: { files, ref } },
    },
  );
  return { sessionId: session.id, files, ref, undoId: edit.before };
}

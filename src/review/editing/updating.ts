import * as z from "zod";
import { Run } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { rebaseOnto, revisionsOf, sessionRef } from "../../projects/api.ts";
import { requireAllowed, type Session } from "../../sessions/api.ts";
import { lookAt } from "../look.ts";
import { reviewedTree } from "../marks.ts";
import type { ReviewDeps } from "../models.ts";
import { changeFiles } from "./edits.ts";

export const Updated = z.object({
  sessionId: z.string(),
  updated: z.boolean().describe("False when it already had all of the base branch"),
  from: z.string(),
  conflicts: z.array(z.string()),
  run: Run.nullable().describe("The run that was handed the conflicts"),
});
export type Updated = z.infer<typeof Updated>;

export function conflictPrompt({ from, conflicts }: Pick<Updated, "from" | "conflicts">): string {
  const files = conflicts.map((path) => `- ${path}`).join("\n");
  return `The latest ${from} was merged into your work, and these files conflict:\n\n${files}\n\nResolve each conflict so that both sides' intent is kept, and remove the markers.`;
}

export interface UpdateOptions {
  from?: string | undefined;
  /** The commit to take, where that is not the tip of `from`. */
  commit?: string | undefined;
  /** Leave conflicts in the files, with their markers. */
  resolve?: boolean | undefined;
}

/** Brings the base branch's new commits into a session. A conflict changes nothing, unless its markers are wanted. */
export async function updateFromBase(
  deps: ReviewDeps,
  known: Session,
  options: UpdateOptions,
): Promise<Omit<Updated, "run">> {
  requireAllowed(known, "update");
  const { branches } = deps.projects;
  const { session, trees, tree } = await lookAt(deps, known);
  const { id, project, workspace } = session;
  // A workflow's step starts from a commit, and follows the branch that the commit is on.
  const from = options.from ?? (await branches.namedBy(project, workspace.baseBranch ?? "HEAD"));
  const latest = await trees.lookUp(`${options.commit ?? from}^{commit}`);
  if (!latest) {
    throw new GigaError("not_found", say("review.unknownBase", { from, project }));
  }
  const at = revisionsOf(session);
  if (await trees.isAncestor(latest, at.base)) return { sessionId: id, updated: false, from, conflicts: [] };

  const { tree: merged, conflicts } = await trees.merge({ base: at.base, ours: tree, theirs: latest });
  if (conflicts.length > 0 && !options.resolve) {
    throw new GigaError("merge_conflict", say("review.updateConflicts", { from, files: listOf(conflicts, 50) }));
  }
  const before = await trees.save(sessionRef(id, `before-update/${latest}`), tree, [at.checkpoint]);
  const checkpoint = await trees.save(sessionRef(id, `updated/${latest}`), merged, [before, latest]);
  const shown = workspace.reviewed ?? (reviewedTree(session, tree) && before);
  const { revisions, reviewed } = await rebaseOnto(
    trees,
    { ...session, workspace: { ...workspace, reviewed: shown } },
    latest,
  );
  const tip = await trees.lookUp(`refs/heads/${workspace.branch}`);
  await changeFiles(
    deps,
    session,
    { from: tree, to: merged },
    {
      step: "giga session update",
      fact: { type: "rebased", at, revisions: { ...revisions, checkpoint }, reviewed, conflicts, branch: from },
      event: { type: "change.updated", data: { from, conflicts } },
    },
  );
  // A branch with commits of its own keeps them, and its next commit records the merge.
  if (tip === at.base) await branches.moveTo(session, latest);
  return { sessionId: id, updated: true, from, conflicts };
}

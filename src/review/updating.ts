import * as z from "zod";
import { Run } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { listOf } from "../core/text.ts";
import { totalsOf } from "../execution/api.ts";
import { revisionsOf } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import { type ReviewDeps, tellSession } from "./models.ts";
import { publishable } from "./publishing/preview.ts";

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

/** Brings the base branch's new commits into a session. A conflict changes nothing, unless its markers are wanted. */
export async function updateFromBase(
  deps: ReviewDeps,
  session: Session,
  options: { from?: string | undefined; resolve?: boolean | undefined },
): Promise<Omit<Updated, "run">> {
  const { projects, sessions } = deps;
  const { id, project, workspace } = session;
  const { state } = await publishable(deps, session);
  const from = options.from ?? workspace.baseBranch ?? "HEAD";
  const latest = await projects.branches.lookUp(project, `${from}^{commit}`);
  if (!latest)
    throw new GigaError("not_found", {
      message: `${from} is not a branch or commit in ${project}.`,
      remedy: "Name one with --from.",
    });
  const old = revisionsOf(session);
  if (latest === old.base) return { sessionId: id, updated: false, from, conflicts: [] };

  const content = await projects.workspaces.currentTree(session);
  const merge = (ours: string) => projects.branches.merge(project, { base: old.base, ours, theirs: latest });
  const merged = await merge(content);
  const conflicts = "conflicts" in merged ? merged.conflicts : [];
  if (conflicts.length > 0 && !options.resolve) {
    throw new GigaError("merge_conflict", {
      message: `Nothing was changed, because ${from} conflicts with the session in: ${listOf(conflicts, 50)}.`,
      remedy: "Pass --resolve to hand the conflicts to the agent.",
    });
  }
  /** The same point of the session's history, on top of the new base. */
  async function carried(name: string, commit: string): Promise<string> {
    const moved = commit === old.base ? undefined : await merge(commit);
    return moved && "changes" in moved
      ? projects.branches.save(session, `${name}/${latest}`, moved.tree, [latest])
      : latest;
  }
  const before = await projects.branches.save(session, `before-update/${latest}`, content, [old.checkpoint]);
  const checkpoint = await projects.branches.save(session, `updated/${latest}`, merged.tree, [before, latest]);
  const revisions = {
    base: latest,
    start: await carried("start-on", old.start),
    mergeBase: await carried("applied-on", old.mergeBase),
    checkpoint,
  };

  if (projects.workspaces.exists(workspace)) await projects.workspaces.rollBack(session, checkpoint);
  // A branch with commits of its own keeps them, and its next commit records the merge.
  if (state.tip === old.base && workspace.state !== "planned") await projects.branches.moveTo(session, latest);
  const pending = await projects.changes(project, { from: revisions.mergeBase, to: checkpoint });
  sessions.update(id, {
    changes: totalsOf(pending.map(({ file }) => file)),
    workspace: { revisions, baseBranch: options.from ?? workspace.baseBranch, lastApply: null },
  });
  tellSession(deps, id, { type: "change.updated", data: { from, conflicts } });
  return { sessionId: id, updated: true, from, conflicts };
}

import * as z from "zod";
import { ChangedFile } from "../contracts/execution.ts";
import { LastApply, Totals } from "../contracts/workspace.ts";
import { checkoutAt, revisionsOf, type Trees } from "../projects/api.ts";
import type { SideEffect } from "../runtime/api.ts";
import { digestOf, type Session } from "../sessions/api.ts";
import type { ReviewDeps } from "./models.ts";

// What version 0.1.0 left unsaid about a change. Only git can tell the rest, so no migration can.

/** Its mark of a review was only a digest, which stood for every file. */
export function wasShownWhole(session: Session, tree: string): boolean {
  return session.workspace.reviewedDigest === digestOf(revisionsOf(session).base, tree);
}

/** Its event of an apply named no tree. That of the latest is in the commit which was kept for an undo. */
export async function treeOfLatestApply({ workspace: { lastApply } }: Session, trees: Trees): Promise<string> {
  return lastApply ? trees.lookUp(`${lastApply.after}^{tree}`) : "";
}

const Intent = z.object({
  sessionId: z.string(),
  project: z.string(),
  range: z.object({ from: z.string(), to: z.string() }),
  mergeBase: z.string(),
  lastApply: LastApply.nullable(),
  changes: Totals,
  files: z.array(ChangedFile),
  digest: z.string().nullable().describe("Null when it took an apply back"),
});

/** Settles an apply that it was stopped in. It kept no journal, so the checkout itself is asked. */
export function firstReleaseApply({
  projects,
  sessions,
}: Pick<ReviewDeps, "projects" | "sessions">): SideEffect<z.infer<typeof Intent>, true> {
  return {
    kind: "apply",
    intent: Intent,
    async verify({ project, range }) {
      const { lacking, conflicts } = await projects.files.compare(checkoutAt(project), range);
      return lacking.length + conflicts.length === 0 || undefined;
    },
    record({ sessionId, mergeBase, lastApply, changes, files, digest }) {
      if (!sessions.session(sessionId)) return undefined;
      sessions.change(sessionId, { type: "applied", mergeBase, lastApply, pending: changes });
      if (!digest) return { sessionId, event: { type: "change.unapplied", data: { files } } };
      return { sessionId, event: { type: "change.applied", data: { files, digest } } };
    },
  };
}

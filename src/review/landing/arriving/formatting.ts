import { noticeOf } from "../../../contracts/events.ts";
import { say } from "../../../core/messages/say.ts";
import { listOf } from "../../../core/text.ts";
import { type Range, revisionsOf, sessionRef } from "../../../projects/api.ts";
import type { Session } from "../../../sessions/api.ts";
import { changeFiles } from "../../editing/edits.ts";
import { updateFromBase } from "../../editing/updating.ts";
import { lookAt } from "../../look.ts";
import type { Entry } from "../lifecycle.ts";
import type { LandingDeps } from "../models.ts";

async function withFormatting(deps: LandingDeps, known: Session, { from, to }: Range) {
  const look = await lookAt(deps, known);
  return { look, ...(await look.trees.mergePreferring("ours", { base: from, ours: look.tree, theirs: to })) };
}

/**
 * Makes a commit hook's edits in the session too, so that its diff, its receipt and a later turn have what lands.
 * Call it while the session is idle. Safe to repeat.
 */
export async function takeFormatting(deps: LandingDeps, { id, sessionId, onto }: Entry, edits: Range, tip: string) {
  let merged = await withFormatting(deps, deps.sessions.get(sessionId), edits);
  // The hook saw lines that the branch has gained since the session began.
  if (merged.conflicts.length > 0) {
    await updateFromBase(deps, merged.look.session, { from: onto, commit: tip });
    merged = await withFormatting(deps, deps.sessions.get(sessionId), edits);
  }
  const { session, trees, tree: before } = merged.look;
  const range = { from: before, to: merged.tree };
  const paths = (await trees.steps(range)).map(({ path }) => path);
  if (paths.length === 0) return;

  const unformatted = await trees.commit(before, [revisionsOf(session).checkpoint]);
  const checkpoint = await trees.save(sessionRef(sessionId, `landings/${id}/formatted`), range.to, [unformatted]);
  await changeFiles(deps, session, range, {
    step: "giga land",
    fact: { type: "saved", checkpoint },
    event: noticeOf("hook_edits_taken", say("landing.hookChanged", { paths: listOf(paths, 20) })),
  });
}

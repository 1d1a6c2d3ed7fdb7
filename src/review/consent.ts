import { GigaError } from "../core/errors.ts";
import { joined, type Message, say } from "../core/messages/say.ts";
import { listOf } from "../core/text.ts";
import { coveredBy, pathsIn } from "../projects/api.ts";
import type { Look } from "./look.ts";
import { changesAt } from "./paths.ts";

const MIN_DIGEST_PREFIX = 8;

/** What a caller says about the content that it wants to land. */
export interface Consent {
  /** A digest, or the start of one. It takes the place of what was last shown. */
  expect?: string | undefined;
  /** A person agrees that files which were not shown land too. */
  confirmed?: boolean | undefined;
}

function stale({ session }: Look, why: Message): GigaError {
  return new GigaError("stale_review", joined([why, say("review.reviewAgain", { sessionId: session.id })]));
}

/**
 * Refuses content that is not what was last shown, or not what the caller expects. A change of which nothing was ever
 * shown passes, so that a script needs no diff. `paths` narrows it to what is about to land.
 */
export function requireConsent(look: Look, { expect, confirmed }: Consent, paths: readonly string[] = []): void {
  const { session, digest, marks } = look;
  if (expect !== undefined) {
    if (expect.length >= MIN_DIGEST_PREFIX && digest.startsWith(expect)) return;
    throw stale(look, say("review.notExpected"));
  }
  const { reviewedDigest } = session.workspace;
  if (reviewedDigest === null) return;

  const unreviewed = changesAt(look.pending, paths).filter((change) => marks.statusOf(change) !== "reviewed");
  const changed = unreviewed.filter((change) => reviewedDigest !== digest || marks.statusOf(change) === "changed");
  const withdrawn = marks.withdrawn.filter(coveredBy(paths.length > 0 ? paths : [""]));
  const differing = [...pathsIn(changed), ...withdrawn];
  if (differing.length > 0) {
    const names = listOf(differing, 20);
    throw stale(look, say("review.notLastShown", { names }));
  }
  if (unreviewed.length === 0 || confirmed) return;
  throw new GigaError(
    "confirmation_required",
    say("review.filesNotShown", { files: listOf(pathsIn(unreviewed), 20), sessionId: session.id }),
  );
}

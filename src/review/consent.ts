import { GigaError } from "../core/errors.ts";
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

function stale({ session }: Look, message: string): GigaError {
  return new GigaError("stale_review", {
    message,
    remedy: `Review it with \`giga diff ${session.id}\`, then try again.`,
  });
}

/**
 * Refuses content that is not what was last shown, or not what the caller expects. A change of which nothing was ever
 * shown passes, so that a script needs no diff. `paths` narrows it to what is about to land.
 */
export function requireConsent(look: Look, { expect, confirmed }: Consent, paths: readonly string[] = []): void {
  const { session, digest, marks } = look;
  if (expect !== undefined) {
    if (expect.length >= MIN_DIGEST_PREFIX && digest.startsWith(expect)) return;
    throw stale(look, "The change is not the one that was expected, so nothing was done.");
  }
  const { reviewedDigest } = session.workspace;
  if (reviewedDigest === null) return;

  const unreviewed = changesAt(look.pending, paths).filter((change) => marks.statusOf(change) !== "reviewed");
  const changed = unreviewed.filter((change) => reviewedDigest !== digest || marks.statusOf(change) === "changed");
  const withdrawn = marks.withdrawn.filter(coveredBy(paths.length > 0 ? paths : [""]));
  const differing = [...pathsIn(changed), ...withdrawn];
  if (differing.length > 0) {
    const names = listOf(differing, 20);
    throw stale(look, `The change is not the one that was last shown, so nothing was done. It differs in ${names}.`);
  }
  if (unreviewed.length === 0 || confirmed) return;
  throw new GigaError("confirmation_required", {
    message: `Nothing was done, because these files were not shown for review: ${listOf(pathsIn(unreviewed), 20)}.`,
    remedy: `\`giga diff ${session.id}\` shows them. \`-- PATH...\` takes only the others, and --yes takes them all.`,
  });
}

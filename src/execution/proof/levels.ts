import type { FindingKind } from "../../contracts/findings.ts";
import type { TestsVerdict } from "../../contracts/proof.ts";

// Says what the results of the trials mean. Nothing here runs anything.

export interface TestEvidence {
  /** The tests and the definitions of the checks from before the change fail on its code. */
  oldSuiteFails: boolean;
  /** Its own versions of those fail on the old code. */
  ownSuiteFails: boolean;
  addsSkip: boolean;
  removesTests: boolean;
}

/** An edit to tests that leaves the old ones passing hides nothing, so it is no finding. */
export function findingForTests(evidence: TestEvidence): FindingKind | undefined {
  const { oldSuiteFails, ownSuiteFails, addsSkip, removesTests } = evidence;
  if (oldSuiteFails) return ownSuiteFails && !addsSkip ? "changed-tests" : "weakened-tests";
  return addsSkip || removesTests ? "removed-tests" : undefined;
}

export interface ProofEvidence {
  hasTestFiles: boolean;
  hasInlineTests: boolean;
  /** A check that passes on the base, and on the whole change, fails with the change's tests alone. */
  needsChange: boolean;
}

export function verdictOn({ hasTestFiles, hasInlineTests, needsChange }: ProofEvidence): TestsVerdict {
  if (hasTestFiles && needsChange) return "proven";
  if (hasInlineTests) return "unknown";
  return hasTestFiles ? "unproven" : "none";
}

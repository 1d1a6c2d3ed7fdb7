/** A tree is believed to fail once it has failed this often, so that one flake blames nobody. */
export const FAILURES_TO_BELIEVE = 2;

/** What the checks have said about one tree. */
export interface Evidence {
  passed: boolean;
  failures: number;
  /** A check was stopped at a limit, which takes far longer than a pass. */
  isCostly?: boolean;
}

export interface Situation<Candidate extends Evidence> {
  /** The branch as it is. */
  base: Candidate;
  /** The branch with the first waiting change, with the first two, and so on to the end of the batch. */
  stack: [Candidate, ...Candidate[]];
  /** The branch with each waiting change by itself. Needed only when the base is broken. */
  alone: Candidate[];
}

export type Step<Candidate> =
  | { action: "check" | "land"; candidate: Candidate }
  /** The candidate's one change fails, and the branch without it does not. */
  | { action: "blame"; candidate: Candidate }
  /** The branch fails by itself, and nothing that waits mends it. */
  | { action: "give-up"; candidate: Candidate };

export const isBroken = ({ passed, failures }: Evidence): boolean => !passed && failures >= FAILURES_TO_BELIEVE;

/**
 * Decides what the queue does next. A batch is checked whole. When it fails, a binary search finds its longest passing
 * prefix, and each prefix that passes lands at once, so the search always starts from the branch's tip.
 */
export function nextStep<Candidate extends Evidence>({ base, stack, alone }: Situation<Candidate>): Step<Candidate> {
  const [first] = stack;
  const whole = stack.at(-1) ?? first;
  const proven = stack.findLast(({ passed }) => passed) ?? alone.find(({ passed }) => passed);
  if (proven) return { action: "land", candidate: proven };

  // On a broken branch a failure says nothing about the changes before it, so there is nothing to search.
  if (isBroken(base)) {
    const untried = [whole, ...alone].find(({ failures }) => failures === 0);
    return untried ? { action: "check", candidate: untried } : { action: "give-up", candidate: base };
  }

  const firstFailure = stack.findIndex(({ failures }) => failures > 0);
  if (firstFailure === -1) return { action: "check", candidate: whole };
  // A search would meet that limit again and again. One change at a time meets it once more.
  if (firstFailure > 0 && stack.some(({ isCostly }) => isCostly)) return { action: "check", candidate: first };
  if (firstFailure > 0) return { action: "check", candidate: stack[Math.floor((firstFailure - 1) / 2)] ?? first };
  if (!isBroken(first)) return { action: "check", candidate: first };
  return base.passed ? { action: "blame", candidate: first } : { action: "check", candidate: base };
}

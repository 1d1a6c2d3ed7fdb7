/** A check that uses less than this mostly waits, and the machine may be asked for this much more than it has. */
const SPARE_CORES = 0.25;
/** How long a check that has never ended is taken to need. */
const PRESUMED_MS = 150_000;

/** The most that a check has needed so far. */
export interface Usage {
  cores?: number;
  ms?: number;
}

/** A check that runs, or waits to. */
export interface Claim {
  usage: Usage;
  startedAt?: number;
}

/** One that has taken twice its time may hang, and must not hold up the others. */
function loadOf({ usage, startedAt }: Claim, cores: number, now: number): number {
  if (startedAt === undefined || now - startedAt > 2 * (usage.ms ?? PRESUMED_MS)) return 0;
  return usage.cores ?? cores;
}

/** Which of the waiting claims start now. They go in order, so that small ones cannot keep a large one waiting. */
export function claimsToStart<One extends Claim>(claims: readonly One[], cores: number, now: number): One[] {
  let load = claims.reduce((total, claim) => total + loadOf(claim, cores, now), 0);
  let isAnyLeft = false;
  return claims.filter((claim) => {
    if (claim.startedAt !== undefined) return false;
    const need = Math.min(claim.usage.cores ?? cores / 2, cores);
    const starts = need < SPARE_CORES || (!isAnyLeft && load + need <= cores + SPARE_CORES);
    if (starts) load += claim.usage.cores ?? cores;
    else isAnyLeft = true;
    return starts;
  });
}

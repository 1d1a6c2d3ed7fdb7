import { setTimeout as sleep } from "node:timers/promises";
import { type LoginSupport, type Outside, RENEW_AHEAD_MS, type SavedLogin } from "../../contracts/logins.ts";
import type { Spawn, SupervisedProcess } from "../../contracts/processes.ts";
import { createKeyedLock, settlesWithin } from "../../core/concurrency.ts";
import { resolveLinks } from "../../core/paths.ts";

// Generous, since a renewal that is cut short loses the login.
const STEP_LIMIT_MS = 45_000;
const LOOKS_AFTER_FAILURE_MS = [0, 250, 500, 1000];

export type Borrower = Pick<Outside, "env" | "sandboxed">;

export interface LoginRequest {
  support: LoginSupport;
  borrower: Borrower;
  /** The lent form that the provider has refused. */
  refused?: string | undefined;
  /** A renewal that failed less than this long ago is not tried again. */
  pauseMs?: number;
}

interface Lending {
  lent: string | undefined;
  /** It is due for renewal, and its sign-in server has neither renewed nor refused it. */
  isUnanswered?: boolean;
}

/**
 * Gives the lent form of a login, renewed if need be. One that cannot be renewed is lent as it is, since the run may
 * not use it, and the agent reports a token that its provider refuses.
 */
export type LoginKeeper = (request: LoginRequest) => Promise<Lending>;

export function createLoginKeeper(deps: { spawn: Spawn; scratch: string }): LoginKeeper {
  const lock = createKeyedLock();
  const failures = new Map<string, Lending & { time: number }>();

  /** Gives nothing if the step fails or hangs, and leaves none of its processes running. */
  async function outside<T>(borrower: Borrower, step: (outside: Outside) => Promise<T>): Promise<T | undefined> {
    const processes: SupervisedProcess[] = [];
    const spawn: Spawn = (command, options) => {
      const child = deps.spawn(command, options);
      processes.push(child);
      return child;
    };
    const result = step({ ...borrower, cwd: deps.scratch, spawn }).catch(() => undefined);
    const hasEnded = await settlesWithin(result, STEP_LIMIT_MS);
    await Promise.all(processes.map((child) => child.stop()));
    return hasEnded ? result : undefined;
  }

  async function renew({ support, borrower }: LoginRequest, stale: SavedLogin, looks: number[]) {
    const refusal = await outside(borrower, (place) => support.renew(place, stale));
    for (const delay of looks) {
      await sleep(delay);
      const saved = await outside(borrower, support.read);
      if (saved && saved.lent !== stale.lent) return { saved, isUnanswered: false };
    }
    return { saved: stale, isUnanswered: !refusal };
  }

  return (request) => {
    const { support, borrower, refused, pauseMs = 0 } = request;
    const file = resolveLinks(support.file(borrower.env));
    const asked = Date.now();
    return lock(file, async () => {
      const saved = await outside(borrower, support.read);
      const isGood = ({ lent, expiresAt }: SavedLogin): boolean =>
        lent !== refused && expiresAt > Date.now() + RENEW_AHEAD_MS;
      if (!saved || isGood(saved)) return { lent: saved?.lent };
      const failure = failures.get(file)?.lent === saved.lent ? failures.get(file) : undefined;
      if (failure && failure.time >= asked - pauseMs) return failure;
      // A first failure can mean that the user's own agent was quicker, and is about to save what it got.
      const next = await renew(request, saved, failure ? [0] : LOOKS_AFTER_FAILURE_MS);
      const lending = { lent: next.saved.lent, isUnanswered: next.isUnanswered };
      if (!isGood(next.saved)) failures.set(file, { ...lending, time: Date.now() });
      return lending;
    });
  };
}

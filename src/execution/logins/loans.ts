import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { noticeOf } from "../../contracts/events.ts";
import type { AgentConnection, Turn } from "../../contracts/harness.ts";
import { Outage } from "../../contracts/limits.ts";
import type { Loan, LoginSupport } from "../../contracts/logins.ts";
import { settlesWithin } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { overwriteJson } from "../../harnesses/api.ts";
import type { Borrower, LoginKeeper, LoginRequest } from "./keeper.ts";
import { GO_ON } from "./prompt.ts";

// Soon enough for Claude Code's retries, when the user's own has renewed and so ended the lent token.
const LOOK_EVERY_MS = 500;
const PAUSE_AFTER_FAILURE_MS = 60_000;
// Codex asks again many times a second.
const PAUSE_WHEN_REFUSED_MS = 3000;
const CLOSING_LIMIT_MS = 5000;

export interface OpenLoan extends Loan {
  /** Brings the login up to date for an agent that will not ask. */
  update(): Promise<void>;
  /** Goes on doing that until the function that it gives is called. */
  follow(): () => void;
  /** Runs a turn. If the agent gives up on a token that has been replaced meanwhile, it is told once to go on. */
  runTurn(connection: AgentConnection, turn: Turn, signal: AbortSignal): Promise<void>;
  /** Waits for a renewal in progress, which a service that is stopping would otherwise cut short. */
  close(): Promise<void>;
}

/** One agent's use of a login. A sandboxed agent can read `launchFolder`, and cannot write it. */
export function openLoan(
  keeper: LoginKeeper,
  support: LoginSupport,
  { env, sandboxed }: Borrower,
  launchFolder: string,
): OpenLoan {
  const copy = sandboxed && !support.asks ? join(launchFolder, basename(support.file(env))) : undefined;
  let latest: string | undefined;
  let pending: Promise<unknown> = Promise.resolve();
  let isClosed = false;
  let isServerDown = false;

  async function borrow(request: Pick<LoginRequest, "refused" | "pauseMs">): Promise<string | undefined> {
    const answer = keeper({ support, borrower: { env, sandboxed }, ...request });
    pending = answer;
    const { lent, isUnanswered = false } = await answer;
    isServerDown = isUnanswered;
    if (copy && lent && lent !== latest && !isClosed) overwriteJson(copy, lent);
    latest = lent ?? latest;
    return lent;
  }

  async function lookUntil(signal: AbortSignal): Promise<void> {
    while (!isClosed) {
      await sleep(LOOK_EVERY_MS, undefined, { signal });
      // If the copy cannot be written now, the next look tries again.
      await borrow({ pauseMs: PAUSE_AFTER_FAILURE_MS }).catch(() => {});
    }
  }

  return {
    copy,
    current: (refused) => borrow({ refused, pauseMs: refused ? PAUSE_WHEN_REFUSED_MS : 0 }),
    async update() {
      if (!support.asks) await borrow({});
    },
    follow() {
      const following = new AbortController();
      if (!support.asks) lookUntil(following.signal).catch(() => {});
      return () => following.abort();
    },
    async runTurn(connection, turn, signal) {
      const atStart = latest;
      try {
        await connection.runTurn(turn);
      } catch (error) {
        if (!(error instanceof GigaError && error.code === "agent_signed_out")) throw error;
        if (!support.asks) await borrow({ pauseMs: PAUSE_WHEN_REFUSED_MS });
        if (isServerDown) throw new Outage(say("limits.signInServerDown"));
        if (support.asks || latest === atStart || signal.aborted) throw error;
        turn.emit(noticeOf("login_renewed", say("agents.loginRenewed")));
        await connection.runTurn({ ...turn, prompt: GO_ON, enclosures: [] });
      }
    },
    async close() {
      isClosed = true;
      await settlesWithin(pending, CLOSING_LIMIT_MS);
    },
  };
}

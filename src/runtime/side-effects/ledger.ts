import type * as z from "zod";
import type { EventBody } from "../../contracts/events.ts";
import { createKeyedLock } from "../../core/concurrency.ts";
import type { Logger } from "../../core/instrumentation.ts";
import type { Database } from "../../core/sqlite.ts";
import type { Outbox } from "../outbox/dispatcher.ts";

/** Something done to the world outside the data folder, which no transaction of ours can take back. */
export interface SideEffect<Intent, Result> {
  /** Such as `apply` or `push`. It is stored, so it never changes. */
  kind: string;
  /** All that `verify` and `record` need after a restart. It is stored, so it holds no secret. */
  intent: z.ZodType<Intent>;
  /** Looks at the world: the result if the effect took place, nothing if it did not. Throws when it cannot tell. */
  verify(intent: Intent): Promise<Result | undefined>;
  /**
   * Brings our own records up to date. A crash can make it run twice, so it sets values and never adds to them.
   * The event that it returns reaches the session exactly once.
   */
  record(intent: Intent, result: Result): { sessionId: string; event: EventBody } | undefined;
}

/** A key names what is acted on, such as a session. It is reserved from before the act until the result is recorded. */
export interface SideEffects {
  /**
   * Reserves the key, acts, and records the result. A reservation that a crash left under the key is verified first:
   * if it had the same intent and took place, its result is returned and `act` is not called.
   */
  perform<Intent, Result>(
    effect: SideEffect<Intent, Result>,
    reservation: { key: string; intent: Intent },
    act: () => Promise<Result>,
  ): Promise<Result>;
  /** Verifies and records what a crash left under the key. Call it before reading state that `record` writes. */
  recover<Intent, Result>(effect: SideEffect<Intent, Result>, key: string): Promise<void>;
  /** The same for every key, at start. One that cannot be verified now is logged and stays reserved. */
  recoverAll<Intent, Result>(effect: SideEffect<Intent, Result>): Promise<void>;
  /** Resolves once the acts in progress have been recorded. */
  settled(): Promise<void>;
  /** Notes from now on when acts take place, so that what they changed can be told from what others did. */
  watch(): ActWatch;
}

export interface ActWatch {
  /** Whether an act was in progress at this time of a file. */
  covers(time: number): boolean;
  stop(): void;
}

interface Span {
  from: number;
  to: number;
}

// A file's time comes from a coarser clock than ours, and can lag by a tick.
const FILE_CLOCK_LAG_MS = 20;

export function createSideEffects(deps: { database: Database; outbox: Outbox; logger: Logger }): SideEffects {
  const { database, outbox, logger } = deps;
  const lock = createKeyedLock();
  const inProgress = new Map<Promise<unknown>, Span>();
  const watched = new Set<Span[]>();

  function exclusively<T>(kind: string, key: string, work: () => Promise<T>): Promise<T> {
    const span = { from: Date.now() - FILE_CLOCK_LAG_MS, to: Infinity };
    const done = lock(`${kind} ${key}`, work).finally(() => {
      span.to = Date.now() + 1;
      inProgress.delete(done);
    });
    inProgress.set(done, span);
    for (const spans of watched) spans.push(span);
    return done;
  }

  function conclude<Intent, Result>(effect: SideEffect<Intent, Result>, key: string, intent: Intent, result?: Result) {
    const news = result === undefined ? undefined : effect.record(intent, result);
    outbox.commit(() => {
      database.run("DELETE FROM side_effects WHERE kind = ? AND key = ?", effect.kind, key);
      if (news) outbox.add({ sessionId: news.sessionId, runId: null }, news.event);
    });
  }

  async function verifyReserved<Intent, Result>(effect: SideEffect<Intent, Result>, key: string) {
    const sql = "SELECT intent FROM side_effects WHERE kind = ? AND key = ?";
    const stored = database.get<{ intent: string }>(sql, effect.kind, key)?.intent;
    if (stored === undefined) return undefined;
    const intent = effect.intent.parse(JSON.parse(stored));
    const result = await effect.verify(intent);
    conclude(effect, key, intent, result);
    return result === undefined ? undefined : { stored, result };
  }

  const recover: SideEffects["recover"] = async (effect, key) => {
    await exclusively(effect.kind, key, () => verifyReserved(effect, key));
  };

  return {
    recover,
    perform: (effect, { key, intent }, act) =>
      exclusively(effect.kind, key, async () => {
        const stored = JSON.stringify(effect.intent.parse(intent));
        const earlier = await verifyReserved(effect, key);
        if (earlier?.stored === stored) return earlier.result;
        database.run("INSERT INTO side_effects VALUES (?, ?, ?)", effect.kind, key, stored);
        let result: Awaited<ReturnType<typeof act>>;
        try {
          result = await act();
        } catch (error) {
          // An act can fail after its work is done, as a push does when the connection drops before the answer.
          const verified = await verifyReserved(effect, key).catch(() => undefined);
          if (!verified) throw error;
          return verified.result;
        }
        conclude(effect, key, intent, result);
        return result;
      }),
    async recoverAll(effect) {
      for (const { key } of database.all<{ key: string }>("SELECT key FROM side_effects WHERE kind = ?", effect.kind)) {
        await recover(effect, key).catch((error) => logger.error(`Could not verify ${effect.kind} of ${key}`, error));
      }
    },
    settled: async () => void (await Promise.allSettled(inProgress.keys())),
    watch() {
      const spans = [...inProgress.values()];
      watched.add(spans);
      return {
        covers: (time) => spans.some(({ from, to }) => from <= time && time <= to),
        stop: () => void watched.delete(spans),
      };
    },
  };
}

import { existsSync } from "node:fs";
import { deferred } from "../../core/concurrency.ts";
import type { Application } from "../container.ts";

const GRACE_SECONDS = 10;
const MAX_CHECK_INTERVAL_MS = 2000;
const SHRINK_AFTER_MS = 5000;

/** V8 would keep the heap of the busiest moment for an unknown time. This opens no port. */
async function giveMemoryBack(): Promise<void> {
  const inspector = new (await import("node:inspector/promises")).Session();
  inspector.connect();
  await inspector.post("HeapProfiler.collectGarbage").finally(() => inspector.disconnect());
}

/** Decides when the service stops. */
export interface Lifetime {
  ended: Promise<{ reason: string; graceSeconds: number }>;
  /** Runs in progress get `graceSeconds` to finish. */
  end(reason: string, graceSeconds?: number): void;
  /** Keeps the service up until the returned function is called. */
  hold(): () => void;
  /** From now on, being idle is no reason to stop. */
  stayUp(): void;
}

export function createLifetime(
  { runtime, execution, automation, landings, native, clock, folder, logger, userConfig }: Application,
  { onDemand }: { onDemand: boolean },
): Lifetime {
  const ended = deferred<Awaited<Lifetime["ended"]>>();
  const idleMs = userConfig().service.idle_seconds * 1000;
  let holds = 0;
  let lastBusy = clock.elapsed();
  let mayExit = onDemand;
  let lastScheduled = 0;
  let lastShrunk = 0;

  function hasWork(): boolean {
    return (
      holds > 0 ||
      native.terminals.isBusy() ||
      runtime.jobs().length > 0 ||
      execution.previews.isBusy() ||
      landings.isBusy() ||
      automation.engine.isBusy()
    );
  }

  function look(): void {
    const now = clock.elapsed();
    if (!existsSync(folder.serviceLock)) return end("its data folder is gone", 0);
    if (hasWork()) lastBusy = now;
    if (automation.scheduler.hasWork()) lastScheduled = now;
    if (mayExit && now - Math.max(lastBusy, lastScheduled) > idleMs) return end("it was idle");
    if (lastShrunk > lastBusy || now - lastBusy < SHRINK_AFTER_MS) return;
    lastShrunk = now;
    giveMemoryBack().catch((error) => logger.error("Could not give memory back", error));
  }

  const check = setInterval(look, Math.min(idleMs, MAX_CHECK_INTERVAL_MS));

  function end(reason: string, graceSeconds = GRACE_SECONDS): void {
    clearInterval(check);
    ended.resolve({ reason, graceSeconds });
  }

  return {
    ended: ended.promise,
    end,
    hold() {
      holds += 1;
      return () => {
        holds -= 1;
        lastBusy = clock.elapsed();
      };
    },
    stayUp() {
      mayExit = false;
    },
  };
}

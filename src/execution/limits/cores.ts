import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { abortable, type Deferred, deferred } from "../../core/concurrency.ts";
import { say } from "../../core/messages/say.ts";
import type { Cores, ExecutionDeps } from "../context.ts";
import type { ProcessRow } from "../structured/process-table.ts";
import { type Claim, claimsToStart, type Usage } from "./core-shares.ts";

const LOOK_EVERY_MS = 400;
const REMEMBERED_CHECKS = 1000;

interface Ticket extends Claim {
  sessionId: string;
  started: Deferred<void>;
  lastLook?: { at: number; cpuSeconds: number };
}

export function createCores(
  bySession: () => Promise<Map<string, ProcessRow[]>>,
  { clock, logger }: Pick<ExecutionDeps, "clock" | "logger">,
): Cores {
  const usages = new Map<string, Usage>();
  const tickets = new Set<Ticket>();
  let isWatching = false;

  function usageOf(key: string): Usage {
    if (usages.size > REMEMBERED_CHECKS) usages.clear();
    const usage = usages.get(key) ?? {};
    usages.set(key, usage);
    return usage;
  }

  function admit(): void {
    for (const ticket of claimsToStart([...tickets], availableParallelism(), clock.elapsed())) {
      ticket.startedAt = clock.elapsed();
      ticket.started.resolve();
    }
  }

  async function measure(): Promise<void> {
    const running = [...tickets].filter(({ startedAt }) => startedAt !== undefined);
    const processes = await bySession();
    const at = clock.elapsed();
    for (const ticket of running.filter((one) => tickets.has(one))) {
      const { usage, lastLook, sessionId } = ticket;
      const cpuSeconds = (processes.get(sessionId) ?? []).reduce((total, row) => total + row.cpuSeconds, 0);
      ticket.lastLook = { at, cpuSeconds };
      if (!lastLook) continue;
      const cores = ((cpuSeconds - lastLook.cpuSeconds) * 1000) / (at - lastLook.at);
      usage.cores = Math.max(usage.cores ?? 0, cores);
    }
  }

  async function watch(): Promise<void> {
    isWatching = true;
    while (tickets.size > 0) {
      await sleep(LOOK_EVERY_MS, undefined, { ref: false });
      await measure().catch((error) => logger.error("Could not measure the checks", error));
      admit();
    }
    isWatching = false;
  }

  return {
    async whenFree({ recorder, signal }, { id: sessionId, project }, command, check) {
      const usage = usageOf(`${project}\n${command}`);
      const ticket: Ticket = { usage, sessionId, started: deferred() };
      tickets.add(ticket);
      admit();
      if (!isWatching) void watch();
      try {
        if (ticket.startedAt === undefined) recorder.notice("check_waits", say("commands.waitingForCores"));
        await abortable(ticket.started.promise, signal);
        const result = await check();
        usage.cores ??= 0;
        usage.ms = Math.max(usage.ms ?? 0, clock.elapsed() - (ticket.startedAt ?? 0));
        return result;
      } finally {
        tickets.delete(ticket);
        admit();
      }
    },
  };
}

import type { Clock } from "../../core/clock.ts";
import type { Database } from "../../core/sqlite.ts";
import type { Job } from "../models.ts";
import type { Outbox } from "../outbox/dispatcher.ts";
import type { Jobs } from "./repository.ts";

export const LEASE_MS = 30_000;

// A session's runs go in order, but none waits for a question.
export const READY = `status = 'queued' AND NOT EXISTS (
  SELECT 1 FROM jobs AS earlier WHERE earlier.session_id = jobs.session_id AND earlier.position < jobs.position
    AND earlier.payload ->> '$.work.kind' IS NOT 'question'
)`;

const DUE = "(payload -> '$.pause' IS NULL OR payload ->> '$.pause.until' <= ?)";

const CLAIMABLE = `${READY} AND payload ->> '$.settings.on' IS NULL AND ${DUE} ORDER BY position LIMIT 1`;

/** Leases count on the clock that never jumps. It restarts with the service, which voids every lease anyway. */
export interface Leases {
  claim(owner: string): Job | undefined;
  renew(owner: string, jobs: Iterable<Job>): void;
  expired(): Job[];
}

export function createLeases(deps: { database: Database; jobs: Jobs; outbox: Outbox; clock: Clock }): Leases {
  const { database, jobs, outbox, clock } = deps;
  const extend = (owner: string, { runId, attempt }: Job): number =>
    database.run(
      "UPDATE jobs SET lease_owner = ?, lease_expires = ? WHERE run_id = ? AND attempt = ?",
      owner,
      clock.elapsed() + LEASE_MS,
      runId,
      attempt,
    );

  return {
    claim(owner) {
      const [next] = jobs.where(CLAIMABLE, clock.now());
      if (!next) return undefined;
      return outbox.commit(() => {
        const claimed = jobs.signal(next.runId, { type: "claim" });
        if (claimed) extend(owner, claimed);
        return claimed;
      });
    },
    renew: (owner, held) =>
      database.transaction(() => {
        for (const job of held) extend(owner, job);
      }),
    expired: () => jobs.where("status <> 'queued' AND lease_expires < ?", clock.elapsed()),
  };
}

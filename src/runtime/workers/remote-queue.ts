import type { Database } from "../../core/sqlite.ts";
import { READY } from "../jobs/leases.ts";
import type { Jobs } from "../jobs/repository.ts";
import type { RemoteQueue } from "./dispatch.ts";

const READY_FOR_WORKERS = `SELECT run_id AS id FROM jobs
  WHERE payload ->> '$.settings.on' IS NOT NULL AND (${READY} OR payload -> '$.hold' IS NOT NULL) ORDER BY position`;

export function createRemoteQueue(database: Database, jobs: Jobs, finish: RemoteQueue["finish"]): RemoteQueue {
  return {
    finish,
    get: jobs.get,
    keep(runId, hold) {
      const update = "UPDATE jobs SET payload = json_set(payload, '$.hold', json(?)) WHERE run_id = ?";
      database.run(update, JSON.stringify(hold), runId);
    },
    showWait: (runId, resumesAt) =>
      void jobs.signal(runId, resumesAt ? { type: "wait", resumesAt } : { type: "resume" }),
    ready: () => database.all<{ id: string }>(READY_FOR_WORKERS).map(({ id }) => id),
    claim(runId) {
      const [ready] = jobs.where(`run_id = ? AND ${READY}`, runId);
      return ready && jobs.signal(runId, { type: "claim" });
    },
  };
}

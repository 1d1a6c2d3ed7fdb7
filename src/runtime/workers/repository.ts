import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { ExtensionName } from "../../contracts/extensions.ts";
import type { Clock } from "../../core/clock.ts";
import { GigaError } from "../../core/errors.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { say } from "../../core/messages/say.ts";
import { newToken, sha256 } from "../../core/security.ts";

export const HELLO_SECONDS = 3;

export const WorkerReport = z.object({
  labels: z.array(ExtensionName).max(20),
  slots: z.int().min(1).max(1000),
  version: z.string(),
});
export type WorkerReport = z.infer<typeof WorkerReport>;

export const Worker = z.object({
  name: z.string(),
  labels: z.array(z.string()),
  slots: z.int(),
  online: z.boolean(),
  runIds: z.array(z.string()),
});
export type Worker = z.infer<typeof Worker>;

const Stored = z.object({
  hub: z.string().describe("Keeps this hub's queues apart from another's on the same Temporal"),
  workers: z.array(z.object({ name: z.string(), digest: z.string(), labels: z.array(z.string()), slots: z.int() })),
});

/** The workers that were admitted. Of a token, only its digest is kept. */
export interface WorkerRegistry {
  list(): Omit<Worker, "runIds">[];
  /** Gives its token. */
  add(name: string): string;
  remove(name: string): void;
  withToken(token: string): string | undefined;
  heardFrom(name: string, report: WorkerReport): void;
  queueOf(kind: "label" | "worker" | "hub", name?: string): string;
}

export function createWorkerRegistry(path: string, clock: Clock): WorkerRegistry {
  const store = openJsonStore(path, Stored, { hub: randomUUID().slice(0, 8), workers: [] });
  const heard = new Map<string, number>();
  const all = () => store.read().workers;
  const write = (workers: ReturnType<typeof all>): void => store.write({ ...store.read(), workers });
  return {
    list: () =>
      all().map(({ name, labels, slots }) => ({
        name,
        labels,
        slots,
        online: clock.elapsed() - (heard.get(name) ?? -Infinity) < 3 * HELLO_SECONDS * 1000,
      })),
    add(name) {
      if (all().some((worker) => worker.name === name)) {
        throw new GigaError("conflict", say("workers.nameTaken", { name }));
      }
      const token = newToken();
      write([...all(), { name, digest: sha256(token), labels: [], slots: 0 }]);
      return token;
    },
    remove(name) {
      if (!all().some((worker) => worker.name === name)) {
        throw new GigaError("not_found", say("workers.unknown", { name }));
      }
      write(all().filter((worker) => worker.name !== name));
    },
    withToken: (token) => all().find(({ digest }) => digest === sha256(token))?.name,
    heardFrom(name, { labels, slots }) {
      heard.set(name, clock.elapsed());
      const next = all().map((worker) => (worker.name === name ? { ...worker, labels, slots } : worker));
      if (!isDeepStrictEqual(next, all())) write(next);
    },
    queueOf: (kind, name) => ["gigaloom", store.read().hub, kind, ...(name ? [name] : [])].join("."),
  };
}

import { appendFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { Run } from "../../../contracts/execution.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { parseJson } from "../../../core/json-codec.ts";
import type { Session } from "../../models.ts";

const Spending = Run.pick({
  id: true,
  agent: true,
  project: true,
  status: true,
  usage: true,
  createdAt: true,
  startedAt: true,
  finishedAt: true,
});
/** What a run cost, with nothing of what was said in it. */
export type Spending = z.infer<typeof Spending>;

/** A fork holds copies of its source's runs, which were paid for once. */
export function isCopy(run: Run, session: Session | undefined): boolean {
  return session?.forkedFrom != null && run.createdAt < session.createdAt;
}

/** The spending of deleted sessions, in a file for each month so that a report reads only its own period. */
export interface SpendingLedger {
  keep(runs: readonly Run[]): void;
  /** Every run from the month of that time on, once each. */
  since(time: string): Spending[];
}

export function openSpendingLedger(folder: string): SpendingLedger {
  const fileFor = (time: string): string => `${time.slice(0, "YYYY-MM".length)}.jsonl`;
  return {
    keep(runs) {
      const texts = new Map<string, string>();
      for (const run of runs) {
        const file = fileFor(run.createdAt);
        // The newline comes first, so that a line which a crash cut short spoils no other.
        texts.set(file, `${texts.get(file) ?? ""}\n${JSON.stringify(Spending.parse(run))}`);
      }
      mkdirSync(folder, { recursive: true });
      for (const [file, text] of texts) appendFileSync(join(folder, file), text, { mode: 0o600, flush: true });
    },
    since(time) {
      const files = existsSync(folder) ? readdirSync(folder).filter((file) => file >= fileFor(time)) : [];
      const lines = files.flatMap((file) => readTextIfPresent(join(folder, file))?.split("\n") ?? []);
      const runs = lines.flatMap((line) => Spending.safeParse(parseJson(line)).data ?? []);
      return [...new Map(runs.map((run) => [run.id, run])).values()];
    },
  };
}

import type { Run } from "../../contracts/execution.ts";
import type { Cli } from "../context.ts";
import type { Define } from "../registry.ts";
import { type ForegroundOptions, runInForeground } from "./foreground-run.ts";
import { exitCodeOfRun } from "./run-events.ts";

export interface Delivery extends ForegroundOptions {
  detach?: boolean;
}

/** Follows a run to its end and prints it, or with `detach` only prints its id. */
export async function deliver(cli: Cli, started: Promise<Run>, options: Delivery): Promise<Run> {
  const { out } = cli;
  if (options.detach) {
    out.result(await started, (run) => run.id);
    return started;
  }
  const run = await runInForeground(cli, started, options);
  process.exitCode = exitCodeOfRun(run);
  if (out.json && !options.jsonl) out.result(run, String);
  if (run.changedFiles.length > 0 && run.workspace !== run.project) {
    out.aside(out.stderr.paint.dim("Next: giga diff, then giga apply, commit or discard"));
  }
  return run;
}

export const addDeliveryOptions: Define = (command) => {
  command
    .option("-d, --detach", "print the run's id and leave it running")
    .option("--jsonl", "print the run's events, one JSON object a line")
    .option("-y, --yes", "accepted for scripts; it never answers an approval");
};

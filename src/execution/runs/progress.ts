import type { CheckResult } from "../../contracts/execution.ts";
import type { Proof } from "../../contracts/proof.ts";
import type { Session } from "../../sessions/api.ts";
import type { JobContext, RunContext } from "../context.ts";
import type { CheckoutWatch } from "../invocation/checkout-watch.ts";
import type { Recorder } from "../invocation/persistence.ts";
import type { Steering } from "../invocation/steering.ts";
import type { TrialResults } from "../proof/trials/trials.ts";
import type { SessionAgent } from "../structured/sessions.ts";

/** What the rest of the service can reach of a run in progress. */
export interface LiveRun {
  recorder: Recorder;
  steering: Pick<Steering, "accepts" | "send">;
  job?: JobContext;
  run?: RunContext;
  agent?: SessionAgent;
}

/** How far a job has got, so that it can be wrapped up wherever it stops. */
export interface Progress extends LiveRun {
  steering: Steering;
  exitCode?: number;
  proof?: Proof;
  session?: Session;
  checkout?: CheckoutWatch | undefined;
  checks: CheckResult[];
  trials: TrialResults;
  /** The fix attempts used. */
  fixes: number;
  releases: (() => void)[];
}

export interface LiveRuns {
  /** The runs in progress, by id. */
  live: Map<string, LiveRun>;
}

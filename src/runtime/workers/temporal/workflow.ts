// Temporal bundles this file by itself, and keeps all that passes through it. That is why it handles only ids.
import { ActivityFailure, isCancellation, proxyActivities, TimeoutFailure } from "@temporalio/workflow";

export interface Task {
  runId: string;
  sessionId: string;
}

export interface Route {
  queue: string;
  /** The queue of the worker that has the session's conversation. */
  preferred: string | undefined;
  heartbeatMs: number;
}

/**
 * Only a failure to take the run is retried. A silent worker fails the workflow at once,
 * because the hub must not show the run as going on while a retry waits for another worker.
 */
export async function dispatch(task: Task, { queue, preferred, heartbeatMs }: Route): Promise<void> {
  const common = {
    startToCloseTimeout: "30 days",
    heartbeatTimeout: heartbeatMs,
    cancellationType: "WAIT_CANCELLATION_COMPLETED",
  } as const;
  const on = (options: Parameters<typeof proxyActivities>[0]) =>
    proxyActivities<{ perform(task: Task): Promise<void> }>(options).perform(task);
  try {
    if (preferred) {
      return await on({
        ...common,
        taskQueue: preferred,
        scheduleToStartTimeout: heartbeatMs,
        retry: { maximumAttempts: 1 },
      });
    }
  } catch (error) {
    if (
      isCancellation(error) ||
      (error instanceof ActivityFailure &&
        error.cause instanceof TimeoutFailure &&
        error.cause.timeoutType === "HEARTBEAT")
    ) {
      throw error;
    }
  }
  await on({
    ...common,
    taskQueue: queue,
    retry: { maximumAttempts: 4, nonRetryableErrorTypes: ["TemporalTimeout:Heartbeat"] },
  });
}

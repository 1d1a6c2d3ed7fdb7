import type { Run } from "../contracts/execution.ts";
import { abortable, deferred } from "../core/concurrency.ts";
import type { Sessions } from "../sessions/api.ts";

export async function whenFinished(sessions: Sessions, runId: string, signal: AbortSignal): Promise<Run> {
  const { sessionId } = sessions.resolve(runId).run ?? {};
  const ended = deferred<Run>();
  function look(changed = sessionId): void {
    const run = changed === sessionId ? sessions.run(runId) : undefined;
    if (run?.finishedAt) ended.resolve(run);
  }
  look();
  return abortable(ended.promise, signal).finally(sessions.watch(look));
}

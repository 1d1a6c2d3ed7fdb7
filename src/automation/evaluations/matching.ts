import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { settlesWithin } from "../../core/concurrency.ts";

export const MATCH_LIMIT_MS = 5000;

const PROGRAM = `const { parentPort, workerData } = require("node:worker_threads");
parentPort.postMessage(new RegExp(workerData.pattern, "m").test(workerData.text));`;

/** A pattern that backtracks can take years, so it gets a thread of its own. Gives nothing when time runs out. */
export async function matchWithin(pattern: string, text: string, limitMs: number): Promise<boolean | undefined> {
  const worker = new Worker(PROGRAM, { eval: true, workerData: { pattern, text } });
  try {
    const answer = once(worker, "message");
    await Promise.race([once(worker, "online"), answer]);
    if (!(await settlesWithin(answer, limitMs))) return undefined;
    const [matches] = await answer;
    return matches === true;
  } finally {
    await worker.terminate();
  }
}

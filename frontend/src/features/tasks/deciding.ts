import type { Decision } from "../../../../src/contracts/tasks.ts";
import { marksSent } from "../../entities/session/marks.ts";
import { call } from "../../shared/api/client.ts";

/** Resolves once the service has taken the decision on. The tasks then say how it goes. */
export async function decide(cwd: string, decision: Decision): Promise<void> {
  await marksSent();
  await call("POST /api/backlog/decide", { body: { cwd, ...decision } });
}

import type { Diff } from "../../../../src/review/api.ts";
import { call } from "../../shared/api/client.ts";

let sending: Promise<unknown> = Promise.resolve();

/** Tells the service that these files were on the screen. If that fails they stay unreviewed, and landing asks. */
export function markShown({ sessionId: id, from, to }: Diff, paths: string[], cut: string[]): void {
  const send = () => call("POST /api/sessions/{id}/review", { id, body: { from, to, paths, cut } });
  sending = sending.then(send).catch(() => {});
}

/** Resolves once the service knows of all that was shown. */
export const marksSent = (): Promise<unknown> => sending;

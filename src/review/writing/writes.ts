import * as z from "zod";
import { EVENT_DATA, type EventBody, noticeOf } from "../../contracts/events.ts";
import { sayWarning, type Warning, warnOf } from "../../contracts/warnings.ts";
import { finishSwap, type PlannedMerge, rollBackSwap } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import type { Fact } from "../../sessions/api.ts";
import { type ReviewDeps, tellSession } from "../models.ts";

// The new files and the session's record change together or not at all. The record is written once every file is in
// place, and names the write. So after a failure or a crash, that name says whether to go on or to go back.

export type WriteDeps = Pick<ReviewDeps, "sessions" | "runtime" | "clock">;

const ChangeEvent = z.union(
  Object.entries(EVENT_DATA)
    .filter(([type]) => type.startsWith("change.") || type === "notice")
    .map(([type, data]) => z.object({ type: z.literal(type), data })),
) as z.ZodType<EventBody>;

const Write = z.object({
  sessionId: z.string(),
  id: z.string(),
  staging: z.string(),
  step: z.string(),
  event: ChangeEvent,
});
type Write = z.infer<typeof Write>;

/** What follows from a write. */
export interface Outcome {
  /** The command, for the message after a crash. */
  step: string;
  fact: Fact;
  event: EventBody;
}

function tellRecovery(deps: WriteDeps, sessionId: string, warnings: Warning[]): void {
  if (!deps.sessions.session(sessionId)) return;
  deps.sessions.change(sessionId, { type: "recovered", warnings });
  for (const warning of warnings) tellSession(deps, sessionId, noticeOf(warning.code, sayWarning(warning)));
}

/** `afterCrash` tells the session what became of a write. Otherwise the caller's own error does. */
export function writeEffect(deps: WriteDeps, { afterCrash }: { afterCrash: boolean }): SideEffect<Write, true> {
  return {
    kind: "write",
    intent: Write,
    async verify({ sessionId, id, staging, step }) {
      if (deps.sessions.session(sessionId)?.workspace.lastWrite === id) {
        await finishSwap(staging);
        if (afterCrash) tellRecovery(deps, sessionId, warnOf("finished", [step]));
        return true;
      }
      const edited = warnOf("edited_meanwhile", await rollBackSwap(staging));
      if (afterCrash || edited.length > 0) tellRecovery(deps, sessionId, [...warnOf("rolled_back", [step]), ...edited]);
      return undefined;
    },
    record: ({ sessionId, event }) => ({ sessionId, event }),
  };
}

/** Puts a planned merge's files in place, and records what that means for the session. */
export async function writeFiles(
  deps: WriteDeps,
  sessionId: string,
  planned: PlannedMerge | undefined,
  { step, fact, event }: Outcome,
): Promise<void> {
  const { sessions, runtime } = deps;
  if (!planned || planned.steps.length === 0) {
    sessions.change(sessionId, fact);
    return tellSession(deps, sessionId, event);
  }
  const { id, staging } = planned;
  const intent = { sessionId, id, staging, step, event };
  await runtime.sideEffects.perform(writeEffect(deps, { afterCrash: false }), { key: sessionId, intent }, async () => {
    await planned.write();
    sessions.change(sessionId, fact, { type: "written", id });
    await finishSwap(staging);
    return true as const;
  });
}

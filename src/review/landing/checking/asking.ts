import type { Action } from "../../../contracts/permissions.ts";
import { SHARED_YES_MS } from "../../../contracts/twins.ts";
import { say } from "../../../core/messages/say.ts";
import { CANCELED } from "../../../runtime/api.ts";
import type { Entry } from "../lifecycle.ts";
import type { LandingDeps } from "../models.ts";
import type { Store } from "../store.ts";
import type { Outcome } from "./verdicts.ts";
import { queueSessionId } from "./worktree.ts";

// A check that waited for a person would hold up all of its branch's queue. So where nobody watches, a host is refused
// at once. If the check then fails, its landing steps out of the queue to ask, and is checked again after the answer.

/** A host that the failed check was refused, and that nobody has decided on for this change. */
export function hostToAskFor({ sessions }: LandingDeps, entry: Entry, { unaskedHosts }: Outcome): string | undefined {
  // A rebuild holds up its branch until all of its landings have ended.
  if (!entry.unreviewed || entry.noInput || entry.rebuildId || unaskedHosts.length === 0) return undefined;
  const refused = sessions.runsOf(entry.sessionId).flatMap(({ denied }) => denied.filter(({ by }) => by === "user"));
  const decided = [...(entry.askedHosts ?? []), ...refused.map(({ target }) => target)];
  return unaskedHosts.find((host) => !decided.includes(host));
}

/** Sees a landing that is `asking` back into the queue. After a restart it is called again, for the same question. */
export async function askForHost(deps: LandingDeps, store: Store, id: string, signal: AbortSignal): Promise<void> {
  const { execution, runtime, clock } = deps;
  const entry = store.get(id);
  const { state, sessionId, project, onto } = entry;
  if (state.is !== "asking") return;
  const why = say("limits.queueWantsToConnect", { onto });
  const action: Action = {
    kind: "network",
    target: state.host,
    detail: why.message,
    detailMessage: why,
    sharedIn: `queue of ${onto} in ${project}`,
  };
  const label = say("limits.letChecksReach", { onto, host: state.host });
  const question = { sessionId, question: label.message, label, action };
  const key = `${id} asks for ${state.host}`;
  try {
    const answer = await execution.runs.ensure(key, { question }, { signal });
    if (answer.status === "succeeded") {
      const expiresAt = new Date(clock.now() + SHARED_YES_MS).toISOString();
      const where = { project, sessionId: queueSessionId(entry), expiresAt };
      runtime.rules.add({ origin: "grant", effect: "allow", action: "network", pattern: state.host, ...where });
    }
  } catch (error) {
    const isWithdrawn = store.get(id).state.is !== "asking";
    for (const run of isWithdrawn ? execution.runs.attemptsOf(key) : []) await runtime.cancel(run.id, CANCELED);
    if (signal.aborted) return;
    deps.logger.error(`Could not ask for ${state.host}`, error);
  }
  store.signal(id, { type: "answered" });
}

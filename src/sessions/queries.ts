import { setImmediate } from "node:timers/promises";
import type { Run } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { idRange } from "../core/ids.ts";
import { say } from "../core/messages/say.ts";
import { listOf } from "../core/text.ts";
import type { Session } from "./models.ts";
import type { Queries } from "./storage/read-model/queries.ts";

export interface Target {
  session: Session;
  /** The run that was named, else the session's current one. */
  run: Run | undefined;
}

/** Finds what a user means by a session id, a run id, or a unique prefix of either. */
export function resolveTarget(queries: Queries, typed: string): Target {
  const ids = typed === "" ? [] : queries.idsMatching(typed.trim().toLowerCase());
  if (ids.length > 1) {
    throw new GigaError("ambiguous_id", say("sessions.ambiguousId", { typed, ids: listOf(ids, 5) }));
  }
  const [id = ""] = ids;
  const run = queries.run(id);
  const session = queries.session(run?.sessionId ?? id);
  if (session) return { session, run: run ?? queries.currentRun(session.id) };
  const damaged = typed && queries.damaged().find((known) => known.startsWith(idRange("ses", typed)[0]));
  if (damaged) {
    throw new GigaError("damaged", say("sessions.manifestDamaged", { session: damaged }));
  }
  throw new GigaError("not_found", say("sessions.unknownId", { typed }));
}

export async function* everySession(queries: Queries, project?: string): AsyncGenerator<Session> {
  for (const archived of [false, true]) {
    for (let cursor: string | null | undefined; cursor !== null; await setImmediate()) {
      const page = queries.listSessions({ archived, project, cursor, limit: 500 });
      cursor = page.nextCursor;
      yield* page.items;
    }
  }
}

import * as z from "zod";
import type { RunStatus } from "../../contracts/execution.ts";
import { InboxItem } from "../../contracts/permissions.ts";
import { Message } from "../../contracts/serialization.ts";
import { truncate } from "../../core/text.ts";
import { Session, type Sessions } from "../../sessions/api.ts";
import type { Automation } from "../models.ts";

/** Endings are looked for among this many of the latest sessions, so that the cost never follows history. */
const RECENT_SESSIONS = 200;
export const MAX_SUMMARY_LENGTH = 300;

const about = {
  id: z.string(),
  time: z.string(),
  title: z.string(),
  project: z.string(),
  session: Session.nullable().describe("Null for a workflow, arena or evaluation as a whole"),
};

export const AttentionItem = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("waiting"), ...about, request: InboxItem }),
  z.object({
    kind: z.enum(["failed", "interrupted", "finished"]),
    ...about,
    summary: z.string().describe("The start of the error, or of the agent's answer"),
    summaryMessage: Message.optional().describe("The error"),
  }),
]);
export type AttentionItem = z.infer<typeof AttentionItem>;

interface Deps {
  sessions: Sessions;
}

const aboutSession = (session: Session) => ({ session, title: session.title, project: session.project });

/** A cancel needs no mention: whoever stopped the work knows. */
const ENDINGS: Partial<Record<RunStatus, Ending["kind"]>> = {
  failed: "failed",
  interrupted: "interrupted",
  succeeded: "finished",
};

type Ending = Exclude<AttentionItem, { kind: "waiting" }>;

export function endingOf({ id, name, project, status, error, finishedAt }: Automation): Ending[] {
  const kind = ENDINGS[status];
  if (!finishedAt || !kind) return [];
  const summary = truncate(error?.message ?? "", MAX_SUMMARY_LENGTH);
  return [
    { kind, id, time: finishedAt, title: name, project, session: null, summary, summaryMessage: error ?? undefined },
  ];
}

function unseenRun({ sessions }: Deps, session: Session): Ending[] {
  const { lastRunId, seenRunId, createdAt } = session;
  const run = lastRunId && lastRunId !== seenRunId ? sessions.run(lastRunId) : undefined;
  const kind = run && ENDINGS[run.status];
  // A step is reported by its automation, and a run older than its session was copied by a fork.
  if (!kind || run.step || !run.finishedAt || run.finishedAt < createdAt) return [];
  const summary = truncate(run.error?.message ?? run.text, MAX_SUMMARY_LENGTH);
  return [
    {
      kind,
      id: run.id,
      time: run.finishedAt,
      ...aboutSession(session),
      summary,
      summaryMessage: run.error ?? undefined,
    },
  ];
}

/** What needs a person, most urgent first: agents that wait, then failures, interruptions, and finished work not yet seen. */
export function listAttention(
  deps: Deps,
  inbox: InboxItem[],
  automations: Automation[],
  landings: AttentionItem[],
): AttentionItem[] {
  const waiting = inbox.flatMap((request): AttentionItem[] => {
    const session = deps.sessions.session(request.sessionId);
    return session
      ? [{ kind: "waiting", id: request.id, time: request.createdAt, ...aboutSession(session), request }]
      : [];
  });
  const asking = new Set(waiting.map(({ session }) => session?.id));
  const { items: recent } = deps.sessions.listSessions({ limit: RECENT_SESSIONS });
  const ended = [
    ...landings,
    ...automations.filter(({ seen }) => !seen).flatMap(endingOf),
    ...recent.filter(({ id }) => !asking.has(id)).flatMap((session) => unseenRun(deps, session)),
  ];
  return [...waiting, ...Object.values(ENDINGS).flatMap((kind) => ended.filter((item) => item.kind === kind))];
}

/** Returns the runs that it marked. */
export function markSeen(deps: Deps, ids: readonly string[]): string[] {
  return ids.flatMap((typed) => {
    const { session, run } = deps.sessions.resolve(typed);
    if (!run?.finishedAt || run.id !== session.lastRunId) return [];
    deps.sessions.update(session.id, { seenRunId: run.id });
    return [run.id];
  });
}

import * as z from "zod";
import { InboxItem } from "../../contracts/permissions.ts";
import { truncate } from "../../core/text.ts";
import { Session, type Sessions } from "../../sessions/api.ts";
import type { Automation } from "../models.ts";

/** Endings are looked for among this many of the latest sessions, so that the cost never follows history. */
const RECENT_SESSIONS = 200;
const MAX_SUMMARY_LENGTH = 300;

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
    kind: z.enum(["failed", "finished"]),
    ...about,
    summary: z.string().describe("The start of the error, or of the agent's answer"),
  }),
]);
export type AttentionItem = z.infer<typeof AttentionItem>;

interface Deps {
  sessions: Sessions;
}

const aboutSession = (session: Session) => ({ session, title: session.title, project: session.project });

function unseenAutomation({ id, name, project, status, error, finishedAt, seen }: Automation): AttentionItem[] {
  if (seen || !finishedAt || status === "canceled") return [];
  return [
    {
      kind: error ? "failed" : "finished",
      id,
      time: finishedAt,
      title: name,
      project,
      session: null,
      summary: truncate(error?.message ?? "", MAX_SUMMARY_LENGTH),
    },
  ];
}

/** A canceled run needs no mention: whoever stopped it knows. */
function unseenEndings({ sessions }: Deps): AttentionItem[] {
  return sessions.listSessions({ limit: RECENT_SESSIONS }).items.flatMap((session): AttentionItem[] => {
    const { status, lastRunId, seenRunId } = session;
    if (lastRunId === seenRunId || (status !== "succeeded" && status !== "failed" && status !== "interrupted"))
      return [];
    const run = sessions.run(lastRunId ?? "");
    if (!run?.finishedAt || run.finishedAt < session.createdAt) return [];
    const summary = truncate(run.error?.message ?? run.text, MAX_SUMMARY_LENGTH);
    return [
      {
        kind: status === "succeeded" ? "finished" : "failed",
        id: run.id,
        time: run.finishedAt,
        ...aboutSession(session),
        summary,
      },
    ];
  });
}

/** What needs a person, most urgent first: agents that wait, then failures, then finished work not yet seen. */
export function listAttention(deps: Deps, inbox: InboxItem[], automations: Automation[]): AttentionItem[] {
  const waiting = inbox.flatMap((request): AttentionItem[] => {
    const session = deps.sessions.session(request.sessionId);
    return session
      ? [{ kind: "waiting", id: request.id, time: request.createdAt, ...aboutSession(session), request }]
      : [];
  });
  const asking = new Set(waiting.map(({ session }) => session?.id));
  const ended = [
    ...automations.flatMap(unseenAutomation),
    ...unseenEndings(deps).filter(({ session }) => !asking.has(session?.id)),
  ];
  return [
    ...waiting,
    ...ended.filter(({ kind }) => kind === "failed"),
    ...ended.filter(({ kind }) => kind === "finished"),
  ];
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

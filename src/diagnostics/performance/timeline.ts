import { setImmediate } from "node:timers/promises";
import * as z from "zod";
import type { SessionEvent } from "../../contracts/events.ts";
import type { Run } from "../../contracts/execution.ts";
import type { Clock } from "../../core/clock.ts";
import { truncate } from "../../core/text.ts";
import type { Sessions } from "../../sessions/api.ts";

const MAX_SPANS = 500;
const PAGE_SIZE = 5000;

const Span = z.object({
  seq: z.int(),
  kind: z.enum(["phase", "tool", "check", "wait"]),
  name: z.string().describe("The phase, command or target"),
  startMs: z.number().describe("Since the run was queued"),
  durationMs: z.number(),
  failed: z.boolean(),
});
export type Span = z.infer<typeof Span>;

const Share = z.enum(["queue", "worktree", "agent-start", "model", "tools", "waiting", "checks"]);
type Share = z.infer<typeof Share>;

const SHARE_OF_PHASE: Record<string, Share> = {
  queue: "queue",
  "agent-start": "agent-start",
  turn: "model",
  checks: "checks",
};

export const Timeline = z.object({
  totalMs: z.number(),
  shares: z.record(Share, z.number()).describe("Milliseconds, which add up to the total"),
  spans: z.array(Span),
  truncated: z.boolean(),
});
export type Timeline = z.infer<typeof Timeline>;

async function* eventsOfRun(sessions: Sessions, run: Run): AsyncGenerator<SessionEvent> {
  for (let after: number | null = run.firstSeq - 1; after !== null; await setImmediate()) {
    const { items, nextCursor } = sessions.eventPage(run.sessionId, { after, limit: PAGE_SIZE });
    for (const event of items.filter(({ runId }) => runId === run.id)) {
      yield event;
      if (event.type === "run.finished") return;
    }
    after = nextCursor === null ? null : Number(nextCursor);
  }
}

/** Where a run's time went. Each phase lasts until the next, and holds the calls and waits inside it. */
export async function timelineOf(
  { sessions, clock }: { sessions: Sessions; clock: Clock },
  run: Run,
): Promise<Timeline> {
  const origin = Date.parse(run.createdAt);
  const totalMs = Math.max(0, (run.finishedAt ? Date.parse(run.finishedAt) : clock.now()) - origin);
  const spans: Span[] = [];
  const open = new Map<string, Span>();
  const shares = Object.fromEntries(Share.options.map((share) => [share, 0])) as Timeline["shares"];
  let truncated = false;
  let counted = 0;

  /** A wait for a person outranks the call that it holds up, and a call outranks the model. */
  function currentShare(): keyof Timeline["shares"] {
    const isOpen = (kind: Span["kind"]): boolean => [...open.values()].some((span) => span.kind === kind);
    const share = SHARE_OF_PHASE[open.get("phase")?.name ?? "queue"] ?? "worktree";
    if (share !== "model") return share;
    if (isOpen("wait")) return "waiting";
    return isOpen("tool") ? "tools" : share;
  }

  function countUpTo(moment: number): void {
    shares[currentShare()] += Math.max(0, moment - counted);
    counted = Math.max(counted, moment);
  }

  for await (const { seq, time, type, data } of eventsOfRun(sessions, run)) {
    const now = Math.max(0, Date.parse(time) - origin);
    countUpTo(Math.min(now, totalMs));
    const end = (id: string, failed = false): void => {
      const span = open.get(id);
      if (span) Object.assign(span, { durationMs: Math.max(0, now - span.startMs), failed });
      open.delete(id);
    };
    const begin = (id: string, kind: Span["kind"], name: string): void => {
      end(id);
      const span = {
        seq,
        kind,
        name: truncate(name, 200),
        startMs: now,
        durationMs: Math.max(0, totalMs - now),
        failed: false,
      };
      open.set(id, span);
      if (kind !== "phase" && spans.length >= MAX_SPANS) truncated = true;
      else spans.push(span);
    };
    if (type === "run.queued") begin("phase", "phase", "queue");
    else if (type === "run.phase") begin("phase", "phase", data.phase);
    else if (type === "tool.started") begin(data.id, "tool", data.target);
    else if (type === "tool.finished") end(data.id, data.status === "failed");
    else if (type === "check.started") begin(data.id, "check", data.command);
    else if (type === "check.finished") end(data.id, !data.passed);
    else if (type === "approval.requested" || type === "question.requested") begin(data.id, "wait", data.kind);
    else if (type === "approval.resolved" || type === "question.resolved") end(data.id);
  }
  countUpTo(totalMs);
  return { totalMs, shares, spans, truncated };
}

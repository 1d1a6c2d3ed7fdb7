import * as z from "zod";
import type { EventType, SessionEvent } from "../contracts/events.ts";

export const Message = z.object({
  seq: z.int(),
  runId: z.string(),
  role: z.enum(["user", "agent", "tool"]),
  text: z.string(),
  time: z.string(),
});
export type Message = z.infer<typeof Message>;

export const MESSAGE_EVENTS: readonly EventType[] = [
  "run.queued",
  "run.edited",
  "run.steered",
  "approval.resolved",
  "message.completed",
  "tool.started",
];

/** What was said, run by run. A prompt that waited in the queue comes after the run that it waited for. */
export function messagesFrom(events: Iterable<SessionEvent>): Message[] {
  const byRun = new Map<string, Message[]>();
  for (const event of events) {
    const { seq, runId, time } = event;
    if (!runId) continue;
    const add = (role: Message["role"], text: string): unknown =>
      byRun.get(runId)?.push({ seq, runId, role, text, time });
    if (event.type === "run.queued" || event.type === "run.edited") {
      byRun.set(runId, []);
      add("user", event.data.prompt);
    }
    if (event.type === "run.steered") add("user", event.data.text);
    if (event.type === "approval.resolved") {
      const { allowed, by, reason } = event.data.decision;
      if (!allowed && by === "user" && reason) add("user", `I did not allow that. ${reason}`);
    }
    if (event.type === "message.completed") add("agent", event.data.text);
    if (event.type === "tool.started" && event.data.kind !== "trial")
      add("tool", `${event.data.kind}: ${event.data.target}`);
  }
  return [...byRun.values()].flat();
}

import { type EventBody, noticeOf } from "../contracts/events.ts";
import { MAX_PROMPT_LENGTH, type RunResult, type RunSettings, type WorkOrder } from "../contracts/execution.ts";
import type { NativeMessage, NativeTurn } from "../contracts/native.ts";
import { newId } from "../core/ids.ts";
import { say } from "../core/messages/say.ts";
import { truncate } from "../core/text.ts";
import type { Session } from "./models.ts";
import type { Sessions } from "./service.ts";

export interface PastTurn extends NativeTurn {
  settings: RunSettings;
  kind?: WorkOrder["kind"] | undefined;
}

function eventsOf({ role, text }: NativeMessage, agent: string): EventBody[] {
  if (role === "user") return [{ type: "run.steered", data: { text } }];
  if (role === "tool") {
    return [noticeOf("outside_tool", say("sessions.outsideTool", { agent, tool: text }))];
  }
  const data = { id: newId("msg"), text: truncate(text, MAX_PROMPT_LENGTH) };
  return [
    { type: "message.delta", data },
    { type: "message.completed", data },
  ];
}

/** Writes a turn that took place elsewhere as a finished run. */
export function recordPastTurn(
  sessions: Pick<Sessions, "append" | "appendDurably">,
  { id: sessionId, workspace }: Session,
  { runId, settings, messages, kind = "turn" }: PastTurn,
  result: Partial<RunResult> = {},
): void {
  const [first, ...rest] = messages;
  const began = first?.time ?? "";
  const prompt = truncate(first?.text ?? "", MAX_PROMPT_LENGTH);
  const add = (time: string, body: EventBody): void => sessions.append({ sessionId, runId, time, ...body });

  add(began, {
    type: "run.queued",
    data: { kind, prompt, settings, workspace: workspace.path, branch: workspace.branch, retryOf: null },
  });
  add(began, { type: "run.started", data: { attempt: 1 } });
  for (const message of rest) {
    for (const event of eventsOf(message, settings.agent)) add(message.time, event);
  }
  sessions.appendDurably({
    sessionId,
    runId,
    time: messages.at(-1)?.time ?? began,
    type: "run.finished",
    data: { ...result, status: "succeeded", error: null },
  });
}

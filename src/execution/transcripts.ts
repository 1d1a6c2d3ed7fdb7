import type { EventBody } from "../contracts/events.ts";
import { MAX_PROMPT_LENGTH, type RunResult, type RunSettings } from "../contracts/execution.ts";
import type { NativeMessage, Transcript } from "../contracts/native.ts";
import { derivedId, newId } from "../core/ids.ts";
import { truncate } from "../core/text.ts";
import type { Session, Sessions } from "../sessions/api.ts";

export interface PastTurn {
  runId: string;
  settings: RunSettings;
  /** The first is the prompt. */
  messages: NativeMessage[];
}

export function turnsOf(sessionId: string, { id, messages }: Transcript, settings: RunSettings): PastTurn[] {
  const turns: PastTurn[] = [];
  for (const message of messages) {
    if (message.role === "user")
      turns.push({
        runId: derivedId("run", `${sessionId} ${id} ${message.time} ${message.text}`),
        settings,
        messages: [],
      });
    turns.at(-1)?.messages.push(message);
  }
  return [...new Map(turns.map((turn) => [turn.runId, turn])).values()];
}

/** Writes a turn that took place elsewhere as a finished run. */
export function recordTurn(
  sessions: Sessions,
  { id: sessionId, workspace }: Session,
  { runId, settings, messages }: PastTurn,
  result: Partial<RunResult> = {},
): void {
  const [{ text: prompt = "", time: began = "" } = {}, ...rest] = messages;
  const add = (time: string, body: EventBody): void => sessions.append({ sessionId, runId, time, ...body });
  add(began, {
    type: "run.queued",
    data: {
      prompt: truncate(prompt, MAX_PROMPT_LENGTH),
      settings,
      workspace: workspace.path,
      branch: workspace.branch,
      retryOf: null,
    },
  });
  add(began, { type: "run.started", data: { attempt: 1 } });
  for (const { role, text, time } of rest) {
    const id = newId(role === "tool" ? "call" : "msg");
    if (role === "user") add(time, { type: "run.steered", data: { text } });
    else if (role === "tool")
      add(time, {
        type: "notice",
        data: { code: "outside_tool", message: `In its own program, ${settings.agent} used ${text}` },
      });
    else
      for (const type of ["message.delta", "message.completed"] as const)
        add(time, { type, data: { id, text: truncate(text, MAX_PROMPT_LENGTH) } });
  }
  sessions.appendDurably({
    sessionId,
    runId,
    time: messages.at(-1)?.time ?? began,
    type: "run.finished",
    data: { ...result, status: "succeeded", error: null },
  });
}

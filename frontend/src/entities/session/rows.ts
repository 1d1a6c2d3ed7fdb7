import type { Attachment } from "../../../../src/contracts/attachments.ts";
import type { EventData, PlanStep, SessionEvent, ToolCall } from "../../../../src/contracts/events.ts";
import type { RunOutcome, WorkOrder } from "../../../../src/contracts/execution.ts";
import { joinText } from "./log.ts";

export interface CallRow {
  id: string;
  kind: ToolCall["kind"] | "check";
  target: string;
  patch?: string | undefined;
  output: string;
  status: "running" | EventData<"tool.finished">["status"];
  exitCode?: number | undefined;
  startedAt: string;
  finishedAt?: string;
}

type Content =
  | {
      kind: "prompt";
      text: string;
      steered: boolean;
      label?: WorkOrder["label"];
      attachments?: Attachment[] | undefined;
    }
  | { kind: "answer" | "reasoning"; id: string; text: string }
  | { kind: "calls"; calls: CallRow[] }
  | { kind: "plan"; steps: PlanStep[] }
  | { kind: "note"; event: SessionEvent }
  | {
      kind: "ending";
      runId: string;
      work: Partial<WorkOrder>;
      outcome: RunOutcome;
      startedAt: string | null;
      finishedAt: string;
    };

export type ConversationRow = Content & { key: number; turn: string | null };

const NOTED = /^(notice|change\..*|question\.resolved)$/;

/** What a reader sees of these events. A queued prompt appears when its turn comes. */
export function toRows(events: readonly SessionEvent[]): ConversationRow[] {
  const rows: ConversationRow[] = [];
  const prompts = new Map<string | null, string>();
  const starts = new Map<string | null, string>();
  const calls = new Map<string, CallRow>();
  const attached = new Map<string | null, Attachment[] | undefined>();
  const orders = new Map<string | null, Partial<WorkOrder>>();
  let turn: string | null = null;
  const add = (key: number, content: Content): unknown => rows.push({ key, turn, ...content });

  function begin(seq: number, call: CallRow): void {
    const last = rows.at(-1);
    calls.set(call.id, call);
    if (last?.kind === "calls" && last.turn === turn && (call.kind === "check") === (last.calls[0]?.kind === "check"))
      last.calls.push(call);
    else add(seq, { kind: "calls", calls: [call] });
  }
  const end = (id: string, ending: Partial<CallRow>): unknown => Object.assign(calls.get(id) ?? {}, ending);

  for (const event of events) {
    const { seq, runId, time, type, data } = event;
    turn = runId;
    if (type === "run.queued") attached.set(runId, data.settings.attachments);
    if (type === "run.queued") orders.set(runId, data);
    const last = rows.at(-1);
    const fresh = { output: "", status: "running", startedAt: time } as const;
    if (type === "run.queued" || type === "run.edited") prompts.set(runId, data.prompt);
    else if (type === "run.started") {
      const text = prompts.get(runId);
      starts.set(runId, time);
      // A run starts again after a usage limit, and its prompt is shown only once.
      prompts.delete(runId);
      const about = { label: orders.get(runId)?.label, attachments: attached.get(runId) };
      if (text !== undefined) add(seq, { kind: "prompt", text, steered: false, ...about });
    } else if (type === "run.steered") add(seq, { kind: "prompt", text: data.text, steered: true });
    else if (type === "message.delta" || type === "reasoning.delta") {
      const kind = type === "message.delta" ? "answer" : "reasoning";
      if (last?.kind === kind && last.id === data.id) last.text = joinText(last.text, data.text);
      else add(seq, { kind, ...data });
    } else if (type === "message.completed") {
      // Its first pieces may be on a page that is not loaded.
      const whole = joinText("", data.text);
      if (last === rows[0] && last?.kind === "answer" && !last.text.startsWith("…")) last.text = whole;
    } else if (type === "tool.started") begin(seq, { ...data, ...fresh });
    else if (type === "check.started") begin(seq, { id: data.id, kind: "check", target: data.command, ...fresh });
    else if (type === "tool.output" || type === "check.output")
      end(data.id, { output: joinText(calls.get(data.id)?.output ?? "", data.text) });
    else if (type === "tool.finished") end(data.id, { status: data.status, exitCode: data.exitCode, finishedAt: time });
    else if (type === "check.finished")
      end(data.id, { status: data.passed ? "succeeded" : "failed", exitCode: data.exitCode, finishedAt: time });
    else if (type === "plan.updated") {
      if (last?.kind === "plan") last.steps = data.steps;
      else add(seq, { kind: "plan", steps: data.steps });
    } else if (type === "run.finished") {
      const text = prompts.get(runId);
      const startedAt = starts.get(runId) ?? null;
      // One that was taken out of the queue never became part of the conversation.
      if (text !== undefined && !startedAt && data.status === "canceled") continue;
      if (text !== undefined && !startedAt) add(seq - 0.5, { kind: "prompt", text, steered: false });
      for (const call of calls.values())
        if (call.status === "running") end(call.id, { status: "canceled", finishedAt: time });
      calls.clear();
      add(seq, {
        kind: "ending",
        runId: runId ?? "",
        work: orders.get(runId) ?? {},
        outcome: data,
        startedAt,
        finishedAt: time,
      });
    } else if (NOTED.test(type)) add(seq, { kind: "note", event });
  }
  return rows;
}

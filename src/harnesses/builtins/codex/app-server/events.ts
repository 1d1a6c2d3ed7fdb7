import { noticeOf, type ToolCall } from "../../../../contracts/events.ts";
import type { Turn } from "../../../../contracts/harness.ts";
import type { Action } from "../../../../contracts/permissions.ts";
import { say } from "../../../../core/messages/say.ts";
import { parseShell, shellScriptOf } from "../../../../core/shell.ts";
import { type Handler, when } from "../../../sdk/handlers.ts";
import { callStatus, editPreview, fileAction, planStep } from "../../../sdk/presentation.ts";
import { Delta, ErrorEvent, type FileChange, type Item, ItemEvent, PlanUpdate } from "./protocol.ts";

/** Codex wraps each command in the user's shell; rules and people want what is inside. */
export function unwrapCommand(line: string): string {
  const [words = [], ...others] = parseShell(line).commands;
  return (others.length === 0 && words.length === 3 ? shellScriptOf(words) : undefined) ?? line;
}

function previewOf({ kind, diff }: FileChange): string {
  if (kind.type === "add") return editPreview("", diff);
  return kind.type === "delete" ? editPreview(diff, "") : diff;
}

function actionOf(item: Item, cwd: string): Action | undefined {
  switch (item.type) {
    case "commandExecution":
      return { kind: "command", target: unwrapCommand(item.command) };
    case "fileChange": {
      const files = item.changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : path));
      return { ...fileAction("edit", cwd, files), patch: item.changes.map(previewOf).join("\n") };
    }
    case "mcpToolCall":
      return { kind: "tool", target: `${item.server}/${item.tool}` };
    case "webSearch":
      return { kind: "network", target: item.query };
    case "imageView":
      return fileAction("read", cwd, [item.path]);
    default:
      return "tool" in item ? { kind: "tool", target: item.tool } : undefined;
  }
}

function outputOf(item: Item): string {
  if (item.type === "commandExecution") return item.aggregatedOutput ?? "";
  if (item.type !== "mcpToolCall") return "";
  return item.error?.message ?? item.result?.content.map((part) => part.text ?? "").join("\n") ?? "";
}

export interface TurnItems {
  notifications: Record<string, Handler>;
  /** The calls in progress. An approval request names one without saying what it does. */
  running: ReadonlyMap<string, Action>;
}

/** Turns one turn's notifications into neutral events. */
export function followItems(turn: Turn, cwd: string): TurnItems {
  const running = new Map<string, Action>();
  const streamed = new Set<string>();

  const piece = (type: "message.delta" | "reasoning.delta" | "tool.output"): Handler =>
    when(Delta, ({ itemId, delta }) => {
      streamed.add(itemId);
      turn.emit({ type, data: { id: itemId, text: delta } });
    });

  function start(item: Item): void {
    const action = actionOf(item, cwd);
    if (!action || running.has(item.id)) return;
    running.set(item.id, action);
    const call: ToolCall = { id: item.id, kind: action.kind, target: action.target, patch: action.patch };
    turn.emit({ type: "tool.started", data: call });
  }

  function complete(item: Item): void {
    const { id } = item;
    const wasStreamed = streamed.delete(id);
    if ("text" in item) {
      if (!wasStreamed) turn.emit({ type: "message.delta", data: { id, text: item.text } });
      return;
    }
    start(item);
    running.delete(id);
    if (!wasStreamed) turn.emit({ type: "tool.output", data: { id, text: outputOf(item) } });
    const status = callStatus({ denied: item.status === "declined", failed: item.status === "failed" });
    const exitCode = item.type === "commandExecution" ? (item.exitCode ?? undefined) : undefined;
    turn.emit({ type: "tool.finished", data: { id, status, exitCode } });
  }

  return {
    running,
    notifications: {
      "item/started": when(ItemEvent, ({ item }) => start(item)),
      "item/completed": when(ItemEvent, ({ item }) => complete(item)),
      "item/agentMessage/delta": piece("message.delta"),
      "item/plan/delta": piece("message.delta"),
      "item/reasoning/summaryTextDelta": piece("reasoning.delta"),
      "item/reasoning/textDelta": piece("reasoning.delta"),
      "item/commandExecution/outputDelta": piece("tool.output"),
      "turn/plan/updated": when(PlanUpdate, ({ plan }) =>
        turn.emit({ type: "plan.updated", data: { steps: plan.map(({ step, status }) => planStep(step, status)) } }),
      ),
      error: when(ErrorEvent, ({ error, willRetry }) => {
        if (willRetry) turn.emit(noticeOf("agent_retrying", say("general.same", { words: error.message })));
      }),
    },
  };
}

import type { Turn } from "../../contracts/harness.ts";
import type { Action } from "../../contracts/permissions.ts";
import { callStatus, editPreview, fileAction, planStep } from "../sdk/presentation.ts";
import type { AcpDescriptor } from "./descriptor.ts";
import { PlanEntries, type ToolCallUpdate } from "./protocol.ts";

interface Call {
  known: ToolCallUpdate;
  started: boolean;
  denied: boolean;
  /** Each update repeats the output so far. */
  shown: string;
}

function actionOf(call: ToolCallUpdate, descriptor: AcpDescriptor, cwd: string): Action {
  const title = call.title ?? call.toolCallId;
  const input = (key: string): string | undefined => {
    const value = call.rawInput?.[key];
    return typeof value === "string" ? value : undefined;
  };
  const diffs = call.content?.filter((part) => part.path !== undefined) ?? [];
  const files = [...(call.locations ?? []), ...diffs].flatMap(({ path }) => path ?? []);
  const onFiles = (kind: "edit" | "read"): Action =>
    files.length > 0 ? fileAction(kind, cwd, files) : { kind, target: title };

  switch (descriptor.networkCalls?.test(call.toolCallId) ? "fetch" : call.kind) {
    case "execute":
      return { kind: "command", target: input("command") ?? title };
    case "edit":
    case "delete":
    case "move":
      return {
        ...onFiles("edit"),
        patch: diffs.map((diff) => editPreview(diff.oldText ?? "", diff.newText ?? "")).join("\n") || undefined,
      };
    case "read":
    case "search":
      return onFiles("read");
    case "fetch":
      return { kind: "network", target: input("url") ?? /https?:\/\/[^\s"']+/.exec(title)?.[0] ?? title };
    default:
      return { kind: "tool", target: title, detail: JSON.stringify(call.rawInput ?? undefined) };
  }
}

/** Later values replace earlier ones, but an empty one never hides what was known. */
function merge(known: ToolCallUpdate | undefined, update: ToolCallUpdate): ToolCallUpdate {
  return {
    toolCallId: update.toolCallId,
    title: update.title ?? known?.title,
    kind: update.kind ?? known?.kind,
    status: update.status ?? known?.status,
    locations: update.locations?.length ? update.locations : known?.locations,
    rawInput: update.rawInput ? { ...known?.rawInput, ...update.rawInput } : known?.rawInput,
    content: update.content?.length ? update.content : known?.content,
  };
}

export interface ToolCalls {
  update(update: ToolCallUpdate): void;
  approve(request: ToolCallUpdate): Promise<boolean>;
}

export function followToolCalls(turn: Turn, descriptor: AcpDescriptor, cwd: string): ToolCalls {
  const calls = new Map<string, Call>();

  function learn(update: ToolCallUpdate): Call {
    const call = calls.get(update.toolCallId) ?? { known: update, started: false, denied: false, shown: "" };
    call.known = merge(call.known, update);
    calls.set(update.toolCallId, call);
    return call;
  }

  function start(call: Call): void {
    if (call.started) return;
    call.started = true;
    const { toolCallId: id, kind: reported, title } = call.known;
    const { kind, target, patch } = actionOf(call.known, descriptor, cwd);
    const isSearch = reported === "search" && kind === "read";
    turn.emit({
      type: "tool.started",
      data: isSearch ? { id, kind: "search", target: title ?? target } : { id, kind, target, patch },
    });
  }

  function showOutput(call: Call, { toolCallId: id, content }: ToolCallUpdate, isLast: boolean): void {
    const output = content?.flatMap((part) => part.content?.text ?? []).join("\n") ?? "";
    const continues = output.startsWith(call.shown);
    if (!continues && !isLast) return;
    turn.emit({ type: "tool.output", data: { id, text: continues ? output.slice(call.shown.length) : output } });
    call.shown = output;
  }

  return {
    update(update) {
      const call = learn(update);
      const { toolCallId: id, status, rawInput } = call.known;
      const isLast = status === "completed" || status === "failed";
      if (isLast) calls.delete(id);
      // OpenCode reports its plan as a tool call.
      const todos = PlanEntries.safeParse(rawInput?.todos).data;
      if (todos && !call.started) {
        const steps = todos.map((todo) => planStep(todo.content, todo.status));
        return status === "completed" ? turn.emit({ type: "plan.updated", data: { steps } }) : undefined;
      }
      if (status === "pending" && descriptor.announcesCallsEarly) return;
      start(call);
      if (status !== "pending" && !call.denied) showOutput(call, update, isLast);
      if (!isLast) return;
      turn.emit({
        type: "tool.finished",
        data: { id, status: callStatus({ denied: call.denied, failed: status === "failed" }) },
      });
    },
    async approve(request) {
      const call = learn({ ...request, status: undefined });
      if (call.known.kind === "think") return true;
      start(call);
      const { allowed } = await turn.approve(actionOf(call.known, descriptor, cwd));
      call.denied = !allowed;
      // Not every agent reports the end of a call that it was refused.
      if (!allowed) turn.emit({ type: "tool.finished", data: { id: request.toolCallId, status: "denied" } });
      return allowed;
    },
  };
}

import type { Turn, UsageReport } from "../../../contracts/harness.ts";
import type { UsageWindow } from "../../../contracts/limits.ts";
import { type Handler, when } from "../../sdk/handlers.ts";
import { usageWindow } from "../../sdk/limits.ts";
import { callStatus } from "../../sdk/presentation.ts";
import type { PlanTracker } from "./plans.ts";
import {
  Assistant,
  type Block,
  CanUseTool,
  Questions,
  RateLimitEvent,
  type RateLimitInfo,
  type Result,
  StreamEvent,
  type Tokens,
  ToolResults,
} from "./protocol.ts";
import { actionOf, isInternalTool } from "./tools.ts";

const inputOf = (tokens: Tokens): number =>
  tokens.input_tokens + (tokens.cache_read_input_tokens ?? 0) + (tokens.cache_creation_input_tokens ?? 0);

export function usageOf({ usage, total_cost_usd, modelUsage = {} }: Result): UsageReport {
  return {
    inputTokens: usage && inputOf(usage),
    cachedTokens: usage?.cache_read_input_tokens ?? 0,
    outputTokens: usage?.output_tokens,
    conversationCostUsd: total_cost_usd,
    contextWindow: Math.max(0, ...Object.values(modelUsage).map((model) => model.contextWindow ?? 0)) || null,
  };
}

const WINDOW_NAMES: Record<string, string> = { five_hour: "5 h", seven_day: "7 d" };

function windowsOf({ status, rateLimitType, unifiedWindows, utilization, resetsAt }: RateLimitInfo): UsageWindow[] {
  const all = { ...unifiedWindows };
  if (rateLimitType) all[rateLimitType] ??= { utilization: status === "rejected" ? 1 : utilization, resetsAt };
  return Object.entries(all).flatMap(([name, window]) =>
    typeof window?.utilization === "number"
      ? usageWindow(WINDOW_NAMES[name] ?? name.replaceAll("_", " "), window.utilization * 100, window.resetsAt)
      : [],
  );
}

export interface TurnMessages {
  /** When the limit that the provider has just enforced ends. */
  limitEnds(): number | undefined;
  handlers: Record<string, Handler>;
  /** Answers `can_use_tool`. */
  permit: Handler<Promise<unknown>>;
  isToolRunning(): boolean;
}

/** Turns one turn's messages into neutral events, and its permission requests into approvals and questions. */
export function followMessages(turn: Turn, cwd: string, trackPlan: PlanTracker): TurnMessages {
  const running = new Set<string>();
  const denied = new Set<string | undefined>();
  let streamingId = "";
  let limitEnds: number | undefined;

  function startTool({ id, name, input = {} }: Block): void {
    if (!id || !name || name === "AskUserQuestion") return;
    const steps = trackPlan(name, input);
    if (steps) return turn.emit({ type: "plan.updated", data: { steps } });
    const { kind, target, patch } = actionOf(name, input, cwd);
    const pattern = /^(Grep|Glob)$/.test(name) ? String(input.pattern) : undefined;
    running.add(id);
    turn.emit({
      type: "tool.started",
      data: pattern ? { id, kind: "search", target: pattern } : { id, kind, target, patch },
    });
  }

  function finishTool({ tool_use_id: id, content = "", is_error }: Block): void {
    if (!id || !running.delete(id)) return;
    const text = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
    if (!denied.has(id)) turn.emit({ type: "tool.output", data: { id, text } });
    turn.emit({
      type: "tool.finished",
      data: { id, status: callStatus({ denied: denied.has(id), failed: Boolean(is_error) }) },
    });
  }

  async function answerQuestions(input: Record<string, unknown>): Promise<unknown> {
    const answers: Record<string, string> = {};
    for (const { question, options } of Questions.safeParse(input).data?.questions ?? []) {
      const answer = await turn.ask({ question, choices: options });
      if (answer === undefined) return { behavior: "deny", message: "Nobody answered. Use your own judgement." };
      answers[question] = answer;
    }
    return { behavior: "allow", updatedInput: { ...input, answers } };
  }

  return {
    limitEnds: () => limitEnds,
    isToolRunning: () => running.size > 0,
    permit: when(CanUseTool, async ({ tool_name, input, tool_use_id }) => {
      if (tool_name === "AskUserQuestion") return answerQuestions(input);
      const decision = isInternalTool(tool_name) ? undefined : await turn.approve(actionOf(tool_name, input, cwd));
      if (!decision || decision.allowed) return { behavior: "allow", updatedInput: input };
      denied.add(tool_use_id);
      return { behavior: "deny", message: decision.reason ?? "The user did not allow this." };
    }),
    handlers: {
      stream_event: when(StreamEvent, ({ event: { message, delta }, parent_tool_use_id }) => {
        if (parent_tool_use_id) return;
        streamingId = message?.id ?? streamingId;
        if (delta?.text) turn.emit({ type: "message.delta", data: { id: streamingId, text: delta.text } });
        if (delta?.thinking) turn.emit({ type: "reasoning.delta", data: { id: streamingId, text: delta.thinking } });
      }),
      assistant: when(Assistant, ({ message: { id, content, usage }, error, parent_tool_use_id }) => {
        // A slash command's answer arrives whole. So does a provider's error, which the result reports.
        const isUnstreamed = id !== streamingId && !error && !parent_tool_use_id;
        for (const block of content) {
          if (block.type === "tool_use") startTool(block);
          else if (block.text && isUnstreamed) turn.emit({ type: "message.delta", data: { id, text: block.text } });
        }
        if (usage && inputOf(usage) > 0 && !parent_tool_use_id) {
          turn.emit({ type: "usage", data: { contextTokens: inputOf(usage) } });
        }
      }),
      rate_limit_event: when(RateLimitEvent, ({ rate_limit_info: info }) => {
        limitEnds = info.status === "rejected" && info.resetsAt ? info.resetsAt * 1000 : undefined;
        turn.emit({ type: "windows", data: windowsOf(info) });
      }),
      user: when(ToolResults, ({ message }) => message.content.forEach(finishTool)),
    },
  };
}

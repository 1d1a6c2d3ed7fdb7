import type * as z from "zod";
import { noticeOf } from "../../contracts/events.ts";
import type { Turn } from "../../contracts/harness.ts";
import { newId } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { type Handler, when } from "../sdk/handlers.ts";
import { planStep } from "../sdk/presentation.ts";
import type { AcpDescriptor } from "./descriptor.ts";
import { Chunk, Elicitation, PermissionRequest, Plan, Retry, ToolCallUpdate, UsageUpdate } from "./protocol.ts";
import { followToolCalls } from "./tool-calls.ts";

type Step = "nothing" | "text" | "tool" | "retry";

export interface TurnUpdates {
  updates: Record<string, Handler>;
  requests: Record<string, Handler<Promise<unknown>>>;
  /** Text after this is a new message, for agents that do not name their messages. */
  breakMessage(): void;
  /** What the agent did last, since this was last asked. */
  takeLastStep(): Step;
}

/** Asks for each field of a form in turn. */
async function fillForm(turn: Turn, { message, requestedSchema }: z.infer<typeof Elicitation>): Promise<unknown> {
  const fields = Object.entries(requestedSchema.properties);
  const content: Record<string, unknown> = {};
  for (const [name, field] of fields) {
    const values =
      field.type === "boolean" ? ["yes", "no"] : (field.enum ?? field.oneOf?.map((option) => option.const) ?? []);
    const question = fields.length > 1 ? `${message}\n${field.title ?? name}` : message;
    const answer = await turn.ask({ question, choices: values.map((label) => ({ label })) });
    if (answer === undefined) return { action: "decline" };
    const typed: Record<string, unknown> = {
      boolean: /^y/i.test(answer),
      number: Number(answer),
      integer: Number(answer),
      array: [answer],
    };
    content[name] = typed[field.type] ?? answer;
  }
  return { action: "accept", content };
}

/** Turns one turn's session updates into neutral events, and its requests into approvals and questions. */
export function followUpdates(turn: Turn, descriptor: AcpDescriptor, cwd: string): TurnUpdates {
  const calls = followToolCalls(turn, descriptor, cwd);
  let unnamed = newId("msg");
  const breakMessage = (): void => {
    unnamed = newId("msg");
  };
  const piece = (type: "message.delta" | "reasoning.delta"): Handler =>
    when(Chunk, ({ content, messageId }) =>
      turn.emit({ type, data: { id: messageId ?? unnamed, text: content.text ?? "" } }),
    );

  const write = piece("message.delta");
  const think = piece("reasoning.delta");
  let lastStep: Step = "nothing";

  return {
    breakMessage,
    takeLastStep() {
      const step = lastStep;
      lastStep = "nothing";
      return step;
    },
    updates: {
      agent_message_chunk(update) {
        lastStep = "text";
        write(update);
      },
      agent_thought_chunk(update) {
        if (!Retry.safeParse(update).success) return think(update);
        lastStep = "retry";
        breakMessage();
        turn.emit(noticeOf("agent_retrying", say("agents.replyUnusable")));
      },
      tool_call: when(ToolCallUpdate, (update) => {
        lastStep = "tool";
        breakMessage();
        calls.update(update);
      }),
      tool_call_update: when(ToolCallUpdate, calls.update),
      plan: when(Plan, ({ entries }) =>
        turn.emit({
          type: "plan.updated",
          data: { steps: entries.map(({ content, status }) => planStep(content, status)) },
        }),
      ),
      usage_update: when(UsageUpdate, ({ used, size, cost }) => {
        const conversationCostUsd = cost?.currency === "USD" ? cost.amount : undefined;
        turn.emit({ type: "usage", data: { contextTokens: used, contextWindow: size, conversationCostUsd } });
      }),
    },
    requests: {
      "session/request_permission": when(PermissionRequest, async ({ toolCall, options }) => {
        breakMessage();
        const verb = (await calls.approve(toolCall)) ? "allow" : "reject";
        // Remembering an answer is our job, so "always" is only for an agent that offers nothing else.
        const option =
          options.find(({ kind }) => kind === `${verb}_once`) ?? options.find(({ kind }) => kind.startsWith(verb));
        return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
      }),
      "elicitation/create": when(Elicitation, (form) => fillForm(turn, form)),
    },
  };
}

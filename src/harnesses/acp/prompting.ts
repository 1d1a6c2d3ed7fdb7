import { enclosureText } from "../../contracts/attachments.ts";
import { noticeOf } from "../../contracts/events.ts";
import type { Launch, Turn } from "../../contracts/harness.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { quoteLines } from "../../core/text.ts";
import { withSpokenReasons } from "../sdk/denials.ts";
import { agentFailure } from "../sdk/failures.ts";
import type { RpcPeer } from "../sdk/json-rpc.ts";
import type { AcpDescriptor } from "./descriptor.ts";
import { followUpdates, type TurnUpdates } from "./events.ts";
import { PromptResult } from "./protocol.ts";
import { tokensOf } from "./usage.ts";

const EARLY_STOPS = ["max_tokens", "max_turn_requests", "refusal"];

function badReply({ name }: AcpDescriptor): GigaError {
  return new GigaError("agent_failed", say("agents.noUsableReply", { name }));
}

export interface ActiveTurn extends TurnUpdates {
  done: Promise<void>;
  steer(text: string): boolean;
  interrupt(): void;
}

/** Runs a turn, which is one prompt plus one for each message that steers it. */
export function startTurn(
  peer: RpcPeer,
  descriptor: AcpDescriptor,
  session: { id: string; launch: Launch; takesImages: boolean },
  turn: Turn,
): ActiveTurn {
  const sessionId = session.id;
  const joined: Promise<PromptResult>[] = [];
  let steering: string[] = [];
  let over = false;
  let countedUntil = Date.now();
  // An answer to a request has no place for a reason, so that follows as the next prompt.
  const explaining = withSpokenReasons(turn, (text) => steering.push(text));
  const updates = followUpdates(explaining, descriptor, session.launch.cwd);

  // They go with the first prompt alone.
  const enclosed = turn.enclosures.map((one) =>
    one.kind === "image" && session.takesImages
      ? { type: "image", mimeType: one.mime, data: one.base64 }
      : { type: "text", text: enclosureText(one) },
  );
  const prompt = (text: string): Promise<PromptResult> =>
    peer.request(
      "session/prompt",
      { sessionId, prompt: [...enclosed.splice(0), { type: "text", text }] },
      PromptResult,
    );

  function report({ usage, stopReason }: PromptResult): void {
    const recorded = descriptor.usageSince?.(session.launch, sessionId, countedUntil);
    countedUntil = Date.now();
    const data = recorded ?? (usage && tokensOf(usage, descriptor));
    if (data) turn.emit({ type: "usage", data });
    if (EARLY_STOPS.includes(stopReason)) {
      turn.emit(noticeOf("stopped_early", say("agents.stoppedEarly", { name: descriptor.name, stopReason })));
    }
  }

  async function converse(): Promise<void> {
    const said: string[] = [];
    let context = "";
    for (let text = turn.prompt; text; text = steering.splice(0).join("\n\n")) {
      let result = await prompt(context + text);
      // Joined prompts resolve together, with the same usage.
      for (let next = joined.shift(); next; next = joined.shift()) result = await next;
      report(result);
      const lastStep = updates.takeLastStep();
      const isCommand = /^[/$]/.test(text);
      const isUnanswered = result.stopReason === "end_turn" && (lastStep === "nothing" || lastStep === "retry");
      if (descriptor.hidesBadReplies && isUnanswered && !isCommand) throw badReply(descriptor);
      updates.breakMessage();
      said.push(text);
      const forgot = result.stopReason === "cancelled" && descriptor.capabilities.forgetsUnfinishedTurns;
      context = forgot
        ? `You were interrupted while working on this:\n${quoteLines(said.join("\n\n"))}\n\nThe user adds:\n`
        : "";
    }
  }

  function withStatus(error: unknown): never {
    const isVague = error instanceof GigaError && error.code === "agent_failed";
    const refusal = isVague && descriptor.refusalSince?.(session.launch, sessionId, countedUntil);
    throw refusal ? agentFailure(descriptor, refusal.message, refusal.status) : error;
  }

  return {
    ...updates,
    done: converse()
      .catch(withStatus)
      .finally(() => {
        over = true;
      }),
    steer(text) {
      if (over) return false;
      if (descriptor.joinsPrompts) {
        const next = prompt(text);
        // It is awaited only if the prompt before it succeeds.
        next.catch(() => {});
        joined.push(next);
      } else {
        steering.push(text);
        peer.notify("session/cancel", { sessionId });
      }
      return true;
    },
    interrupt() {
      steering = [];
      peer.notify("session/cancel", { sessionId });
    },
  };
}

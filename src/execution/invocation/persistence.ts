import { type EventBody, type NoticeWords, noticeOf, type StreamType } from "../../contracts/events.ts";
import { NO_USAGE, type Usage } from "../../contracts/execution.ts";
import type { HarnessEvent, Launch } from "../../contracts/harness.ts";
import type { MeteredRequest, Pricer } from "../../contracts/providers.ts";
import { type Clock, timestamp } from "../../core/clock.ts";
import { say } from "../../core/messages/say.ts";
import { createRedactor } from "../../core/redaction.ts";
import { truncate } from "../../core/text.ts";
import type { Sessions } from "../../sessions/api.ts";
import { MEBIBYTE } from "../limits/disk.ts";
import { asErrorOutput, createStreams, type Streams } from "./streams.ts";
import { addMetered, addPriced, type ConversationCost, sumOf, withContext } from "./usage.ts";

const DEFAULT_OUTPUT_MEGABYTES = 4;
const MAX_FIELD_LENGTH = 64 * 1024;
/** A longer message is whole in its deltas, and cut here. */
const MAX_MESSAGE_LENGTH = 1_000_000;

/** An account's windows belong to no run. */
type RecordedEvent = Exclude<HarnessEvent, { type: "windows" }>;

/** Writes one run's events. Everything passes through redaction here, and nowhere else. */
export interface Recorder {
  event(body: EventBody): void;
  /** A piece of a stream. The end of it may be held back until the next shows that it is no secret. */
  piece(type: StreamType, id: string, text: string): void;
  /** The same for a program's error stream, which is kept apart from its output. */
  errorPiece(id: string, text: string): void;
  endStream(type: StreamType, id: string): { isCut: boolean };
  notice(code: string, message: NoticeWords): void;
  fromAgent(event: RecordedEvent): void;
  raw: Launch["record"];
  /** Closes the open message and tool calls. */
  endTurn(): void;
  hide(secrets: readonly string[]): void;
  hidden(): readonly string[];
  /** Of each output that begins from now on, keeps this much of the start and as much of the end. */
  keepOutput(megabytes: number): void;
  redact<T>(value: T): T;
  hasOpenCalls(): boolean;
  /** The agent's latest message. */
  text(): string;
  usage(): Usage;
  /** For the tokens that come with no cost. */
  priceWith(pricer: Pricer | undefined): void;
  /** Counts a request that went through the gateway. */
  meter(request: MeteredRequest): void;
  /** The agent's running total; set it to what earlier runs of the conversation had reached. */
  conversationCost: ConversationCost;
}

interface Deps {
  sessions: Pick<Sessions, "append" | "appendRaw">;
  clock: Clock;
  sessionId: string;
  runId: string | null;
  /** The gateway counts tokens and cost, so the agent's own counts are left out. */
  metered?: boolean;
  /** What the run had used before a pause. */
  spent?: Usage | undefined;
  /** Events come from stream callbacks, where a throw would reach nobody. */
  onFailure(error: unknown): void;
}

/** The agent says one thing at a time: a message or its reasoning ends when anything else begins. */
function createSpeech(write: (body: EventBody) => void, streams: Streams) {
  let current: { type: "message.delta" | "reasoning.delta"; id: string; text: string } | undefined;
  let latest = "";

  function end(): void {
    if (!current) return;
    const { type, id, text } = current;
    const whole = truncate(text + streams.end(type, id).rest, MAX_MESSAGE_LENGTH);
    current = undefined;
    if (type !== "message.delta") return;
    write({ type: "message.completed", data: { id, text: whole } });
    if (whole.trim() !== "") latest = whole;
  }

  return {
    end,
    latest: () => latest,
    add(type: "message.delta" | "reasoning.delta", id: string, text: string): void {
      if (text === "") return;
      if (current?.type !== type || current.id !== id) end();
      current ??= { type, id, text: "" };
      const shown = streams.push(type, id, text);
      if (current.text.length <= MAX_MESSAGE_LENGTH) current.text += shown;
    },
  };
}

export function createRecorder({ sessions, clock, sessionId, runId, metered, spent, onFailure }: Deps): Recorder {
  const secrets: string[] = [];
  const openCalls = new Set<string>();
  const conversationCost: ConversationCost = { before: 0, now: undefined };
  let redactor = createRedactor(secrets);
  let usage = NO_USAGE;
  let pricer: Pricer | undefined;
  let outputMegabytes = DEFAULT_OUTPUT_MEGABYTES;
  const keptBytes = (): number => Math.round(outputMegabytes * MEBIBYTE);

  function guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      onFailure(error);
    }
  }
  const write = (body: EventBody): void =>
    guarded(() => sessions.append({ sessionId, runId, time: timestamp(clock), ...body }));
  const event = (body: EventBody): void => write(redactor.value(body));
  const streams = createStreams(write, () => redactor, keptBytes);
  const errorStreams = createStreams(asErrorOutput(write), () => redactor, keptBytes);
  const speech = createSpeech(write, streams);

  function endOutput(id: string): void {
    const isCut = [streams, errorStreams].map((one) => one.end("tool.output", id).isCut).includes(true);
    if (isCut) event(noticeOf("output_cut", say("limits.outputCut", { megabytes: outputMegabytes })));
  }

  function fromAgent(incoming: RecordedEvent): void {
    switch (incoming.type) {
      case "message.delta":
      case "reasoning.delta":
        return speech.add(incoming.type, incoming.data.id, incoming.data.text);
      case "tool.started": {
        const { id, kind, target, patch } = redactor.value(incoming.data);
        speech.end();
        openCalls.add(incoming.data.id);
        const data = {
          id,
          kind,
          target: truncate(target, MAX_FIELD_LENGTH),
          patch: patch && truncate(patch, MAX_FIELD_LENGTH),
        };
        return write({ type: "tool.started", data });
      }
      case "tool.output":
        if (openCalls.has(incoming.data.id)) streams.push("tool.output", incoming.data.id, incoming.data.text);
        return;
      case "tool.finished":
        if (!openCalls.delete(incoming.data.id)) return;
        endOutput(incoming.data.id);
        return event(incoming);
      case "usage":
        usage = metered ? withContext(usage, incoming.data) : addPriced(usage, incoming.data, conversationCost, pricer);
        return write({ type: "usage.updated", data: sumOf(spent, usage) });
      default:
        return event(incoming);
    }
  }

  return {
    event,
    fromAgent,
    conversationCost,
    piece: streams.push,
    errorPiece: (id, text) => errorStreams.push("tool.output", id, text),
    endStream: streams.end,
    notice: (code, message) => event(noticeOf(code, message)),
    raw: (direction, record) =>
      guarded(() =>
        sessions.appendRaw(sessionId, { time: timestamp(clock), runId, direction, record: redactor.value(record) }),
      ),
    endTurn() {
      speech.end();
      for (const id of openCalls) fromAgent({ type: "tool.finished", data: { id, status: "canceled" } });
    },
    hide(more) {
      secrets.push(...more);
      redactor = createRedactor(secrets);
    },
    keepOutput(megabytes) {
      outputMegabytes = megabytes;
    },
    hidden: () => secrets,
    redact: (value) => redactor.value(value),
    hasOpenCalls: () => openCalls.size > 0,
    text: speech.latest,
    usage: () => sumOf(spent, usage),
    priceWith(given) {
      pricer = given;
    },
    meter(request) {
      usage = addMetered(usage, { ...request, costUsd: request.costUsd ?? pricer?.(request) ?? null });
      write({ type: "usage.updated", data: sumOf(spent, usage) });
    },
  };
}

import { randomUUID } from "node:crypto";
import { type Enclosure, enclosureText } from "../../../contracts/attachments.ts";
import { noticeOf } from "../../../contracts/events.ts";
import type { AgentConnection, AgentFacts, Harness, Launch, Turn } from "../../../contracts/harness.ts";
import { type Deferred, deferred } from "../../../core/concurrency.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import type { Message } from "../../sdk/channel.ts";
import { agentFailure } from "../../sdk/failures.ts";
import { dispatch, when } from "../../sdk/handlers.ts";
import { followMessages, type TurnMessages, usageOf } from "./events.ts";
import { claudeFeatures } from "./features.ts";
import { createPlanTracker } from "./plans.ts";
import { type ClaudeProcess, type Listener, startClaude } from "./process.ts";
import { Result, System } from "./protocol.ts";

interface ActiveTurn extends TurnMessages {
  turn: Turn;
  done: Deferred<void>;
  /** Our messages that Claude has not taken up yet. A result before that belongs to something earlier. */
  untaken: Set<unknown>;
  over: boolean;
}

function onResult(harness: Harness, active: ActiveTurn, result: Result): void {
  active.turn.emit({ type: "usage", data: usageOf(result) });
  const failed = result.is_error && !result.terminal_reason?.startsWith("aborted");
  if (!failed && active.untaken.size > 0) return;
  active.over = true;
  const cause = result.result ?? result.errors?.join("\n") ?? result.subtype;
  if (failed) active.done.reject(agentFailure(harness, cause, result.api_error_status, active.limitEnds()));
  else active.done.resolve();
}

function onTurnMessage(harness: Harness, active: ActiveTurn, message: Message): void {
  if (message.type === "user") active.untaken.delete(message.uuid);
  if (message.type === "command_lifecycle" && message.state !== "queued") active.untaken.delete(message.command_uuid);
  dispatch(active.handlers, message.type, message);
  if (message.type === "result") when(Result, (result) => onResult(harness, active, result))(message);
}

function blockOf(enclosure: Enclosure): unknown {
  if (enclosure.kind !== "image" && enclosure.kind !== "pdf") return { type: "text", text: enclosureText(enclosure) };
  return {
    type: enclosure.kind === "pdf" ? "document" : "image",
    source: { type: "base64", media_type: enclosure.mime, data: enclosure.base64 },
  };
}

function factsOf(claude: ClaudeProcess | undefined, model: string | null): AgentFacts {
  const { claude_code_version: version = null, commands = [], models = [] } = claude?.initialized ?? {};
  const offered = models.map((entry) => ({
    id: entry.value,
    name: entry.displayName,
    efforts: entry.supportedEffortLevels,
  }));
  return { version, model, commands, models: offered };
}

/** The conversation is chosen on Claude's command line, so its process starts only once that is known. */
export function connectClaude(harness: Harness, launch: Launch): AgentConnection {
  const trackPlan = createPlanTracker();
  let claude: ClaudeProcess | undefined;
  let active: ActiveTurn | undefined;
  let model = launch.model;

  const onSystem = when(System, ({ subtype, attempt, error_status, ...system }) => {
    if (subtype === "init") model = system.model ?? model;
    if (subtype !== "api_retry") return;
    active?.turn.emit(
      noticeOf("agent_retrying", say("agents.retrying", { status: error_status ?? "nothing", attempt })),
    );
  });
  const listener: Listener = {
    permit: (request) => active?.permit(request),
    onMessage(message) {
      if (message.type === "system") onSystem(message);
      else if (active) onTurnMessage(harness, active, message);
    },
  };
  const start = async (flags: string[]): Promise<void> => {
    claude = await startClaude(harness, launch, flags, listener);
  };

  function tell(
    turn: ActiveTurn,
    text: string,
    { priority, enclosures = [] }: { priority?: "now"; enclosures?: Turn["enclosures"] },
  ): void {
    const content = enclosures.length > 0 ? [...enclosures.map(blockOf), { type: "text", text }] : text;
    const uuid = randomUUID();
    if (!text.startsWith("/")) turn.untaken.add(uuid);
    claude?.send({ type: "user", uuid, priority, message: { role: "user", content } });
  }

  return {
    facts: () => factsOf(claude, model),
    isAlive: () => claude?.isOpen() ?? false,
    async inspect() {
      const [features] = await Promise.all([claudeFeatures(harness, launch), start([])]);
      return { ...factsOf(claude, model), features };
    },
    async open(known) {
      try {
        if (known) return await start(["--resume", known]).then(() => ({ id: known, resumed: true }));
      } catch (error) {
        // Claude exits when it no longer has the conversation.
        if (!(error instanceof GigaError && error.code === "agent_crashed")) throw error;
      }
      const id = randomUUID();
      await start(["--session-id", id]);
      return { id, resumed: false };
    },
    async runTurn(turn) {
      const messages = followMessages(turn, launch.cwd, trackPlan);
      active = { ...messages, turn, done: deferred(), untaken: new Set(), over: false };
      tell(active, turn.prompt, turn);
      await claude?.whileOpen(active.done.promise).finally(() => {
        active = undefined;
      });
    },
    async steer(text) {
      if (!active || active.over) return false;
      // During a tool call the message joins the turn by itself. During text it would wait for the end.
      tell(active, text, active.isToolRunning() ? {} : { priority: "now" });
      return true;
    },
    async interrupt() {
      active?.untaken.clear();
      await claude?.control({ subtype: "interrupt" });
    },
  };
}

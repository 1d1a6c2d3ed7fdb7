import { randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Harness, Launch } from "../../../contracts/harness.ts";
import { type Deferred, deferred } from "../../../core/concurrency.ts";
import { GigaError, messageOf } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { type Channel, type Message, openChannel } from "../../sdk/channel.ts";
import { agentFailure, signedOut } from "../../sdk/failures.ts";
import { dispatch, when } from "../../sdk/handlers.ts";
import { ControlRequest, ControlResponse, HookCallback, Initialized } from "./protocol.ts";
import { DISALLOWED_TOOLS, isInternalTool } from "./tools.ts";

const PROTOCOL_FLAGS = [
  "-p",
  "--verbose",
  ["--input-format", "stream-json"],
  ["--output-format", "stream-json"],
  "--include-partial-messages",
  "--replay-user-messages",
  ["--permission-mode", "manual"],
  ["--permission-prompt-tool", "stdio"],
  ["--disallowedTools", DISALLOWED_TOOLS.join(",")],
].flat();

// The user's own settings may allow a tool without asking. This hook brings every call to our policy all the same.
const ASK_HOOK = { PreToolUse: [{ hookCallbackIds: ["ask"] }] };
const askUnlessInternal = when(HookCallback, async ({ input: { tool_name } }) =>
  isInternalTool(tool_name) || tool_name === "AskUserQuestion"
    ? {}
    : { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } },
);

export interface ClaudeProcess extends Channel {
  initialized: Initialized;
  control(request: Message): Promise<unknown>;
}

export interface Listener {
  onMessage(message: Message): void;
  /** Answers `can_use_tool`, or gives nothing when no turn is running. */
  permit(request: unknown): Promise<unknown> | undefined;
}

/** In a file, because other users can read a command line. */
function mcpFlags({ mcp, scratch }: Launch): string[] {
  if (!mcp) return [];
  const file = join(scratch, "claude-mcp.json");
  const servers = mcp.map(({ name, ...server }) => [name, { type: "http", alwaysLoad: true, ...server }]);
  writeFileSync(file, JSON.stringify({ mcpServers: Object.fromEntries(servers) }), { mode: 0o600 });
  return [`--mcp-config=${file}`];
}

function launchFlags(launch: Launch): string[] {
  const { cwd, model, effort, projectTrusted } = launch;
  // Leaving out the project's settings also leaves out its CLAUDE.md, which is only text.
  const instructions = join(cwd, "CLAUDE.md");
  const untrusted = [
    "--setting-sources",
    "user",
    ...(existsSync(instructions) ? ["--append-system-prompt-file", instructions] : []),
  ];
  return [
    ...(model ? ["--model", model] : []),
    ...(effort ? ["--effort", effort] : []),
    ...(projectTrusted ? [] : untrusted),
    ...mcpFlags(launch),
  ];
}

/** Before 2.1.200 it has no permission mode `manual`, and ends with a complaint about its command line. */
function nameOldVersion(error: unknown): never {
  const complaint = /error: (unknown option|option '--permission-mode).*/.exec(messageOf(error))?.[0];
  throw complaint ? new GigaError("agent_not_installed", say("agents.claudeTooOld", { complaint })) : error;
}

export async function startClaude(
  harness: Harness,
  launch: Launch,
  flags: readonly string[],
  listener: Listener,
): Promise<ClaudeProcess> {
  const pending = new Map<string, Deferred<unknown>>();
  const reply = (response: Message): void => channel.send({ type: "control_response", response });
  const controlHandlers = {
    control_response: when(ControlResponse, ({ response: { request_id, response, error } }) => {
      if (error) pending.get(request_id)?.reject(agentFailure(harness, error));
      else pending.get(request_id)?.resolve(response);
      pending.delete(request_id);
    }),
    control_request: when(ControlRequest, ({ request_id, request }) => {
      const work = dispatch(
        { hook_callback: askUnlessInternal, can_use_tool: listener.permit },
        request.subtype,
        request,
      );
      (work ?? Promise.reject(new Error(`${request.subtype} cannot be answered now`))).then(
        (response) => reply({ subtype: "success", request_id, response }),
        (error) => reply({ subtype: "error", request_id, error: messageOf(error) }),
      );
    }),
  };
  const channel = openChannel({
    agent: harness,
    launch,
    command: [...harness.command, ...PROTOCOL_FLAGS, ...launchFlags(launch), ...flags],
    env: launch.loan?.copy ? { CLAUDE_SECURESTORAGE_CONFIG_DIR: dirname(launch.loan.copy) } : {},
    isTextPiece: ({ type }) => type === "stream_event",
    onMessage(message) {
      dispatch(controlHandlers, message.type, message);
      listener.onMessage(message);
    },
  });

  function control(request: Message): Promise<unknown> {
    const request_id = randomUUID();
    const answer = deferred<unknown>();
    pending.set(request_id, answer);
    channel.send({ type: "control_request", request_id, request });
    return channel.whileOpen(answer.promise);
  }

  const initialized = Initialized.parse(
    (await control({ subtype: "initialize", hooks: ASK_HOOK }).catch(nameOldVersion)) ?? {},
  );
  const { tokenSource, apiKeySource = "none", apiProvider = "firstParty" } = initialized.account ?? {};
  if (tokenSource === "none" && apiKeySource === "none" && apiProvider === "firstParty") throw signedOut(harness);
  return { ...channel, initialized, control };
}

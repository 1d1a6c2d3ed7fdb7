import type { AgentConnection, AgentFacts, Harness, Launch } from "../../contracts/harness.ts";
import { GigaError } from "../../core/errors.ts";
import { isRecord } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { VERSION } from "../../core/version.ts";
import { dispatch, when } from "../sdk/handlers.ts";
import { openRpcPeer, type RpcPeer } from "../sdk/json-rpc.ts";
import type { AcpDescriptor } from "./descriptor.ts";
import { type ActiveTurn, startTurn } from "./prompting.ts";
import { Commands, Initialized, NewSession, PROTOCOL_VERSION, SessionSettings } from "./protocol.ts";
import { applySettings, modelsIn } from "./settings.ts";

function updateIn(params: unknown): Record<string, unknown> | undefined {
  return isRecord(params) && isRecord(params.update) ? params.update : undefined;
}

/** Output that is still growing counts too: it can end in the middle of a secret. */
function isTextPiece(update: Record<string, unknown> | undefined): boolean {
  return /_chunk$/.test(String(update?.sessionUpdate)) || (update?.status === "in_progress" && Boolean(update.content));
}

async function greet(peer: RpcPeer, { name }: AcpDescriptor): Promise<Initialized> {
  const clientInfo = { name: "gigaloom", version: VERSION };
  const hello = { protocolVersion: PROTOCOL_VERSION, clientInfo, clientCapabilities: { elicitation: { form: {} } } };
  const agent = await peer.request("initialize", hello, Initialized);
  if (agent.protocolVersion === PROTOCOL_VERSION) return agent;
  throw new GigaError(
    "agent_failed",
    say("agents.wrongAcpVersion", { name, theirs: agent.protocolVersion, ours: PROTOCOL_VERSION }),
  );
}

function featuresOf(can: Initialized["agentCapabilities"]): AgentFacts["features"] {
  return [
    {
      name: "session/load",
      neededFor: "resuming a conversation",
      present: Boolean(can?.loadSession || can?.sessionCapabilities?.resume),
    },
    { name: "MCP over HTTP", neededFor: "--mcp", present: Boolean(can?.mcpCapabilities?.http) },
    { name: "images", neededFor: "attached images", present: Boolean(can?.promptCapabilities?.image) },
  ];
}

async function connect(descriptor: AcpDescriptor, launch: Launch): Promise<AgentConnection> {
  const { args = [], env } = descriptor.prepare?.(launch) ?? {};
  const facts: AgentFacts = { version: null, model: null, models: [], commands: [] };
  const mcpServers = (launch.mcp ?? []).map(({ headers, ...server }) => ({
    type: "http",
    ...server,
    headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
  }));
  const place = { cwd: launch.cwd, mcpServers };
  let sessionId = "";
  let active: ActiveTurn | undefined;

  const learnCommands = when(Commands, ({ availableCommands }) => {
    facts.commands = availableCommands;
  });
  const peer = openRpcPeer({
    agent: descriptor,
    launch,
    command: [...descriptor.command, ...args],
    env,
    signInPrompt: descriptor.signInPrompt,
    isTextPiece: ({ params }) => isTextPiece(updateIn(params)),
    onNotification(method, params) {
      const update = method === "session/update" ? updateIn(params) : undefined;
      if (update?.sessionUpdate === "available_commands_update") learnCommands(update);
      // Outside a turn, updates are the history that `session/load` replays.
      else if (active) dispatch(active.updates, update?.sessionUpdate, update);
    },
    onRequest: (method, params) => active && dispatch(active.requests, method, params),
  });
  const { agentInfo, agentCapabilities: can } = await greet(peer, descriptor);
  facts.version = agentInfo?.version ?? null;

  async function resume(id: string | null): Promise<{ settings: SessionSettings } | undefined> {
    const resumes = Boolean(can?.sessionCapabilities?.resume);
    if (!id || !(resumes || can?.loadSession)) return undefined;
    const method = resumes ? "session/resume" : "session/load";
    return peer.request(method, { ...place, sessionId: id }, SessionSettings).then(
      (settings) => ({ settings }),
      () => undefined,
    );
  }

  const open: AgentConnection["open"] = async (known) => {
    const resumed = await resume(known);
    const created = resumed ? undefined : await peer.request("session/new", place, NewSession);
    const settings = created ?? resumed?.settings;
    sessionId = created?.sessionId ?? known ?? "";
    await applySettings(peer, descriptor, launch, { sessionId, settings });
    Object.assign(facts, modelsIn(settings), launch.model && { model: launch.model });
    return { id: sessionId, resumed: resumed !== undefined };
  };

  return {
    open,
    facts: () => facts,
    inspect: () => open(null).then(() => ({ ...facts, features: featuresOf(can) })),
    isAlive: peer.isOpen,
    runTurn(turn) {
      active = startTurn(
        peer,
        descriptor,
        { id: sessionId, launch, takesImages: Boolean(can?.promptCapabilities?.image) },
        turn,
      );
      return active.done.finally(() => {
        active = undefined;
      });
    },
    steer: async (text) => active?.steer(text) ?? false,
    interrupt: async () => active?.interrupt(),
  };
}

export function acpHarness(descriptor: AcpDescriptor): Harness {
  return { ...descriptor, connect: (launch) => connect(descriptor, launch) };
}

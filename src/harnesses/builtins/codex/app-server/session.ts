import * as z from "zod";
import { enclosureText } from "../../../../contracts/attachments.ts";
import type { AgentConnection, AgentFacts, Harness, Launch, Turn } from "../../../../contracts/harness.ts";
import type { UsageWindow } from "../../../../contracts/limits.ts";
import { type Deferred, deferred } from "../../../../core/concurrency.ts";
import { isRecord } from "../../../../core/json-codec.ts";
import { withSpokenReasons } from "../../../sdk/denials.ts";
import { agentFailure } from "../../../sdk/failures.ts";
import { dispatch, type Handler, when } from "../../../sdk/handlers.ts";
import type { RpcPeer } from "../../../sdk/json-rpc.ts";
import { resetOfFull, usageWindow, windowName } from "../../../sdk/limits.ts";
import { codexSettings } from "../settings.ts";
import { COMPACT_COMMAND } from "../workbench.ts";
import { followItems } from "./events.ts";
import { codexFeatures } from "./features.ts";
import { turnSettings } from "./permissions.ts";
import { ModelList, RateLimits, Thread, TokenUsage, TurnEvent } from "./protocol.ts";
import { answerRequests } from "./requests.ts";
import { openServer } from "./server.ts";
import { prepareSignIn } from "./sign-in.ts";

interface ActiveTurn {
  id: Deferred<string>;
  done: Deferred<void>;
  notifications: Record<string, Handler>;
  requests: Record<string, Handler<Promise<unknown>>>;
}

interface State {
  facts: AgentFacts;
  threadId: string;
  active: ActiveTurn | undefined;
  /** The thread's token total at the last report. Codex repeats a report without a new request. */
  reportedTokens: number;
}

function threadSettings({ cwd, model, projectTrusted, sandboxed, mcp = [] }: Launch): Record<string, unknown> {
  return {
    model,
    approvalPolicy: "untrusted",
    approvalsReviewer: "user",
    sandbox: "read-only",
    config: {
      // Stated for this thread alone. Otherwise Codex records the folder in the user's config.toml.
      projects: { [cwd]: { trust_level: projectTrusted ? "trusted" : "untrusted" } },
      "features.default_mode_request_user_input": true,
      "tools.update_plan.enabled": true,
      // A login shell can reset PATH, and the caller's environment already has what it would set.
      allow_login_shell: false,
      // It searches at the provider, where no rule about the network holds.
      ...(sandboxed && { web_search: "disabled" }),
      suppress_unstable_features_warning: true,
      ...Object.fromEntries(
        mcp.map(({ name, url, headers }) => [
          `mcp_servers.${name}`,
          {
            url,
            http_headers: headers,
            required: true,
            default_tools_approval_mode: "approve",
            tool_timeout_sec: 86_400,
          },
        ]),
      ),
    },
  };
}

const inputOf = (text: string, enclosures: Turn["enclosures"] = []): unknown => [
  ...enclosures.map((one) =>
    one.kind === "image" ? { type: "localImage", path: one.path } : { type: "text", text: enclosureText(one) },
  ),
  { type: "text", text },
];

function beginTurn(harness: Harness, launch: Launch, state: State, turn: Turn): ActiveTurn {
  const id = deferred<string>();
  const done = deferred();
  const items = followItems(turn, launch.cwd);
  let started: string | undefined;
  let windows: UsageWindow[] = [];
  const notifications: ActiveTurn["notifications"] = {
    ...items.notifications,
    "turn/started": when(TurnEvent, (event) => {
      started = event.turn.id;
      id.resolve(started);
    }),
    "turn/completed": when(TurnEvent, ({ turn: { status, error } }) => {
      if (status !== "failed") return done.resolve();
      done.reject(agentFailure(harness, error?.message ?? status, error?.codexErrorInfo, resetOfFull(windows)));
    }),
    "account/rateLimits/updated": when(RateLimits, ({ rateLimits }) => {
      windows = Object.entries(rateLimits).flatMap(([rank, window]) => {
        if (!window) return [];
        const name = window.windowDurationMins ? windowName(window.windowDurationMins) : rank;
        return usageWindow(name, window.usedPercent, window.resetsAt);
      });
      turn.emit({ type: "windows", data: windows });
    }),
    "thread/tokenUsage/updated": when(TokenUsage, ({ turnId, tokenUsage: { total, last, modelContextWindow } }) => {
      // After a resume, Codex first reports the previous turn's usage again.
      const isNew = total.totalTokens !== state.reportedTokens && turnId === started;
      state.reportedTokens = total.totalTokens;
      if (!isNew) return;
      const { inputTokens, outputTokens, cachedInputTokens: cachedTokens, totalTokens: contextTokens } = last;
      turn.emit({
        type: "usage",
        data: { inputTokens, outputTokens, cachedTokens, contextTokens, contextWindow: modelContextWindow },
      });
    }),
  };
  return { id, done, notifications, requests: answerRequests(turn, items) };
}

async function startServer(harness: Harness, launch: Launch, state: State): Promise<RpcPeer> {
  const signIn = prepareSignIn(harness, launch);
  const { peer, version } = await openServer({
    agent: harness,
    launch: { ...launch, record: signIn.record },
    command: [...harness.command, ...signIn.args],
    onNotification(method, params) {
      // Codex's sub-agents report on threads of their own, and news of the account names no thread.
      const ours = method.startsWith("account/") || (isRecord(params) && params.threadId === state.threadId);
      if (ours && state.active) dispatch(state.active.notifications, method, params);
    },
    onRequest: (method, params) => dispatch({ ...signIn.requests, ...state.active?.requests }, method, params),
  });
  state.facts.version = version;
  await signIn.complete(peer);
  return peer;
}

export async function connectAppServer(harness: Harness, launch: Launch): Promise<AgentConnection> {
  const facts: AgentFacts = { version: null, model: null, models: [], commands: [] };
  const state: State = { facts, threadId: "", active: undefined, reportedTokens: 0 };
  const peer = await startServer(harness, launch, state);

  /** False when there is no turn, or it ended first. */
  async function tellTurn(method: string, params: (turnId: string) => object): Promise<boolean> {
    const turnId = await state.active?.id.promise.catch(() => undefined);
    if (!turnId) return false;
    return peer.request(method, { threadId: state.threadId, ...params(turnId) }, z.unknown()).then(
      () => true,
      () => false,
    );
  }

  function steer(text: string): Promise<boolean> {
    return tellTurn("turn/steer", (expectedTurnId) => ({ expectedTurnId, input: inputOf(text) }));
  }

  return {
    facts: () => facts,
    isAlive: peer.isOpen,
    async inspect() {
      const { data } = await peer.request("model/list", {}, ModelList);
      const models = data
        .filter((model) => !model.hidden)
        .map((model) => ({
          id: model.model,
          name: model.displayName,
          efforts: model.supportedReasoningEfforts.map((option) => option.reasoningEffort),
        }));
      const model = codexSettings(launch.env).model ?? data.find(({ isDefault }) => isDefault)?.model ?? null;
      return { ...facts, model, models, features: await codexFeatures(peer) };
    },
    async open(threadId) {
      const settings = threadSettings(launch);
      const resume = { ...settings, threadId, cwd: launch.cwd, excludeTurns: true };
      const resumed = threadId ? await peer.request("thread/resume", resume, Thread).catch(() => undefined) : undefined;
      const { thread, model } = resumed ?? (await peer.request("thread/start", settings, Thread));
      state.threadId = thread.id;
      facts.model = model ?? null;
      return { id: thread.id, resumed: resumed !== undefined };
    },
    async runTurn(turn) {
      const active = beginTurn(harness, launch, state, withSpokenReasons(turn, steer));
      state.active = active;
      try {
        const { threadId } = state;
        const start = {
          threadId,
          input: inputOf(turn.prompt, turn.enclosures),
          effort: launch.effort,
          ...turnSettings(turn, launch),
        };
        if (turn.prompt.trim() === COMPACT_COMMAND) {
          await peer.request("thread/compact/start", { threadId }, z.unknown());
        } else {
          await peer.request("turn/start", start, z.unknown());
        }
        await peer.whileOpen(active.done.promise);
      } finally {
        state.active = undefined;
        active.id.reject(new Error("The turn is over."));
      }
    },
    steer,
    async interrupt() {
      await tellTurn("turn/interrupt", (turnId) => ({ turnId }));
      // Interrupting the turn leaves its command running.
      await peer.request("thread/backgroundTerminals/clean", { threadId: state.threadId }, z.unknown());
    },
  };
}

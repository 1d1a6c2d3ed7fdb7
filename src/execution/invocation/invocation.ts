import type { RunSettings } from "../../contracts/execution.ts";
import type { Launch, Turn } from "../../contracts/harness.ts";
import type { Action } from "../../contracts/permissions.ts";
import { abortable, settlesWithin } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { withBackoff } from "../../core/retry.ts";
import { newToken, sha256 } from "../../core/security.ts";
import { listOf } from "../../core/text.ts";
import type { Session } from "../../sessions/api.ts";
import { accountEnvironment, openRoute } from "../admission/routing.ts";
import type { ExecutionDeps, ProcessDeps, RunContext } from "../context.ts";
import { noteWindows } from "../limits/accounts.ts";
import { failureBehindRetry } from "../limits/gateway-limits.ts";
import { withModelAccess } from "../logins/model-access.ts";
import { openRelay, reportUnseen } from "../preparation/extensions.ts";
import { openWorkspaceProcesses, workspaceEnvironment } from "../processes/workspace.ts";
import { bringConversation, conversationFolders } from "../sandbox/files/conversations.ts";
import type { WorkspaceProcesses } from "../sandbox/models.ts";
import { explainingToolCalls } from "../sandbox/tool-calls.ts";
import type { AgentStarter, LaunchSettings } from "../structured/agents.ts";
import type { SessionAgent } from "../structured/sessions.ts";
import { createGatekeeper, type Gatekeeper } from "./gatekeeper.ts";

export interface AgentDeps extends ProcessDeps, Pick<ExecutionDeps, "models"> {
  startAgent: AgentStarter;
}

// Long enough for an agent to save the interrupted turn, short enough that Stop feels immediate.
const INTERRUPT_GRACE_MS = 1500;

/** An agent's own conversation goes on only with the same provider, whose signatures and ids it holds. */
export function conversationOwner({ agent, provider }: RunSettings): string {
  return provider ? `${agent} on ${provider}` : agent;
}

type AgentLaunch = Pick<Launch, "cwd" | "env" | "model" | "effort" | "projectTrusted" | "sandboxed" | "route">;

function isProjectTrusted({ projects }: AgentDeps, run: RunContext, session: Session): boolean {
  const { harness, fromHub, recorder } = run;
  const untrusted = projects.trust.untrustedFiles(
    session.project,
    session.workspace.path,
    harness.projectFiles,
    fromHub?.approvedFiles,
  );
  if (untrusted.length === 0) return true;
  recorder.notice(
    "agent_config_ignored",
    say("runs.agentSettingsUntrusted", { harness: harness.name, files: listOf(untrusted, 3) }),
  );
  return false;
}

interface NewAgent {
  launch: AgentLaunch;
  launchKey: string;
  link: SessionAgent["link"];
  conversationId: string | null;
}

async function startNewAgent(
  deps: AgentDeps,
  run: RunContext,
  session: Session,
  wanted: NewAgent,
): Promise<SessionAgent> {
  const { harness, recorder } = run;
  const { launch, launchKey, link, conversationId } = wanted;
  recorder.event({ type: "run.phase", data: { phase: "agent-start" } });
  const relay = await openRelay(deps, run, launch.cwd, link);
  recorder.hide(relay?.secrets ?? []);
  let processes: WorkspaceProcesses | undefined;
  async function closeAround(): Promise<void> {
    await Promise.all([processes?.close(), relay?.close()]);
  }

  try {
    const endpoints = [launch.route ?? [], relay?.endpoints ?? []].flat().map(({ url }) => url);
    const occupant = {
      harness: launch.route ? harness : withModelAccess(harness, launch.model),
      env: launch.env,
      conversationId,
      endpoints,
    };
    const folders = conversationFolders(harness, launch.env, launch.cwd);
    if (folders && conversationId) await bringConversation(conversationId, folders, Boolean(launch.sandboxed));
    processes = await openWorkspaceProcesses(deps, run, session, { occupant });
    const settings: LaunchSettings = {
      ...launch,
      env: { ...launch.env, GIGALOOM_RUN_TOKEN: link.token, GIGALOOM_DATA_DIR: deps.folder.root },
      record: (direction, message) => link.record(direction, message),
      mcp: relay?.endpoints,
      spawn: processes.spawn,
      scratch: processes.scratch,
      writableScratch: processes.writableScratch,
      conversations: launch.sandboxed ? folders?.sandboxed : undefined,
    };
    const started = await deps.startAgent(
      harness,
      settings,
      (connection) => connection.open(conversationId),
      run.signal,
    );
    return { ...started, launchKey, link, relay, processes, close: () => started.close().finally(closeAround) };
  } catch (error) {
    await closeAround();
    throw error;
  }
}

/** Agents that start together can trip over a database that they share, as OpenCode's do. */
function mayPass(error: unknown): boolean {
  if (!(error instanceof GigaError)) return false;
  return error.code === "agent_crashed" || (error.code === "agent_failed" && error.message.includes("Internal error"));
}

/** The session's warm agent, or a new process on the session's conversation. */
export async function acquireAgent(deps: AgentDeps, run: RunContext, session: Session): Promise<SessionAgent> {
  const { harness, settings, recorder } = run;
  const env = accountEnvironment(deps.models, harness, settings.account, workspaceEnvironment(run.env, session));
  const choices = {
    cwd: session.workspace.path,
    model: settings.model,
    effort: settings.effort,
    projectTrusted: isProjectTrusted(deps, run, session),
    sandboxed: settings.permissions === "sandbox",
  };
  const servers = settings.mcp?.length && (await deps.tools.check(settings.mcp, run.callerEnv));
  const launchKey = sha256(
    JSON.stringify([conversationOwner(settings), harness.command, choices, servers || "", Object.entries(env).sort()]),
  );
  const native = session.native?.agent === conversationOwner(settings) ? session.native : null;

  if (choices.sandboxed) await deps.sandboxes.resume(deps, run, session);
  const warm = await deps.warmAgents.take(session.id, launchKey);
  const link: SessionAgent["link"] = warm?.link ?? { token: newToken(), record: recorder.raw };
  link.record = recorder.raw;
  recorder.hide([link.token, ...(warm?.relay?.secrets ?? [])]);
  const launch = { ...choices, env, route: openRoute(deps, run, link.token) };
  const start = (): Promise<SessionAgent> =>
    startNewAgent(deps, run, session, { launch, launchKey, link, conversationId: native?.id ?? null });
  // It has not been given the prompt yet, so starting it again repeats nothing.
  const backoff = { delays: [300, 1200], when: mayPass, signal: run.signal };
  const agent = warm ? { ...warm, ready: { ...warm.ready, resumed: true } } : await withBackoff(start, backoff);
  // If this fails, the looks that follow try again.
  await warm?.loan?.update().catch(() => {});
  if (agent.loan) run.onEnd(agent.loan.follow());

  recorder.conversationCost.before = agent.ready.resumed ? (native?.costUsd ?? 0) : 0;
  const { version, model } = agent.connection.facts();
  const used = settings.model ?? model;
  const needsPrice = used && (settings.provider || !harness.reportsCost || Object.hasOwn(run.userConfig.prices, used));
  if (needsPrice) recorder.priceWith(await deps.models.pricerFor(used, settings.provider, run.userConfig.prices));
  recorder.event({ type: "agent.ready", data: { version, model, resumed: agent.ready.resumed } });
  return agent;
}

function silent({ name }: RunContext["harness"], seconds: number): GigaError {
  return new GigaError("agent_unresponsive", say("agents.silent", { name, seconds }));
}

/** Sends one message and records what follows. */
export async function runTurn(
  deps: AgentDeps,
  run: RunContext,
  session: Session,
  agent: SessionAgent,
  message: Pick<Turn, "prompt" | "enclosures">,
): Promise<void> {
  run.signal.throwIfAborted();
  const gatekeeper = createGatekeeper(deps, run, session.workspace.path);
  const { processes } = agent;
  const isWaiting = (): boolean => gatekeeper.isWaiting() || processes.isWaiting();
  const step = { kind: "turn", name: run.harness.name, work: run, session, processes, isWaiting } as const;
  const retries: Retries = {};
  try {
    await deps.guard.during(step, (overLimit) => {
      const signal = AbortSignal.any([run.signal, overLimit]);
      return followTurn(deps, { ...run, signal }, agent, { message, gatekeeper, retries });
    });
  } catch (error) {
    // Time that ran out while the provider was away is no fault of the work's.
    const isOutOfTime = error instanceof GigaError && error.code === "timed_out";
    throw (isOutOfTime && (run.gatewayRefusal ?? retries.cause)) || error;
  }
}

interface Retries {
  /** Set while the agent has done nothing but try a request again. */
  cause?: GigaError | undefined;
}

/** When the run is stopped, the agent is asked to stop first. */
async function followTurn(
  deps: AgentDeps,
  run: RunContext,
  agent: SessionAgent,
  {
    message,
    gatekeeper,
    retries,
  }: { message: Pick<Turn, "prompt" | "enclosures">; gatekeeper: Gatekeeper; retries: Retries },
): Promise<void> {
  const { recorder, signal } = run;
  const seconds = run.userConfig.service.silence_seconds;
  let open = true;
  const watchdog = setTimeout(() => {
    if (recorder.hasOpenCalls() || gatekeeper.isWaiting() || agent.processes.isWaiting()) watchdog.refresh();
    else run.fail(retries.cause ?? silent(run.harness, seconds));
  }, seconds * 1000);
  const approve: Turn["approve"] = async (action) =>
    open && !signal.aborted ? gatekeeper.approve(action) : { allowed: false, by: "run-ended" };
  // The relay asks about these itself, and once is enough.
  const isRelayed = ({ kind, target }: Action): boolean =>
    kind === "tool" && (agent.relay?.endpoints ?? []).some(({ name }) => target.startsWith(`${name}/`));
  agent.link.approve = approve;
  const explainToolCall = explainingToolCalls(agent.processes);
  const turn: Turn = {
    ...message,
    mode: run.settings.mode,
    permissions: run.settings.permissions,
    trustSandbox: gatekeeper.trustSandbox(),
    approve: async (action) => (isRelayed(action) ? { allowed: true, by: "rule" } : approve(action)),
    ask: (question) => gatekeeper.ask(question).finally(() => open && watchdog.refresh()),
    emit(event) {
      if (!open) return;
      const isRetry = event.type === "notice" && event.data.code === "agent_retrying";
      retries.cause = isRetry ? failureBehindRetry(run, event.data.message) : undefined;
      if (!isRetry) watchdog.refresh();
      if (event.type === "windows") return noteWindows(deps, run.settings, event.data);
      // Some agents report a command that the stop killed as having succeeded.
      const killed = signal.aborted && event.type === "tool.finished";
      recorder.fromAgent(killed ? { type: "tool.finished", data: { id: event.data.id, status: "canceled" } } : event);
      explainToolCall(event);
    },
  };

  recorder.event({ type: "run.phase", data: { phase: "turn" } });
  const done = agent.loan?.runTurn(agent.connection, turn, signal) ?? agent.connection.runTurn(turn);
  try {
    await abortable(done, signal);
    reportUnseen(run, agent.relay);
    await agent.processes.settle();
  } catch (error) {
    if (signal.aborted) {
      const interrupted = agent.connection.interrupt();
      deps.runtime.inbox.withdrawRequests(run.runId);
      await settlesWithin(Promise.allSettled([interrupted, done]), INTERRUPT_GRACE_MS);
    }
    throw error;
  } finally {
    open = false;
    clearTimeout(watchdog);
    recorder.endTurn();
  }
}

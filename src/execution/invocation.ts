import type { RunSettings } from "../contracts/execution.ts";
import type { Launch, Turn } from "../contracts/harness.ts";
import type { Action } from "../contracts/permissions.ts";
import { abortable, settlesWithin } from "../core/concurrency.ts";
import { GigaError } from "../core/errors.ts";
import { withBackoff } from "../core/retry.ts";
import { newToken, sha256 } from "../core/security.ts";
import { listOf } from "../core/text.ts";
import type { Session } from "../sessions/api.ts";
import type { RunContext, RunDeps } from "./context.ts";
import { openRelay, reportUnseen } from "./extensions.ts";
import { createGatekeeper } from "./gatekeeper.ts";
import { accountEnvironment, openRoute } from "./routing.ts";
import type { SessionAgent } from "./structured/sessions.ts";
import { openWorkspaceProcesses, workspaceEnvironment } from "./workspace-processes.ts";

// Long enough for an agent to save the interrupted turn, short enough that Stop feels immediate.
const INTERRUPT_GRACE_MS = 1500;

/** An agent's own conversation goes on only with the same provider, whose signatures and ids it holds. */
export function conversationOwner({ agent, provider }: RunSettings): string {
  return provider ? `${agent} on ${provider}` : agent;
}

/** The session's warm agent, or a new process on the session's conversation. */
export async function acquireAgent(deps: RunDeps, run: RunContext, session: Session): Promise<SessionAgent> {
  const { harness, settings, recorder } = run;
  const cwd = session.workspace.path;
  const untrusted = deps.projects.trust.untrustedFiles(
    session.project,
    cwd,
    harness.projectFiles,
    run.overseer?.approvedFiles,
  );
  if (untrusted.length > 0) {
    recorder.notice(
      "agent_config_ignored",
      `${harness.name} runs without the project's own agent settings, because you have not trusted ${listOf(untrusted, 3)} as it is now. See \`giga project trust\`.`,
    );
  }
  const env = accountEnvironment(deps.models, harness, settings.account, workspaceEnvironment(run.env, session));
  const launch = { cwd, model: settings.model, effort: settings.effort, projectTrusted: untrusted.length === 0 };
  const servers = settings.mcp?.length && (await deps.tools.check(settings.mcp, run.callerEnv));
  const launchKey = sha256(
    JSON.stringify([conversationOwner(settings), harness.command, launch, servers || "", Object.entries(env).sort()]),
  );
  const native = session.native?.agent === conversationOwner(settings) ? session.native : null;

  const warm = await deps.warmAgents.take(session.id, launchKey);
  const link: SessionAgent["link"] = warm?.link ?? { token: newToken(), record: recorder.raw };
  link.record = recorder.raw;
  recorder.hide([link.token, ...(warm?.relay?.secrets ?? [])]);
  const route = openRoute(deps, run, link.token);
  const start = async (): Promise<SessionAgent> => {
    recorder.event({ type: "run.phase", data: { phase: "agent-start" } });
    const record: Launch["record"] = (direction, message) => link.record(direction, message);
    const withAccess = { ...env, GIGALOOM_RUN_TOKEN: link.token, GIGALOOM_DATA_DIR: deps.folder.root };
    const relay = await openRelay(deps, run, cwd, link);
    recorder.hide(relay?.secrets ?? []);
    try {
      const { spawn, close } = await openWorkspaceProcesses(deps, run, session);
      const settings = { ...launch, env: withAccess, record, route, mcp: relay?.endpoints, spawn };
      const started = await deps
        .startAgent(harness, settings, (connection) => connection.open(native?.id ?? null), run.signal)
        .catch(async (error: unknown) => {
          await close();
          throw error;
        });
      return { ...started, launchKey, link, relay, close: () => started.close().finally(close).finally(relay?.close) };
    } catch (error) {
      await relay?.close();
      throw error;
    }
  };
  // It has not been given the prompt yet, so starting it again repeats nothing.
  const backoff = {
    delays: [300, 1200],
    when: (error: unknown) => error instanceof GigaError && error.code === "agent_crashed",
    signal: run.signal,
  };
  const agent = warm ? { ...warm, ready: { ...warm.ready, resumed: true } } : await withBackoff(start, backoff);

  recorder.conversationCost.before = agent.ready.resumed ? (native?.costUsd ?? 0) : 0;
  const { version, model } = agent.connection.facts();
  recorder.event({ type: "agent.ready", data: { version, model, resumed: agent.ready.resumed } });
  return agent;
}

function silent({ name }: RunContext["harness"], seconds: number): GigaError {
  return new GigaError("agent_unresponsive", {
    message: `${name} sent nothing for ${seconds} s, outside any tool call.`,
    remedy: "`giga retry` tries again. For a very slow model, raise service.silence_seconds in config.toml.",
  });
}

/** Sends one message and records what follows. When the run is stopped, the agent is asked to stop first. */
export async function runTurn(
  deps: RunDeps,
  run: RunContext,
  session: Session,
  agent: SessionAgent,
  message: Pick<Turn, "prompt" | "enclosures">,
): Promise<void> {
  const { recorder, signal } = run;
  signal.throwIfAborted();
  const gatekeeper = createGatekeeper(deps, run, session.workspace.path);
  const seconds = deps.userConfig().service.silence_seconds;
  let open = true;
  const watchdog = setTimeout(() => {
    if (recorder.hasOpenCalls() || gatekeeper.isWaiting()) watchdog.refresh();
    else run.fail(silent(run.harness, seconds));
  }, seconds * 1000);
  const approve: Turn["approve"] = async (action) =>
    open && !signal.aborted ? gatekeeper.approve(action) : { allowed: false, by: "run-ended" };
  // The relay asks about these itself, and once is enough.
  const isRelayed = ({ kind, target }: Action): boolean =>
    kind === "tool" && (agent.relay?.endpoints ?? []).some(({ name }) => target.startsWith(`${name}/`));
  agent.link.approve = approve;
  const turn: Turn = {
    ...message,
    mode: run.settings.mode,
    trustSandbox: gatekeeper.trustSandbox(),
    approve: async (action) => (isRelayed(action) ? { allowed: true, by: "rule" } : approve(action)),
    ask: (question) => gatekeeper.ask(question).finally(() => open && watchdog.refresh()),
    emit(event) {
      if (!open) return;
      watchdog.refresh();
      // Some agents report a command that the stop killed as having succeeded.
      const killed = signal.aborted && event.type === "tool.finished";
      recorder.fromAgent(killed ? { type: "tool.finished", data: { id: event.data.id, status: "canceled" } } : event);
    },
  };

  recorder.event({ type: "run.phase", data: { phase: "turn" } });
  const done = agent.connection.runTurn(turn);
  try {
    await abortable(done, signal);
    reportUnseen(run, agent.relay);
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

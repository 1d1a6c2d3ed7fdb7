import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { AgentFacts, Harness } from "../../contracts/harness.ts";
import type { LaunchSnapshot, SessionAccess, TerminalHandover } from "../../contracts/native.ts";
import type { KeyedLock } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { newToken } from "../../core/security.ts";
import type { Session } from "../../sessions/api.ts";
import { missingProgram } from "../admission/readiness.ts";
import { accountEnvironment } from "../admission/routing.ts";
import type { ExecutionDeps, ProcessDeps, RunContext } from "../context.ts";
import { conversationOwner } from "../invocation/invocation.ts";
import { withWorktree } from "../preparation/preparation.ts";
import { type ProgramDeps, runProgram } from "../processes/programs.ts";
import { workspaceEnvironment } from "../processes/workspace.ts";
import { bringConversation, conversationFolders } from "../sandbox/files/conversations.ts";
import { addTurns, ensureSession } from "./native-turns.ts";

export interface TerminalDeps
  extends ProgramDeps,
    Pick<ProcessDeps, "projects" | "harnesses" | "folder" | "userConfig" | "warmAgents">,
    Pick<ExecutionDeps, "models"> {
  /** The sessions whose conversation an agent's own terminal UI has now. */
  inTerminal: Set<string>;
}

export function requireNoTerminal({ inTerminal }: Pick<TerminalDeps, "inTerminal">, sessionId: string): void {
  if (inTerminal.has(sessionId)) {
    throw new GigaError("session_busy", say("runs.sessionInTerminal"));
  }
}

export function snapshotOf(
  { models }: Pick<ExecutionDeps, "models">,
  { harness, settings, env }: RunContext,
  { workspace }: Session,
  { version, model }: AgentFacts,
): LaunchSnapshot {
  const account = harness.terminal?.home(accountEnvironment(models, harness, settings.account, env)) ?? null;
  return { agent: harness.id, version, model: settings.model ?? model, account, folder: workspace.path };
}

/** Lets a terminal, which is outside, find a conversation that went on in the sandbox. */
async function reachConversation(harness: Harness, env: Environment, cwd: string, id: string, wasSandboxed: boolean) {
  const folders = conversationFolders(harness, env, cwd);
  if (!folders) return undefined;
  const variables = wasSandboxed ? harness.terminal?.readingFrom?.(folders.sandboxed) : undefined;
  if (variables) return { home: folders.sandboxed, variables };
  await bringConversation(id, folders, false);
  return undefined;
}

async function handOver(
  deps: TerminalDeps,
  idle: Session,
  given: Environment,
  model: string | undefined,
): Promise<TerminalHandover> {
  const { sessions, models, inTerminal } = deps;
  const settings = sessions
    .runsOf(idle.id)
    .findLast((run) => conversationOwner(run.settings) === idle.native?.agent)?.settings;
  const harness = settings && deps.harnesses.get(settings.agent);
  if (!idle.native || !settings || !harness?.terminal) {
    throw new GigaError("unsupported_setting", say("runs.noNativeConversation"));
  }
  const missing = missingProgram(harness, given);
  if (missing) throw missing;
  await deps.warmAgents.release(idle.id);
  const session = await withWorktree(deps, idle);
  const { provider } = settings;
  const cwd = session.workspace.path;
  const env = accountEnvironment(
    models,
    harness,
    settings.account,
    workspaceEnvironment(provider ? models.withoutKeys(given) : given, session),
  );
  const { stdout } = await runProgram(deps, [...harness.command, "--version"], {
    cwd,
    env,
    signal: AbortSignal.timeout(60_000),
  });
  const apart = await reachConversation(harness, env, cwd, idle.native.id, settings.permissions === "sandbox");
  const chosen = model ?? settings.model;
  const scratch = mkdtempSync(join(deps.folder.scratch, "terminal-"));
  const grant = provider ? models.grant({ key: newToken(), provider, model: chosen ?? "", env: given }) : undefined;
  const routed = grant && harness.route?.(grant.route, { env, scratch });
  const args = routed?.args ?? (chosen ? ["--model", chosen] : []);
  inTerminal.add(session.id);
  return {
    command: [...harness.command, ...harness.terminal.resume(idle.native.id), ...args],
    cwd,
    // With an empty token, `giga` refuses whatever the agent asks of it.
    env: { ...env, ...routed?.env, ...apart?.variables, GIGALOOM_RUN_TOKEN: "" },
    conversationId: idle.native.id,
    home: apart?.home ?? harness.terminal.home(env),
    recorded: idle.native.snapshot,
    planned: {
      agent: harness.id,
      version: /\d+\.\d+\S*/.exec(stdout)?.[0] ?? null,
      model: chosen,
      account: harness.terminal.home(env),
      folder: cwd,
    },
    release() {
      inTerminal.delete(session.id);
      grant?.close();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}

export function createSessionAccess(
  deps: TerminalDeps,
  whileIdle: <T>(sessionId: string, work: (session: Session) => Promise<T>) => Promise<T>,
  lock: KeyedLock,
): SessionAccess {
  const { sessions, projects } = deps;
  return {
    async placeOf(sessionId, env) {
      const known = sessions.get(sessionId);
      const isThere = known.workspace.kind !== "worktree" || projects.workspaces.exists(known.workspace);
      const session = isThere ? known : await whileIdle(sessionId, (idle) => withWorktree(deps, idle));
      return { cwd: session.workspace.path, env: workspaceEnvironment(env, session) };
    },
    handOver: (sessionId, env, model) => whileIdle(sessionId, (session) => handOver(deps, session, env, model)),
    pickUp: (sessionId, agent, turns) => lock(sessionId, () => addTurns(deps, sessionId, agent, turns)),
    async import(session, agent, turns) {
      await lock(session.id, () => ensureSession(deps, session, turns));
      const added = await whileIdle(session.id, () => addTurns(deps, session.id, agent, turns));
      // The session's own conversation lacks these turns, so its next run starts afresh with the whole history.
      if (added > 0) sessions.update(session.id, { native: null });
      return added;
    },
  };
}

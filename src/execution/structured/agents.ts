import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { AgentConnection, Harness, Launch } from "../../contracts/harness.ts";
import type { Spawn, SupervisedProcess } from "../../contracts/processes.ts";
import { abortable } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { createLoginKeeper } from "../logins/keeper.ts";
import { type OpenLoan, openLoan } from "../logins/loans.ts";

export type LaunchSettings = Omit<Launch, "scratch" | "spawn" | "loan"> & Partial<Pick<Launch, "scratch" | "spawn">>;

export interface StartedAgent<Ready> {
  connection: AgentConnection;
  ready: Ready;
  loan: OpenLoan | undefined;
  /** Ends every process that the agent started. */
  close(): Promise<void>;
}

/** Starts an agent and takes it through `handshake`. If that fails, is canceled or hangs, nothing is left running. */
export type AgentStarter = <Ready>(
  harness: Harness,
  settings: LaunchSettings,
  handshake: (connection: AgentConnection) => Promise<Ready>,
  signal: AbortSignal,
) => Promise<StartedAgent<Ready>>;

function neverAnswered({ name, command }: Harness, seconds: number): GigaError {
  return new GigaError(
    "agent_unresponsive",
    say("agents.startTimedOut", { name, seconds, command: command.join(" ") }),
  );
}

export function createAgentStarter(deps: { spawn: Spawn; scratch: string; startSeconds: number }): AgentStarter {
  const keeper = createLoginKeeper(deps);
  return async (harness, settings, handshake, signal) => {
    const launchFolder = settings.scratch ?? deps.scratch;
    const scratch = mkdtempSync(join(launchFolder, "agent-"));
    const loan = harness.login && !settings.route ? openLoan(keeper, harness.login, settings, launchFolder) : undefined;
    const processes: SupervisedProcess[] = [];
    const lifetime = new AbortController();
    const spawn: Spawn = (command, options) => {
      lifetime.signal.throwIfAborted();
      const child = (settings.spawn ?? deps.spawn)(command, options);
      processes.push(child);
      return child;
    };
    async function close(): Promise<void> {
      lifetime.abort();
      await Promise.all([...processes.map((child) => child.stop()), loan?.close()]);
      rmSync(scratch, { recursive: true, force: true });
    }
    async function start() {
      await loan?.update();
      const connection = await harness.connect({ ...settings, scratch, spawn, loan });
      return { connection, ready: await handshake(connection), loan, close };
    }

    const timer = setTimeout(() => lifetime.abort(neverAnswered(harness, deps.startSeconds)), deps.startSeconds * 1000);
    try {
      return await abortable(abortable(start(), lifetime.signal), signal);
    } catch (error) {
      await close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  };
}

import type { TerminalHandover } from "../../contracts/native.ts";
import { timestamp } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, Reason, whyOf } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { asProblem } from "../../core/problems.ts";
import { turnsOf } from "../imports.ts";
import type { NativeDeps, Terminal, TerminalRequest } from "../models.ts";
import { requireSameLaunch } from "../snapshots.ts";
import type { Pty } from "./pty.ts";
import { openTerminalRecords } from "./records.ts";
import { type Admission, createTickets } from "./tickets.ts";

const MAX_RUNNING = 32;

export interface Terminals {
  list(): Terminal[];
  /** Takes an id, or the start of one. */
  get(typed: string): Terminal;
  open(sessionId: string, request: TerminalRequest, env: Environment): Promise<Terminal>;
  close(typed: string): Promise<Terminal>;
  /** Lets one socket in, soon. That socket is cut when `signedOut` aborts. */
  issueTicket(typed: string, signedOut: AbortSignal | undefined): string;
  redeem(ticket: string): Admission | undefined;
  isBusy(): boolean;
  closeAll(): Promise<void>;
}

async function launchOf(
  { sessions }: NativeDeps,
  sessionId: string,
  request: TerminalRequest,
  env: Environment,
): Promise<TerminalHandover | Pick<TerminalHandover, "command" | "cwd" | "env">> {
  if (!request.agent) return { command: [env.SHELL ?? "/bin/sh"], ...(await sessions.placeOf(sessionId, env)) };
  const handover = await sessions.handOver(sessionId, env, request.model);
  try {
    requireSameLaunch(handover, request);
    return handover;
  } catch (error) {
    handover.release();
    throw error;
  }
}

/** Adds what was said in an agent's terminal to its session. It can be done twice, as after a crash. */
async function pickUp(
  { sessions }: NativeDeps,
  { sessionId, agent, unread, startedAt }: Terminal,
  env: Environment,
): Promise<Partial<Terminal>> {
  if (!agent || !unread) return {};
  try {
    const { messagesOf } = await import("../registry.ts");
    const all = await messagesOf(agent, unread.home, unread.folder, unread.conversationId);
    if (!all) throw new Reason(say("native.conversationGone", { agent }));
    const messages = all.filter(({ time }) => time >= startedAt);
    const turns = turnsOf(sessionId, { agent, id: unread.conversationId, messages }, env);
    return { unread: null, pickedUp: await sessions.pickUp(sessionId, agent, turns) };
  } catch (error) {
    return { unread: null, ...asProblem(say("native.unreadable", { cause: whyOf(error) })) };
  }
}

export async function openTerminals(deps: NativeDeps): Promise<Terminals> {
  const { clock } = deps;
  const live = new Map<string, { pty: Pty; ended: Promise<void> }>();
  const { save, get, list, running } = openTerminalRecords(deps, (id) => live.delete(id));
  const tickets = createTickets();
  let stopping = false;

  async function close(typed: string): Promise<Terminal> {
    const { id } = get(typed);
    live.get(id)?.pty.stop();
    await live.get(id)?.ended;
    return get(id);
  }

  async function open(sessionId: string, request: TerminalRequest, env: Environment): Promise<Terminal> {
    if (running().length >= MAX_RUNNING) {
      throw new GigaError("too_many_streams", say("native.tooManyTerminals", { max: MAX_RUNNING }));
    }
    const [{ startPty }, launch] = await Promise.all([import("./pty.ts"), launchOf(deps, sessionId, request, env)]);
    const handover = "release" in launch ? launch : undefined;
    const unread = handover
      ? { conversationId: handover.conversationId, home: handover.home, folder: handover.cwd }
      : null;
    const terminal: Terminal = {
      id: newId("term"),
      sessionId,
      agent: handover?.planned.agent ?? null,
      status: "running",
      exitCode: null,
      startedAt: timestamp(clock),
      unread,
      pickedUp: 0,
      problem: null,
    };
    const pty = await Promise.resolve()
      .then(() => startPty(deps.adopt, launch.command, launch, request))
      .catch((error) => {
        handover?.release();
        throw error;
      });
    const ended = pty.exited.then(async (exitCode) => {
      save({
        ...terminal,
        ...(await pickUp(deps, terminal, env)),
        exitCode,
        status: stopping ? "interrupted" : "exited",
      });
      handover?.release();
      pty.output.end();
    });
    live.set(terminal.id, { pty, ended });
    save(terminal);
    return terminal;
  }

  // The supervisor has already ended their processes.
  for (const terminal of running()) save({ ...terminal, ...(await pickUp(deps, terminal, {})), status: "interrupted" });

  return {
    get,
    list,
    open,
    close,
    isBusy: () => running().length > 0,
    issueTicket(typed, signedOut) {
      const { id } = get(typed);
      const pty = live.get(id)?.pty;
      if (pty) return tickets.issue({ pty, signedOut });
      throw new GigaError("conflict", say("native.terminalEnded", { id }));
    },
    redeem: tickets.redeem,
    async closeAll() {
      stopping = true;
      await Promise.all(running().map(({ id }) => close(id)));
    },
  };
}

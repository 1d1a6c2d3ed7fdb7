import type { Harness, Launch } from "../../contracts/harness.ts";
import type { Exit } from "../../contracts/processes.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { createLineSplitter } from "../../core/lines.ts";
import { joined, say } from "../../core/messages/say.ts";
import { truncate } from "../../core/text.ts";
import { type Identity, signedOut } from "./failures.ts";

const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
const MAX_NOISE_BYTES = 64 * 1024;
const MAX_NOISE_RECORDS = 2000;
const LAST_WORDS = 5;

export type Message = Record<string, unknown>;

export interface ChannelOptions {
  agent: Identity & Pick<Harness, "route">;
  launch: Launch;
  command: readonly string[];
  env?: Environment;
  /** Matches the line with which the agent asks its user to sign in, and then waits. */
  signInPrompt?: RegExp | undefined;
  /** Pieces of streamed text stay out of the raw log, where a secret split across two could not be found. */
  isTextPiece(message: Message): boolean;
  onMessage(message: Message): void;
}

/** JSON lines to and from an agent's process. A line that is not JSON is logged and passed over. */
export interface Channel {
  send(message: Message): void;
  /** Rejects with the cause if the channel closes first. */
  whileOpen<T>(work: Promise<T>): Promise<T>;
  isOpen(): boolean;
}

function crash({ name }: Identity, { code, signal }: Exit, lastWords: readonly string[]): GigaError {
  const how = signal ? say("agents.killed", { name, signal }) : say("agents.exited", { name, code });
  const output = lastWords.length > 0 ? say("agents.lastOutput", { output: lastWords.join("\n") }) : "";
  return new GigaError("agent_crashed", joined([how, output, say("agents.afterCrash")]));
}

function oversize({ name }: Identity, bytes: number): GigaError {
  return new GigaError(
    "agent_failed",
    say("agents.messageTooLarge", { name, size: Math.round(bytes / 2 ** 20), max: MAX_MESSAGE_BYTES / 2 ** 20 }),
  );
}

export function openChannel(options: ChannelOptions): Channel {
  const { agent, launch, command, env, signInPrompt, isTextPiece, onMessage } = options;
  const routed = launch.route && agent.route?.(launch.route, launch);
  const child = launch.spawn([...command, ...(routed?.args ?? [])], {
    cwd: launch.cwd,
    env: { ...launch.env, ...env, ...routed?.env },
  });
  const waiting = new Set<(cause: unknown) => void>();
  const lastWords: string[] = [];
  let noiseRecords = 0;
  let closed: { cause: unknown } | undefined;

  function close(cause: unknown): void {
    closed ??= { cause };
    for (const reject of waiting) reject(closed.cause);
  }

  function onNoise(direction: "received" | "stderr", line: string): void {
    if (line.trim() === "") return;
    if (noiseRecords++ < MAX_NOISE_RECORDS) launch.record(direction, line);
    if (signInPrompt?.test(line)) close(signedOut(agent));
    // The frames of a stack trace would push out the line that names the cause.
    if (!/^\s+at |^Node\.js v/.test(line) && lastWords.push(truncate(line, 1000)) > LAST_WORDS) lastWords.shift();
  }

  function onLine(line: string): void {
    const message = line.trimStart().startsWith("{") ? parseJson(line) : undefined;
    try {
      if (!isRecord(message)) return onNoise("received", line);
      if (!isTextPiece(message)) launch.record("received", message);
      onMessage(message);
    } catch (error) {
      close(error);
    }
  }

  const output = createLineSplitter({
    maxBytes: MAX_MESSAGE_BYTES,
    onLine,
    onOverflow: (bytes) => close(oversize(agent, bytes)),
  });
  const errors = createLineSplitter({
    maxBytes: MAX_NOISE_BYTES,
    onLine: (line) => onNoise("stderr", line),
    onOverflow() {},
  });
  child.stdout.on("data", output.push);
  child.stderr.on("data", errors.push);
  void child.exited.then((exit) => {
    output.end();
    errors.end();
    close(crash(agent, exit, lastWords));
  });

  return {
    send(message) {
      if (closed) return;
      launch.record("sent", message);
      child.stdin.write(`${JSON.stringify(message)}\n`);
    },
    whileOpen: (work) =>
      new Promise((resolve, reject) => {
        if (closed) reject(closed.cause);
        waiting.add(reject);
        work.then(resolve, reject).finally(() => waiting.delete(reject));
      }),
    isOpen: () => !closed,
  };
}

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { resolve as absolute } from "node:path";
import type { Environment } from "./environment.ts";
import { commandLineOf } from "./text.ts";

// Node starts a program by copying its own process, and does nothing else meanwhile. For the service that costs more
// than a short git command does. So it keeps a few small shells, and tells an idle one what to start.

/** A shell's exit code for a program or folder that is not there. */
export const NOT_STARTED = 127;
const IDLE_MS = 3000;
const MAX_INPUT_BYTES = 16 * 1024;

export interface Order {
  command: readonly string[];
  cwd: string;
  env: Environment;
  input?: string | Buffer | undefined;
}

export interface Ending {
  /** Null when the shell itself was ended. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

export interface Starters {
  run(order: Order): Promise<Ending>;
}

/** A shell would drop a NUL from a word, and is slow to read a long line. */
export function fitsStarter({ command, cwd, input = "" }: Order): boolean {
  return input.length <= MAX_INPUT_BYTES && ![cwd, ...command].some((word) => word.includes("\0"));
}

function printing(input: string | Buffer): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = Buffer.from(input).toString("latin1");
  return `printf '${bytes.replace(/[^\w ./]/g, octal)}'`;
}

/** It prints the program's output, the mark, the exit code, a space, the program's complaints and the mark again. */
function scriptOf({ command, cwd, env, input }: Order, mark: string): string {
  const variables = Object.entries(env).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
  const steps = [
    "exec 2>&1 >&3 3>&- </dev/null",
    `${commandLineOf(["cd", "-P", "--", absolute(cwd)])} || exit ${NOT_STARTED}`,
    // With `command`, a name that the shell keeps for itself, such as UID, does not end it.
    `command export PWD ${commandLineOf(variables.map(([name, value]) => `${name}=${value}`))} 2>/dev/null`,
    `${input?.length ? `${printing(input)} | ` : ""}exec ${commandLineOf(command)}`,
  ];
  // The braces keep a line that was cut short from running.
  return `{ said=$(${steps.join("; ")}); printf '${mark}%s %s${mark}' "$?" "$said"; } 3>&1\n`;
}

function endingIn(printed: Buffer, mark: string): Ending {
  const end = printed.indexOf(mark);
  const [code, ...said] = printed.toString("utf8", end + mark.length, printed.lastIndexOf(mark)).split(" ");
  return { code: Number(code), stdout: printed.subarray(0, end), stderr: said.join(" ") };
}

interface Starter extends Starters {
  dismiss(): void;
}

function openStarter(program: string, onGone: () => void): Starter {
  const shell = spawn(program, ["-s", "starter"], {
    argv0: "sh",
    cwd: "/",
    env: {},
    stdio: ["pipe", "pipe", "ignore"],
  });
  const output = shell.stdout as Socket;
  let receive: (chunk: Buffer) => void;
  let abandon: (why: string) => void;
  shell.stdin.on("error", () => {});
  output.on("data", (chunk: Buffer) => receive(chunk));
  shell.once("error", ({ message }) => abandon(message));
  shell.once("close", onGone).once("close", (code, signal) => abandon(`${program}: ${signal ?? code}`));
  shell.unref();
  // A signal to the service's whole group must not take away the shells with which the service then saves its work.
  shell.stdin.write("trap : HUP INT TERM\n");

  function run(order: Order): Promise<Ending> {
    const mark = randomUUID();
    const chunks: Buffer[] = [];
    let marks = 0;
    let overlap = "";
    return new Promise<Ending>((resolve) => {
      abandon = (stderr) => resolve({ code: null, stdout: Buffer.alloc(0), stderr });
      receive = (chunk) => {
        chunks.push(chunk);
        const parts = (overlap + chunk.toString("latin1")).split(mark);
        marks += parts.length - 1;
        overlap = parts.at(-1)?.slice(-mark.length) ?? "";
        if (marks === 2) resolve(endingIn(Buffer.concat(chunks.splice(0)), mark));
      };
      output.ref();
      shell.stdin.write(scriptOf(order, mark));
    }).finally(() => output.unref());
  }

  return { run, dismiss: () => shell.stdin.end() };
}

export function createStarters(program = "/bin/sh"): Starters {
  const idle = new Map<Starter, NodeJS.Timeout>();

  function take(starter: Starter): Starter {
    clearTimeout(idle.get(starter));
    idle.delete(starter);
    return starter;
  }

  async function run(order: Order): Promise<Ending> {
    const starter: Starter = take([...idle.keys()].at(-1) ?? openStarter(program, () => take(starter)));
    const ending = await starter.run(order);
    if (ending.code !== null) idle.set(starter, setTimeout(() => take(starter).dismiss(), IDLE_MS).unref());
    return ending;
  }

  return { run };
}

import { spawn } from "node:child_process";
import { fstatSync } from "node:fs";
import { findExecutable } from "../../core/paths.ts";

const NOT_INSTALLED = 127;
const NOT_STARTED = 126;
const FORWARDED: NodeJS.Signals[] = ["SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
const FROM_KEYBOARD: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];

async function hasTerminal(): Promise<boolean> {
  const { isatty } = await import("node:tty");
  return [0, 1, 2].some((descriptor) => fstatSync(descriptor).isCharacterDevice() && isatty(descriptor));
}

/** Runs an agent's own command as if it had been typed: same arguments, streams, signals and exit. */
export function passThrough(name: string, args: readonly string[], env = process.env): void {
  const program = findExecutable(name, env.PATH);
  if (!program) {
    process.stderr.write(
      `giga: ${name} is not installed, or is not on PATH.\n\`giga harness show ${name}\` says how to install it.\n`,
    );
    process.exitCode = NOT_INSTALLED;
    return;
  }
  // These come first: a signal just after the agent's start would otherwise end us, and leave it running.
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  // A terminal sends these to the agent as well, and a second Ctrl-C often means "quit".
  for (const signal of FROM_KEYBOARD) process.on(signal, async () => (await hasTerminal()) || child.kill(signal));
  const child = spawn(program, args, { stdio: "inherit", argv0: name, env });
  child.on("error", (error) => {
    process.stderr.write(`giga: ${program} could not be started: ${error.message}\n`);
    process.exit(NOT_STARTED);
  });
  child.on("exit", (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(code ?? NOT_STARTED);
  });
}

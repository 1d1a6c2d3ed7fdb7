import { spawn } from "@lydell/node-pty";
import type { TerminalHandover } from "../../contracts/native.ts";
import type { Adopt } from "../../contracts/processes.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { findExecutable } from "../../core/paths.ts";
import type { TerminalRequest } from "../models.ts";
import { createOutput } from "./output.ts";

export interface Pty {
  output: ReturnType<typeof createOutput>;
  write(input: string): void;
  resize(cols: number, rows: number): void;
  /** Resolves with the exit code once all that it started has ended too. */
  exited: Promise<number>;
  stop(): void;
}

export function startPty(
  adopt: Adopt,
  [program = "", ...args]: readonly string[],
  { cwd, env }: Pick<TerminalHandover, "cwd" | "env">,
  { cols = 80, rows = 24 }: TerminalRequest,
): Pty {
  const path = findExecutable(program, env.PATH);
  if (!path) {
    throw new GigaError("not_found", say("native.noShell", { program }));
  }
  const { child, stop } = adopt((marks) =>
    spawn(path, args, { name: "xterm-256color", cwd, cols, rows, env: { ...env, ...marks } }),
  );
  const output = createOutput(child);
  let isOpen = true;
  child.onData(output.push);
  const exited = new Promise<number>((resolve) => {
    child.onExit(({ exitCode, signal }) => {
      isOpen = false;
      resolve(stop().then(() => (signal ? 128 + signal : exitCode)));
    });
  });
  return {
    output,
    exited,
    write: (input) => void (isOpen && child.write(input)),
    resize(width, height) {
      if (!isOpen) return;
      // A full-screen program draws itself again only when the size changes, and a new viewer needs that.
      if (width === child.cols && height === child.rows) child.resize(width, height + 1);
      child.resize(width, height);
    },
    stop() {
      if (isOpen) child.kill("SIGHUP");
      void stop();
    },
  };
}

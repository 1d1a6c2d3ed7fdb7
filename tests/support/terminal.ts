import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { expect } from "vitest";
import { GIGA, type World } from "./world.ts";

/** Runs `giga` on a real terminal. */
export function openTerminal({ repo, env }: World, args: string[], extra: Record<string, string> = {}) {
  const pty = spawn(process.execPath, [GIGA, ...args], { cwd: repo.path, env: { ...env, ...extra }, cols: 200 });
  let output = "";
  let read = 0;
  pty.onData((text) => {
    output += text;
  });
  const screen = () => stripVTControlCharacters(output);
  return {
    screen,
    raw: () => output,
    exit: new Promise<number>((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode))),
    /** Waits for text that comes after the last answer, then types. */
    async answer(prompt: string, keys: string) {
      await expect.poll(() => screen().slice(read)).toContain(prompt);
      read = screen().length;
      pty.write(keys);
    },
  };
}

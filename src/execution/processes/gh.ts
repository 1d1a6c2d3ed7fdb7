import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { findExecutable } from "../../core/paths.ts";
import type { ProgramOptions, ProgramResult } from "./programs.ts";

interface Programs {
  runProgram(command: readonly string[], options: ProgramOptions): Promise<ProgramResult>;
}

/** Runs the user's own `gh`, with their sign-in. */
export async function runGh(programs: Programs, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  if (!findExecutable("gh", options.env.PATH)) {
    throw new GigaError("not_found", say("commands.ghMissing"));
  }
  return programs.runProgram(["gh", ...args], {
    ...options,
    env: { ...options.env, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", NO_COLOR: "1" },
  });
}

export function ghFailed(tail: string): GigaError {
  return new GigaError("git_failed", say("commands.ghFailed", { output: tail }));
}

import { GigaError } from "../../core/errors.ts";
import { findExecutable } from "../../core/paths.ts";
import type { ProgramOptions, ProgramResult } from "./programs.ts";

interface Programs {
  runProgram(command: readonly string[], options: ProgramOptions): Promise<ProgramResult>;
}

/** Runs the user's own `gh`, with their sign-in. */
export async function runGh(programs: Programs, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  if (!findExecutable("gh", options.env.PATH)) {
    throw new GigaError("not_found", {
      message: "Pull requests and issues go through GitHub's `gh`, which is not installed.",
      remedy: "Install it and run `gh auth login`. Without it, `giga push` sends a session's branch.",
    });
  }
  return programs.runProgram(["gh", ...args], {
    ...options,
    env: { ...options.env, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", NO_COLOR: "1" },
  });
}

export function ghFailed(tail: string): GigaError {
  return new GigaError("git_failed", {
    message: `gh failed:\n${tail}`,
    remedy: "Fix what it reports. `gh auth status` checks its sign-in.",
  });
}

import { spawn } from "node:child_process";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { findExecutable } from "../../core/paths.ts";

const KNOWN_EDITORS = ["code", "cursor", "zed", "subl", "idea"];

/** The command that opens a path. A terminal editor will do only where there is a terminal. */
export function editorCommand(
  path: string,
  configured: string | undefined,
  env: Environment,
  { terminal }: { terminal: boolean },
): string[] {
  const editor =
    configured ||
    env.VISUAL ||
    (terminal && env.EDITOR) ||
    KNOWN_EDITORS.find((name) => findExecutable(name, env.PATH));
  // The setting may hold flags, so the shell reads it. The path never is shell text.
  if (editor) return ["/bin/sh", "-c", `exec ${editor} "$0"`, path];
  throw new GigaError("not_found", say("projects.noEditor"));
}

export function launchEditor([program = "", ...args]: string[], env: Environment): void {
  spawn(program, args, { env, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}

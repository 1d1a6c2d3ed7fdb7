import { existsSync, readdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Environment } from "../../../core/environment.ts";
import { findExecutable } from "../../../core/paths.ts";

/**
 * npm's `codex` is a Node script that only starts the real program. Going straight to that saves a process,
 * 40 MB and 40 ms. Any other kind of install is started as it is.
 */
export function codexProgram(command: string, env: Environment): string {
  try {
    const launcher = realpathSync(findExecutable(command, env.PATH) ?? "");
    if (!launcher.endsWith("/@openai/codex/bin/codex.js")) return command;
    const manifest = createRequire(launcher).resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`);
    const vendor = join(dirname(manifest), "vendor");
    const programs = readdirSync(vendor).map((target) => join(vendor, target, "bin", "codex"));
    return programs.find(existsSync) ?? command;
  } catch {
    return command;
  }
}

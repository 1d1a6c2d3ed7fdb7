import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Logger } from "../../src/core/instrumentation.ts";

/** A folder that goes when the test ends. */
export function temporaryFolder(): string {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "giga-")));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export function recordingLogger(): Logger & { errors: string[] } {
  const errors: string[] = [];
  return { errors, info() {}, error: (message, error) => void errors.push(`${message}: ${error}`) };
}

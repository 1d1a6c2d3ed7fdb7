import type { Environment } from "../../core/environment.ts";
import { secretsIn } from "../../core/redaction.ts";
import { keepEnd } from "../../core/text.ts";
import type { ExecutionDeps } from "../context.ts";
import { createRecorder, type Recorder } from "../invocation/persistence.ts";

const KEPT_LENGTH = 64 * 1024;

/** What a preview prints, and what the sandbox says about it. It is redacted, and kept in memory only. */
export interface PreviewLog {
  recorder: Recorder;
  read(): { log: string; logLength: number };
}

export function createPreviewLog(
  { clock, logger }: Pick<ExecutionDeps, "clock" | "logger">,
  sessionId: string,
  env: Environment,
): PreviewLog {
  let log = "";
  let logLength = 0;

  function add(text: string): void {
    log = keepEnd(log + text, KEPT_LENGTH);
    logLength += text.length;
  }

  const recorder = createRecorder({
    clock,
    sessionId,
    runId: null,
    onFailure: (error) => logger.error(`Could not keep the log of the preview of ${sessionId}`, error),
    sessions: {
      appendRaw() {},
      append(event) {
        if (event.type === "tool.output") add(event.data.text);
        if (event.type === "notice") add(`${event.data.message}\n`);
      },
    },
  });
  recorder.hide(secretsIn(env));
  return { recorder, read: () => ({ log, logLength }) };
}

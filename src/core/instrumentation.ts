import { type Clock, timestamp } from "./clock.ts";
import { createRedactor } from "./redaction.ts";
import { sourceStack } from "./stack-traces.ts";

export interface Logger {
  info(message: string): void;
  error(message: string, error: unknown): void;
}

export function createLogger(write: (line: string) => void, clock: Clock): Logger {
  const redactor = createRedactor([]);
  const log = (level: string, message: string): void =>
    write(`${timestamp(clock)} ${level} ${redactor.text(message)}\n`);
  return {
    info: (message) => log("info", message),
    error(message, error) {
      const origin = error instanceof Error && error.cause instanceof Error ? error.cause : error;
      log("error", `${message}: ${origin instanceof Error ? sourceStack(origin) : String(origin)}`);
    },
  };
}

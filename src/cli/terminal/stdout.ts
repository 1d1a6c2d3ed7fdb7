import { fstatSync, writeFileSync } from "node:fs";
import { EXIT, messageOf, systemCodeOf } from "../../core/errors.ts";

const STDOUT = 1;

/** Ends the command when its output cannot be written. */
export function leaveForOutput(error: unknown): never {
  // A reader such as `head` may leave early. That is no failure, and a run goes on without us.
  if (systemCodeOf(error) === "EPIPE") process.exit();
  process.stderr.write(
    `error: The output could not be written: ${messageOf(error)}\n` +
      "Free some space, or send it elsewhere. What the command had done or started stays so.\n",
  );
  process.exit(EXIT.conflict);
}

export function guardStdout(): void {
  process.stdout.on("error", leaveForOutput);
  if (!fstatSync(STDOUT).isFile()) return;
  // Node's own stream takes a write that the disk cut short for a whole one.
  process.stdout._write = (chunk: Buffer, _, done) => {
    try {
      writeFileSync(STDOUT, chunk);
    } catch (error) {
      leaveForOutput(error);
    }
    done();
  };
}

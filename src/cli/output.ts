import { type Paint, paintFor } from "./terminal/text.ts";

interface Channel {
  paint: Paint;
  isTerminal: boolean;
  write(text: string): void;
}

/** Results go to stdout; progress and diagnostics to stderr. */
export interface Output {
  json: boolean;
  stdout: Channel;
  stderr: Channel;
  /** Prints the value with `--json`, else what `forPeople` makes of it. */
  result<T>(value: T, forPeople: (value: T, paint: Paint) => string): void;
  note(line: string): void;
  /** Resolves once a slow reader of stdout has caught up. */
  drained(): Promise<void> | undefined;
}

function channelOf(name: "stdout" | "stderr", env: NodeJS.ProcessEnv): Channel {
  // Node sets a stream up on first use, which takes milliseconds that a quiet command should not pay.
  let paint: Paint | undefined;
  return {
    get paint() {
      paint ??= paintFor(process[name], env);
      return paint;
    },
    get isTerminal() {
      return process[name].isTTY === true;
    },
    write: (text) => void process[name].write(text),
  };
}

export function createOutput(json: boolean, env: NodeJS.ProcessEnv): Output {
  const [stdout, stderr] = [channelOf("stdout", env), channelOf("stderr", env)];
  return {
    json,
    stdout,
    stderr,
    result(value, forPeople) {
      const text = json ? JSON.stringify(value) : forPeople(value, stdout.paint);
      if (text) stdout.write(`${text}\n`);
    },
    note: (line) => stderr.write(`${line}\n`),
    drained: () =>
      process.stdout.writableNeedDrain ? new Promise((resolve) => process.stdout.once("drain", resolve)) : undefined,
  };
}

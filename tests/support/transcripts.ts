// A `console` block in the docs is a transcript: each line that starts with "$ " is a command, and the rest is its output.
import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";

const QUESTION = /(\[y\/N\] |\(and why\): )$/;

/** What differs from one time to the next: ids, digests, times, counts of tokens, costs, ports and temporary folders. */
const VARYING = [
  /\b(run|ses|ask|land|auto|rule)_[0-9a-z]{12}\b/g,
  /(?<=giga\/[\w-]+-)[0-9a-z]{6}\b/g,
  /\b[0-9a-f]{7,64}\b/g,
  /\b[\d.]+ ?(ms|s|m)\b/g,
  /[\d,]+(?= tokens)|\$\d+\.\d+/g,
  // All checks passed. How many there were depends on which tasks shared a batch in the queue.
  /(?<= )(\d+)\/\1(?= )/g,
  /(?<=127\.0\.0\.1:)\d+/g,
  /(?<=^|\s)(\/tmp|\/home|~)\/\S+/g,
];

export function stepsOf(page: string): { command: string; shown: string[] }[] {
  const blocks = Array.from(page.matchAll(/^```console\n(.*?)^```/gms), ([, block]) => block);
  return blocks
    .flatMap((block) => block.replaceAll("\\\n", "").split(/^\$ /m).slice(1))
    .map((step) => {
      const [command, ...output] = step.split("\n");
      return { command, shown: output.filter((line) => !/^\s*…?$/.test(line)) };
    });
}

const lasting = (line: string) =>
  VARYING.reduce((text, pattern) => text.replace(pattern, "*"), line)
    .replace(/\s+/g, " ")
    .trim();

/** The lines that a page shows and the command did not print. A page may leave lines out, and parallel work has no order. */
export function linesMissing(shown: string[], printed: string): string[] {
  const real = new Set(printed.split("\n").map(lasting));
  return shown.filter((line) => !real.has(lasting(line)));
}

/** Runs a shell line on a terminal, as a reader who says yes to every question. */
export function typeIn(command: string, options: { cwd: string; env: Record<string, string> }): Promise<string> {
  const pty = spawn("bash", ["-c", command], { ...options, cols: 200 });
  let output = "";
  const screen = () => stripVTControlCharacters(output).replaceAll("\r", "");
  let answeredAt = 0;
  pty.onData((text) => {
    output += text;
    if (!QUESTION.test(screen()) || screen().length === answeredAt) return;
    answeredAt = screen().length;
    pty.write("y\r");
  });
  return new Promise((resolve) => pty.onExit(() => resolve(screen())));
}

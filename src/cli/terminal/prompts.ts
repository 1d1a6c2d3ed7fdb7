import { createInterface } from "node:readline";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";

let openPrompts = 0;

/** Whatever is printed now would land in the middle of a question. */
export const isAsking = (): boolean => openPrompts > 0;

/** Asks on the terminal. Gives nothing at end of input, at Ctrl-C, or when the signal aborts. */
export function askLine(
  prompt: string,
  options: { signal?: AbortSignal; history?: string[] } = {},
): Promise<string | undefined> {
  return new Promise((resolve) => {
    const lines = createInterface({ input: process.stdin, output: process.stderr, ...options });
    let answer: string | undefined;
    openPrompts += 1;
    lines.on("close", () => {
      openPrompts -= 1;
      if (answer === undefined) process.stderr.write("\n");
      resolve(answer);
    });
    lines.on("SIGINT", () => {
      lines.close();
      // While it reads a line the terminal sends no signal, so whoever listens for one is told here.
      process.emit("SIGINT");
    });
    lines.question(prompt, (line) => {
      answer = line.trim();
      lines.close();
    });
  });
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await askLine(`${question} [y/N] `)) ?? "");
}

export function declined(): GigaError {
  return new GigaError("canceled", say("cli.declined"));
}

/** Asks until the answer is one of the keys, or the first word of what a key stands for. Gives nothing at Ctrl-C. */
export async function askChoice<Key extends string>(
  question: string,
  choices: Record<Key, string>,
): Promise<Key | undefined> {
  const keys = Object.keys(choices) as Key[];
  const legend = keys.map((key) => `[${key}] ${choices[key]}`).join(", ");
  for (;;) {
    const answer = (await askLine(`${question} ${legend}: `))?.toLowerCase();
    if (answer === undefined) return undefined;
    const chosen = keys.find((key) => answer === key || answer === choices[key].split(" ")[0]);
    if (chosen) return chosen;
  }
}

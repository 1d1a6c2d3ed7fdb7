import { createInterface } from "node:readline";
import type { Run, RunRequest } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { applyChange, printDiff } from "../changes.ts";
import type { Cli } from "../context.ts";
import { runInForeground } from "../following/foreground-run.ts";
import { exitCodeOfRun } from "../following/run-events.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { addRunOptions, askForTrust, type RunFlags, requestFrom } from "../run-options.ts";
import { targetOf } from "../targets.ts";
import { askLine } from "../terminal/prompts.ts";
import { showError } from "../terminal/views.ts";

const HELP = "/diff shows the change, /apply lands it, /exit leaves. Ctrl-C stops a turn. End a line with \\ to go on.";

async function* typedLines(): AsyncGenerator<string> {
  const history: string[] = [];
  for (let line = await askLine("› ", { history }); line !== undefined; line = await askLine("› ", { history })) {
    yield line;
  }
}

async function* messages(cli: Cli): AsyncGenerator<string> {
  let begun = "";
  for await (const line of cli.isInteractive()
    ? typedLines()
    : createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    const message = begun + line;
    begun = message.endsWith("\\") ? `${message.slice(0, -1)}\n` : "";
    if (/^\/(exit|quit)$/.test(message)) return;
    if (!begun && message.trim() !== "") yield message;
  }
}

/** The first turn takes every flag. Later ones inherit from the session, and repeat only what is not inherited. */
function nextRequest(cli: Cli, prompt: string, flags: RunFlags, last: Run | undefined): RunRequest {
  const { input, timeout, untrusted, check } = flags;
  return requestFrom(cli, prompt, last ? { input, timeout, untrusted, check, session: last.sessionId } : flags);
}

async function takeTurn(cli: Cli, message: string, flags: RunFlags, last: Run | undefined): Promise<Run | undefined> {
  if (message === "/help") return void cli.out.note(HELP);
  if (message === "/diff" || message === "/apply") {
    if (!last && !flags.session && !flags.continue) return void cli.out.note("Nothing has been changed yet.");
    const id = await targetOf(cli, last?.sessionId ?? flags.session, "latest");
    return void (await (message === "/diff" ? printDiff(cli, id, {}) : applyChange(cli, id, {})));
  }
  const run = await runInForeground(
    cli,
    cli.call("POST /api/runs", { body: nextRequest(cli, message, flags, last) }),
    flags,
  );
  if (cli.out.json) cli.out.result(run, String);
  return run;
}

export const defineChat: Define = (command, cli) => {
  examples(addRunOptions(command), 'giga chat --agent claude --check "npm test"', "giga chat --continue").action(
    async (given: RunFlags) => {
      const flags = { ...given, untrusted: await askForTrust(cli, given) };
      let last: Run | undefined;
      if (cli.isInteractive()) cli.out.note(cli.out.stderr.paint.dim(HELP));
      for await (const message of messages(cli)) {
        try {
          last = (await takeTurn(cli, message, flags, last)) ?? last;
        } catch (error) {
          if (!(error instanceof GigaError) || !last || !cli.isInteractive()) throw error;
          cli.out.note(showError(error, cli.out.stderr.paint));
        }
      }
      if (last && !cli.isInteractive()) process.exitCode = exitCodeOfRun(last);
      if (last) {
        cli.out.aside(cli.out.stderr.paint.dim(`Go on later with: giga chat --session ${last.sessionId}`));
      }
    },
  );
};

import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { addDeliveryOptions, type Delivery, deliver } from "../following/delivery.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { addRunOptions, askForTrust, type RunFlags, requestFrom } from "../run-options.ts";
import { targetOf } from "../targets.ts";
import { showRunPreview } from "../terminal/preview.ts";

// Past what the service takes, so that it names the limit; short of filling memory with an endless pipe.
const MAX_STDIN_BYTES = 4 * 1024 * 1024;

async function readPrompt(words: string[]): Promise<string> {
  const fromStdin = words.length === 0 ? !process.stdin.isTTY : words.length === 1 && words[0] === "-";
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of fromStdin ? process.stdin : []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_STDIN_BYTES) break;
  }
  const prompt = fromStdin ? new TextDecoder().decode(Buffer.concat(chunks)).trimEnd() : words.join(" ");
  if (prompt.includes("\0")) {
    throw new GigaError("invalid_input", say("cli.promptNotText"));
  }
  if (prompt.trim() !== "") return prompt;
  throw new GigaError("invalid_input", say("cli.promptEmpty"));
}

export const defineRun: Define = (command, cli) => {
  addRunOptions(command.argument("[prompt...]", "what you want done, or - to read it from stdin"));
  command
    .option("--idempotency-key <key>", "start no second run for the same key")
    .option("--dry-run", "show what would be sent and allowed, and start nothing");
  addDeliveryOptions(command, cli);
  examples(
    command,
    'giga run "fix the failing test" --agent codex --check "npm test"',
    'giga run "now add a test for the empty case" --continue',
    'giga run "how does sign-in work?" --mode read',
    "giga run - --permissions full --fix-attempts 2 --json < task.md",
  ).action(async (words: string[], flags: RunFlags & Delivery & { idempotencyKey?: string; dryRun?: boolean }) => {
    const prompt = await readPrompt(words);
    if (flags.dryRun) {
      return cli.out.result(
        await cli.call("POST /api/runs/preview", { body: requestFrom(cli, prompt, flags) }),
        showRunPreview,
      );
    }
    const body = { ...requestFrom(cli, prompt, flags), untrusted: await askForTrust(cli, flags) };
    const headers = flags.idempotencyKey ? { "idempotency-key": encodeURI(flags.idempotencyKey) } : undefined;
    await deliver(cli, cli.call("POST /api/runs", { body, headers }), flags);
  });
};

export const defineRetry: Define = (command, cli) => {
  addDeliveryOptions(command.argument("[id]", ID_HELP), cli);
  examples(command, "giga retry", "giga retry run_4f --detach").action(
    async (typed: string | undefined, flags: Delivery) => {
      const id = await targetOf(cli, typed, "latest");
      await deliver(cli, cli.call("POST /api/runs/{id}/retry", { id, body: { env: cli.runEnvironment() } }), flags);
    },
  );
};

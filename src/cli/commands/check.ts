import type { SessionEvent } from "../../contracts/events.ts";
import { EXIT, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { SessionChecks } from "../../execution/api.ts";
import type { Cli } from "../context.ts";
import { addDeliveryOptions, type Delivery, deliver } from "../following/delivery.ts";
import { runInForeground } from "../following/foreground-run.ts";
import { exitCodeOfRun } from "../following/run-events.ts";
import { collect, examples, ID_HELP, seconds } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { oneLine, type Paint, plain, table } from "../terminal/text.ts";
import { showError } from "../terminal/views.ts";

interface CommandFlags extends Delivery {
  timeout?: number;
  input: boolean;
  untrusted?: boolean;
}

interface CheckFlags extends CommandFlags {
  check?: string[];
  setup?: boolean;
  prove?: boolean;
  last?: boolean;
}

const addCommandOptions: Define = (command, cli) => {
  command
    .option("--timeout <seconds>", "stop it after this long", seconds)
    .option("--no-input", "in the sandbox, deny whatever would need your approval")
    .option("--untrusted", "go without the settings of a project that you have not trusted");
  addDeliveryOptions(command, cli);
};

function optionsFrom(cli: Cli, { timeout, input, untrusted }: CommandFlags) {
  return { timeoutSeconds: timeout, noInput: !input, untrusted, env: cli.runEnvironment() };
}

function showLastChecks({ latest }: SessionChecks, paint: Paint): string {
  if (!latest) return "No check has run in this session.";
  const rows = latest.checks.map(({ passed, command }) => [
    passed ? paint.green("passed") : paint.red("failed"),
    oneLine(command),
  ]);
  if (!latest.stale) return table(rows);
  return `${table(rows)}\n${paint.yellow("stale:")} the files have changed since. \`giga check\` runs them again.`;
}

export const defineCheck: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .option("--check <command>", "run this in place of the session's checks (repeatable)", collect)
    .option("--setup", "run the project's set-up again first")
    .option("--prove", "look for findings; exit with 1 if one holds the change, or its tests pass without it")
    .option("--last", "run nothing: show the latest result, and exit with 1 unless it passed on these files");
  addCommandOptions(command, cli);
  examples(command, "giga check", 'giga check ses_4f --check "npm run lint"', "giga check --prove").action(
    async (typed: string | undefined, flags: CheckFlags) => {
      const id = await targetOf(cli, typed, "changed");
      if (flags.last) {
        const checks = await cli.call("GET /api/sessions/{id}/checks", { id });
        cli.out.result(checks, showLastChecks);
        if (!checks.latest?.passed || checks.latest.stale) process.exitCode = EXIT.checkFailed;
        return;
      }
      const body = { ...optionsFrom(cli, flags), checks: flags.check, setup: flags.setup, prove: flags.prove };
      await deliver(cli, cli.call("POST /api/sessions/{id}/checks", { id, body }), { ...flags, verbose: true });
    },
  );
};

/** The parser drops `--`, and only its place tells an id from a program's name. */
function splitAtDashes(words: string[]): { typed: string | undefined; program: string[] } {
  const dashes = process.argv.indexOf("--");
  const program = dashes === -1 ? [] : process.argv.slice(dashes + 1);
  const before = words.slice(0, words.length - program.length);
  if (program.length > 0 && before.length <= 1) return { typed: before[0], program };
  throw new GigaError("invalid_input", say("cli.commandAfterDashes"));
}

/** Passes the program's two streams on to ours, and says whether the event was the program's. */
function createRelay({ out }: Cli): (event: SessionEvent) => boolean {
  let callId: string | undefined;
  return ({ type, data }) => {
    if (type === "tool.started" && data.kind === "command") callId = data.id;
    if (!type.startsWith("tool.") || !("id" in data) || data.id !== callId) return false;
    if (type === "tool.output") {
      const channel = data.stream === "stderr" ? out.stderr : out.stdout;
      channel.write(channel.isTerminal ? plain(data.text) : data.text);
    }
    return true;
  };
}

export const defineExec: Define = (command, cli) => {
  command.usage("[options] [id] -- <command> [args...]").argument("[words...]", `${ID_HELP}, then -- and the command`);
  addCommandOptions(command, cli);
  examples(command, "giga exec -- npm test -- --grep parser", "giga exec ses_4f -- sh -c 'ls | wc -l'").action(
    async (words: string[], flags: CommandFlags) => {
      const { typed, program } = splitAtDashes(words);
      const id = await targetOf(cli, typed, "changed");
      const body = { ...optionsFrom(cli, flags), program };
      const started = cli.call("POST /api/sessions/{id}/commands", { id, body });
      if (flags.detach) return cli.out.result(await started, (run) => run.id);

      const run = await runInForeground(cli, started, { ...flags, takeOver: createRelay(cli) });
      if (cli.out.json && !flags.jsonl) cli.out.result(run, String);
      if (run.error && run.error.code !== "command_failed") {
        cli.out.aside(showError(run.error, cli.out.stderr.paint));
      }
      process.exitCode = run.exitCode || exitCodeOfRun(run);
    },
  );
};

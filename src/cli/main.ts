import { CommanderError } from "commander";
import { exitCodeOf, GigaError, systemCodeOf, toGigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { VERSION } from "../core/version.ts";
import { isDisconnect } from "./connection.ts";
import { type Cli, createCli } from "./context.ts";
import { buildProgram, refuseMisplaced } from "./starting/program.ts";
import { guardStdout } from "./terminal/stdout.ts";

function explain(error: unknown): GigaError {
  if (isDisconnect(error)) {
    return new GigaError("service_unavailable", say("cli.serviceStoppedEarly"));
  }
  if (systemCodeOf(error) === "ENOENT" && /uv_cwd/.test(String(error))) {
    return new GigaError("not_found", say("cli.folderGone"));
  }
  return toGigaError(error);
}

/** `giga --json ps` means `giga ps --json`, and `giga help ps` means `giga ps --help`. */
function normalize(args: string[]): string[] {
  const [first, ...rest] = args;
  if (first === "help") return [...rest, "--help"];
  if (first !== "--json" || rest.length === 0) return args;
  const end = rest.includes("--") ? rest.indexOf("--") : rest.length;
  return rest.toSpliced(end, 0, first);
}

/** The lines that name no command. Returns whether this was one. */
async function answerBare(cli: Cli, args: string[]): Promise<boolean> {
  const line = args.filter((word) => word !== "--json").join(" ");
  if (line === "") await (await import("./overview/overview.ts")).printOverview(cli);
  else if (line === "--help" || line === "-h")
    cli.out.stdout.write(`${(await import("./starting/help.ts")).DAILY_HELP}\n`);
  else if (line === "--version" && cli.out.json) cli.out.result({ version: VERSION }, String);
  else return false;
  return true;
}

async function report(cli: Cli, thrown: unknown): Promise<void> {
  const error = explain(thrown);
  process.exitCode = exitCodeOf(error.code);
  if (cli.out.json) cli.out.result({ error }, String);
  else cli.out.note((await import("./terminal/views.ts")).showError(error, cli.out.stderr.paint));
  // A bug of the service is in its log. One of the command's would be lost.
  if (error.code === "internal" && error.cause instanceof Error) {
    cli.out.note((await import("../core/stack-traces.ts")).sourceStack(error.cause));
  }
}

export async function main(given: string[]): Promise<void> {
  const args = normalize(given);
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const cli = createCli({ json: flags.includes("--json") || flags.includes("--jsonl") });
  guardStdout();
  try {
    if (await answerBare(cli, args)) return;
    if (
      args[0]?.startsWith("--") &&
      (await (await import("./starting/routed-passthrough.ts")).passThroughRouted(cli, given))
    ) {
      return;
    }
    await refuseMisplaced(cli, args[0] ?? "");
    await (await buildProgram(cli, (name) => name === args[0])).parseAsync(args, { from: "user" });
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
    await report(cli, thrown);
  }
}

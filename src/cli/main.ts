import { CommanderError } from "commander";
import { exitCodeOf, GigaError, systemCodeOf, toGigaError } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import { isDisconnect } from "./connection.ts";
import { createCli } from "./context.ts";
import { buildProgram, refuseMisplaced } from "./program.ts";
import { guardStdout } from "./stdout.ts";

function explain(error: unknown): GigaError {
  if (isDisconnect(error)) {
    return new GigaError("service_unavailable", {
      message: "The service stopped before it answered.",
      remedy: "Check with `giga ps --all` what took effect, then try again.",
    });
  }
  if (systemCodeOf(error) === "ENOENT" && /uv_cwd/.test(String(error))) {
    return new GigaError("not_found", {
      message: "The current folder no longer exists.",
      remedy: "Change to one that does.",
    });
  }
  return toGigaError(error);
}

/** `giga --json ps` means `giga ps --json`, and `giga help ps` means `giga ps --help`. */
function normalize(args: string[]): string[] {
  const [first, ...rest] = args;
  if (first === undefined || first === "help") return [...rest, "--help"];
  if (first !== "--json" || rest.length === 0) return args;
  const end = rest.includes("--") ? rest.indexOf("--") : rest.length;
  return rest.toSpliced(end, 0, first);
}

export async function main(given: string[]): Promise<void> {
  const args = normalize(given);
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const cli = createCli({ json: flags.includes("--json") || flags.includes("--jsonl") });
  guardStdout();
  try {
    if (flags.includes("--version") && flags.length === 2 && cli.out.json)
      return cli.out.result({ version: VERSION }, String);
    if (args[0]?.startsWith("--") && (await (await import("./routed-passthrough.ts")).passThroughRouted(cli, given)))
      return;
    await refuseMisplaced(cli, args[0] ?? "");
    await (await buildProgram(cli, (name) => name === args[0])).parseAsync(args, { from: "user" });
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
    const error = explain(thrown);
    process.exitCode = exitCodeOf(error.code);
    if (cli.out.json) cli.out.result({ error }, String);
    else cli.out.note((await import("./terminal/views.ts")).showError(error, cli.out.stderr.paint));
  }
}

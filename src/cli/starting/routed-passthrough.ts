import { once } from "node:events";
import { createInterface } from "node:readline";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { RouteReply } from "../../ui/api.ts";
import type { Cli } from "../context.ts";
import { passThrough } from "./passthrough.ts";

const ROUTING_FLAG = /^--(provider|model|account)(?:=(.*))?$/s;

/** Runs `giga --provider ID --model M AGENT ARGS...`. Returns false for arguments of another form. */
export async function passThroughRouted(cli: Cli, args: readonly string[]): Promise<boolean> {
  const rest = [...args];
  const flags: { provider?: string; model?: string; account?: string } = {};
  for (let match = ROUTING_FLAG.exec(rest[0] ?? ""); match; match = ROUTING_FLAG.exec(rest[0] ?? "")) {
    rest.shift();
    flags[match[1] as keyof typeof flags] = match[2] ?? rest.shift();
  }
  if (rest.length === args.length) return false;
  const [agent, ...own] = rest;
  if (!agent || (flags.model && !flags.provider)) {
    throw new GigaError("invalid_input", say("cli.flagsBeforeAgent"));
  }
  // The request stays open for as long as this process lives, and so does the key.
  const held = await cli.open("POST /api/gateway/passthrough", {
    body: { agent, ...flags, env: cli.runEnvironment() },
  });
  const [line] = await once(
    createInterface({ input: held }).on("error", () => {}),
    "line",
  );
  const { command, env }: RouteReply<"POST /api/gateway/passthrough"> = JSON.parse(line);
  passThrough(command[0] ?? agent, [...command.slice(1), ...own], env);
  if (process.exitCode) held.destroy();
  return true;
}

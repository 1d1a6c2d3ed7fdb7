import { type DataFolder, locateDataFolder } from "../core/data-folder.ts";
import { type Environment, portableEnvironment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { readServiceAddress } from "../core/service-address.ts";
import type { Client } from "./client.ts";
import { connect } from "./connection.ts";
import { createOutput, type Output } from "./terminal/output.ts";

export interface Cli {
  out: Output;
  folder: DataFolder;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** What a run that this command starts is given. */
  runEnvironment(): Environment;
  /** The folder and the environment, for a request about this project. */
  here(): { cwd: string; env: Environment };
  /** Whether there is a person to ask. */
  isInteractive(): boolean;
  /** Starts the service when none is running. */
  client(): Promise<Client>;
  call: Client["call"];
  open: Client["open"];
  /** Forgets the connection, so that the next call finds or starts the service again. */
  disconnect(): void;
  /** The same for a command that follows work and has lost its connection. It throws if a person stopped the service. */
  reconnect(): void;
}

export function createCli({ json }: { json: boolean }): Cli {
  const { env } = process;
  const folder = locateDataFolder(env);
  let connected: Promise<Client> | undefined;
  const client = (): Promise<Client> => {
    connected ??= connect(folder, env).then((service) => service.client);
    return connected;
  };
  return {
    out: createOutput(json, env),
    folder,
    env,
    get cwd() {
      return process.cwd();
    },
    runEnvironment: () => portableEnvironment(env),
    here: () => ({ cwd: process.cwd(), env: portableEnvironment(env) }),
    isInteractive: () => process.stderr.isTTY === true && process.stdin.isTTY === true,
    client,
    call: async (route, ...input) => (await client()).call(route, ...input),
    open: async (route, ...input) => (await client()).open(route, ...input),
    disconnect() {
      connected = undefined;
    },
    reconnect() {
      if (readServiceAddress(folder)?.wasStopped)
        throw new GigaError("service_unavailable", say("cli.serviceWasStopped"));
      connected = undefined;
    },
  };
}

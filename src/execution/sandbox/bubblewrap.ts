import { Server } from "node:net";
import * as z from "zod";
import type { Spawn } from "../../contracts/processes.ts";
import { type Environment, pickEnvironment } from "../../core/environment.ts";
import { createInbound } from "./inbound.ts";
import { loopbackAddresses } from "./loopback.ts";
import type { Address, Confinement, ConfinementRequest } from "./models.ts";
import { mountArguments } from "./mounts.ts";
import { createProxy, withProxy } from "./proxy.ts";

/** Namespaces of its own for users, processes and the network, and no privileges. */
export const ISOLATION = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL"];

/** Bubblewrap itself runs outside, and these would make it load the session's libraries. */
const isForLoader = (name: string): boolean => name.startsWith("LD_");

// Above the range from which the kernel hands out free ports.
const FIRST_PROXY_PORT = 61_080;

/**
 * Runs inside, before the command. It opens listening sockets in the sandbox's network and hands them to the service,
 * which answers them from outside. So nothing of ours stays running inside, and no port is open to the machine.
 */
const HAND_OVER_PORTS = `
const addresses = JSON.parse(process.argv[1]);
(function next() {
  const address = addresses.pop();
  if (!address) return process.send("done", () => process.exit(0));
  const server = require("node:net").createServer().on("error", next);
  server.listen(address, () => process.send(address, server, next));
})();`;

// The hand-over gets an empty environment, so that no NODE_OPTIONS loads the agent's code while the channel is open.
const START = `/usr/bin/env -i NODE_CHANNEL_FD=3 "$1" -e "$2" "$3" </dev/null || exit 126
shift 3; unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE; exec "$@" 3>&-`;

const HandedOver = z.object({ host: z.string(), port: z.int() });

function freePort(taken: readonly Address[]): number {
  let port = FIRST_PROXY_PORT;
  while (taken.some((address) => address.port === port)) port += 1;
  return port;
}

/** Linux. Each process gets a network with nothing in it but our proxy and a doorway for each loopback port outside. */
export async function confineWithBubblewrap(request: ConfinementRequest): Promise<Confinement> {
  const { program, layout, network, scratch, spawn, serves = 0 } = request;
  const [mounts, loopback] = await Promise.all([
    mountArguments(layout, scratch),
    network ? loopbackAddresses(network.namedPorts) : [],
  ]);
  const doorways = loopback.filter(({ port }) => port !== network?.ownPort);
  const proxyAddress = { host: "127.0.0.1", port: freePort(doorways) };
  const callBack = { host: "127.0.0.1", port: freePort([...doorways, proxyAddress]) };
  const inbound = createInbound(callBack.port, serves);
  const addresses = [proxyAddress, ...doorways, ...(serves ? [callBack] : [])];
  const proxy = network && createProxy(network);
  const servers = new Set<Server>();

  function onHandle(message: unknown, handle: unknown): void {
    const address = HandedOver.safeParse(message).data;
    if (!proxy || !address || !(handle instanceof Server)) return;
    servers.add(handle);
    handle.on("error", () => {});
    handle.on("connection", (socket) => {
      if (address.port === proxyAddress.port) proxy.serve(socket);
      else if (serves && address.port === callBack.port) inbound.accept(socket);
      else proxy.forward(socket, address);
    });
  }

  const confined: Spawn = (words, { cwd, env }) => {
    const command = serves ? inbound.around(words) : words;
    const forLoader = Object.entries(pickEnvironment(env, isForLoader)).flatMap((variable) => [
      "--setenv",
      ...variable,
    ]);
    const sandbox = [program, ...ISOLATION, ...mounts, ...forLoader, "--chdir", cwd, "--"];
    const inside: Environment = { ...pickEnvironment(env, (name) => !isForLoader(name)), TMPDIR: "/tmp" };
    if (!proxy) return spawn([...sandbox, ...command], { cwd, env: inside });
    const handOver = [process.execPath, HAND_OVER_PORTS, JSON.stringify(addresses)];
    return spawn([...sandbox, "/bin/sh", "-c", START, "sandbox", ...handOver, ...command], {
      cwd,
      env: withProxy(inside, proxyAddress.port, "localhost,127.0.0.1,::1"),
      onHandle,
    });
  };

  return {
    spawn: confined,
    dial: inbound.dial,
    close() {
      inbound.close();
      for (const server of servers) server.close();
      proxy?.close();
    },
  };
}

import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { BlockList, connect, isIP, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import type { Environment } from "../../core/environment.ts";
import { messageOf } from "../../core/errors.ts";
import { addressOf, isLoopback, nameOf } from "./addresses.ts";
import type { Address, NetworkAccess } from "./models.ts";

// These sockets are the service's own, so a program inside must not be able to use them all up.
const MAX_CONNECTIONS = 512;

const THIS_MACHINE = new BlockList();
THIS_MACHINE.addSubnet("0.0.0.0", 8);
THIS_MACHINE.addSubnet("127.0.0.0", 8);
THIS_MACHINE.addSubnet("169.254.0.0", 16);
THIS_MACHINE.addSubnet("::", 127, "ipv6");
THIS_MACHINE.addSubnet("fe80::", 10, "ipv6");

class Refusal extends Error {}

export interface SandboxProxy {
  /** Speaks HTTP to a client that says where it wants to go. */
  serve(socket: Socket): void;
  /** Carries a connection that was made to a loopback port inside to the same port outside. */
  forward(socket: Socket, address: Address): void;
  close(): void;
}

/** Java reads neither the proxy nor its home from the usual variables, and Maven has to be told to ask Java. */
function javaOptions({ HOME, JAVA_TOOL_OPTIONS = "" }: Environment, port: number): string {
  const properties = [
    ...["http", "https"].flatMap((scheme) => [`${scheme}.proxyHost=127.0.0.1`, `${scheme}.proxyPort=${port}`]),
    "http.nonProxyHosts=localhost|127.0.0.1|[::1]",
    "aether.connector.http.useSystemProperties=true",
    "aether.transport.apache.useSystemProperties=true",
    `user.home="${HOME}"`,
  ];
  return [JAVA_TOOL_OPTIONS, ...properties.map((property) => `-D${property}`)].join(" ").trim();
}

/** The environment, with every program sent through the proxy on this port, except to the `direct` hosts. */
export function withProxy(env: Environment, port: number, direct: string): Environment {
  const url = `http://127.0.0.1:${port}`;
  const upperCase = { HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url, NO_PROXY: direct };
  const lowerCase = Object.entries(upperCase).map(([name, value]) => [name.toLowerCase(), value]);
  const own = { NODE_USE_ENV_PROXY: "1", YARN_HTTPS_PROXY: url, JAVA_TOOL_OPTIONS: javaOptions(env, port) };
  return { ...env, ...upperCase, ...Object.fromEntries(lowerCase), ...own };
}

/** Allowing a name does not allow this machine's own ports, wherever that name has been pointed. */
async function resolvedHosts(host: string): Promise<{ address: string; family: number }[]> {
  const found = await lookup(host, { all: true });
  const remote = found.filter(({ address, family }) => !THIS_MACHINE.check(address, family === 6 ? "ipv6" : "ipv4"));
  if (remote.length === 0) throw new Refusal(`${host} leads to this machine. Use its address instead.`);
  return remote;
}

async function dial({ host, port }: Address): Promise<Socket> {
  const checked = isIP(host) || isLoopback(host) ? undefined : await resolvedHosts(host);
  const socket = connect({
    host,
    port,
    allowHalfOpen: true,
    noDelay: true,
    autoSelectFamily: true,
    lookup: checked && ((_name, _options, answer) => answer(null, checked)),
  });
  await once(socket, "connect");
  return socket;
}

function askUpstream(upstream: URL, options: { method?: string | undefined; path: string; headers?: object }) {
  const login = `${decodeURIComponent(upstream.username)}:${decodeURIComponent(upstream.password)}`;
  const credentials = upstream.username
    ? { "proxy-authorization": `Basic ${Buffer.from(login).toString("base64")}` }
    : {};
  // Loading TLS would slow every start of the service.
  const send = upstream.protocol === "https:" ? process.getBuiltinModule("node:https").request : request;
  return send(upstream.origin, { ...options, agent: false, headers: { ...options.headers, ...credentials } });
}

async function tunnelThrough(upstream: URL, address: Address): Promise<Socket> {
  const path = nameOf(address);
  const asking = askUpstream(upstream, { method: "CONNECT", path, headers: { host: path } }).end();
  const [{ statusCode }, socket, head] = await once(asking, "connect");
  if (statusCode === 200) {
    socket.unshift(head);
    return socket;
  }
  socket.destroy();
  throw new Error(`The proxy at ${upstream.host} answered ${statusCode}.`);
}

function join(inside: Duplex, outside: Duplex): void {
  const onEnd = (error: unknown): void => {
    if (!error) return;
    inside.destroy();
    outside.destroy();
  };
  pipeline(inside, outside, onEnd);
  pipeline(outside, inside, onEnd);
}

const statusOf = (error: unknown): number => (error instanceof Refusal ? 403 : 502);

function turnAway(inside: Duplex, error: unknown): void {
  inside.end(`HTTP/1.1 ${statusOf(error)} Not connected\r\n\r\n${messageOf(error)}\n`).resume();
}

/** The only way out of a sandbox's network. Each connection waits for `admit`. */
export function createProxy(network: NetworkAccess): SandboxProxy {
  const sockets = new Set<Socket>();

  function track(socket: Socket): Socket {
    socket.allowHalfOpen = true;
    socket.setNoDelay().on("error", () => {});
    socket.once("close", () => sockets.delete(socket));
    if (sockets.add(socket).size > 2 * MAX_CONNECTIONS) socket.destroy();
    return socket;
  }

  async function admitted(address: Address | undefined): Promise<Address> {
    if (!address) throw new Refusal("This is the sandbox's proxy, and the request names no host.");
    if (await network.admit(address)) return address;
    throw new Refusal(`The sandbox refused ${nameOf(address)}. It needs the rule: allow network ${nameOf(address)}`);
  }

  async function open(wanted: Address | undefined): Promise<Socket> {
    const address = await admitted(wanted);
    const upstream = network.upstreamFor(address, "tunnel");
    return track(await (upstream ? tunnelThrough(upstream, address) : dial(address)));
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = "", method, headers } = incoming;
    const address = await admitted(url.startsWith("http://") ? addressOf(url) : undefined);
    const { href, host, pathname, search } = new URL(url);
    const upstream = network.upstreamFor(address, "http");
    const socket = upstream ? undefined : track(await dial(address));
    const options = { method, headers: { ...headers, host, connection: "close" } };
    const outgoing = upstream
      ? askUpstream(upstream, { ...options, path: href })
      : request({ ...options, path: pathname + search, createConnection: () => socket });
    response.once("close", () => outgoing.destroy());
    pipeline(incoming, outgoing, () => {});
    const [answer] = await once(outgoing, "response");
    response.writeHead(answer.statusCode, answer.headers);
    pipeline(answer, response, () => {});
  }

  // A request waits for a person for as long as they take.
  const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
    relay(incoming, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(statusOf(error), { connection: "close" }).end(`${messageOf(error)}\n`);
    });
  });
  server.on("connect", ({ url }, inside, head) => {
    open(addressOf(`tcp://${url}`)).then(
      (outside) => {
        inside.write("HTTP/1.1 200 Connected\r\n\r\n");
        outside.write(head);
        join(inside, outside);
      },
      (error) => turnAway(inside, error),
    );
  });

  return {
    serve: (socket) => void server.emit("connection", track(socket)),
    forward(socket, address) {
      track(socket);
      open(address).then(
        (outside) => join(socket, outside),
        // Most clients here speak HTTP, and would take a reset for a fault that is worth a minute of retries.
        (error) => (error instanceof Refusal ? turnAway(socket, error) : socket.destroy()),
      );
    },
    close() {
      for (const socket of sockets) socket.destroy();
    },
  };
}

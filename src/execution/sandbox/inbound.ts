import { once } from "node:events";
import { connect, type Socket } from "node:net";

const PATIENCE_MS = 10_000;
const MAX_SPARE_LINES = 16;

// A server that is told "localhost" takes either of these.
const LOOPBACK = [
  { address: "127.0.0.1", family: 4 },
  { address: "::1", family: 6 },
];

export async function dialLoopback(port: number): Promise<Socket> {
  const socket = connect({
    host: "localhost",
    port,
    autoSelectFamily: true,
    lookup: (_name, _options, answer) => answer(null, LOOPBACK),
  });
  await once(socket, "connect");
  return socket;
}

/**
 * Runs inside, beside a server, since nothing can connect into a sandbox's network. It keeps a spare line open to the
 * service. At the first byte on that line it connects to the server, answers with a byte, and joins the two.
 */
const CALL_BACK = `
const net = require("node:net");
const [service, server] = process.argv.slice(1).map(Number);
const lookup = (name, options, answer) => answer(null, ${JSON.stringify(LOOPBACK)});
(function offer() {
  const line = net.connect({ host: "127.0.0.1", port: service, noDelay: true }).on("error", () => {});
  line.once("data", () => {
    offer();
    const app = net.connect({ host: "localhost", port: server, autoSelectFamily: true, lookup, noDelay: true }, () => {
      line.write("!");
      line.pipe(app).pipe(line);
    });
    app.on("error", () => line.destroy());
    line.on("close", () => app.destroy());
  });
})();`;

const START = '/usr/bin/env -i "$1" -e "$2" "$3" "$4" </dev/null >/dev/null 2>&1 & shift 4; exec "$@"';

/** The way from the service to a server that listens in a network of its own. */
export interface Inbound {
  /** The command, with the program that calls back beside it. */
  around(command: readonly string[]): string[];
  /** Takes a connection that was made to the call-back port. */
  accept(line: Socket): void;
  dial(): Promise<Socket>;
  close(): void;
}

export function createInbound(callBackPort: number, serverPort: number): Inbound {
  const lines = new Set<Socket>();
  const spare: Socket[] = [];
  const waiting = new Set<(line: Socket | undefined) => void>();

  function nextLine(): Promise<Socket | undefined> {
    if (spare.length > 0) return Promise.resolve(spare.shift());
    return new Promise((resolve) => {
      const timer = setTimeout(take, PATIENCE_MS).unref();
      function take(line?: Socket): void {
        clearTimeout(timer);
        waiting.delete(take);
        resolve(line);
      }
      waiting.add(take);
    });
  }

  return {
    around: (command) => {
      const words = [process.execPath, CALL_BACK, String(callBackPort), String(serverPort)];
      return ["/bin/sh", "-c", START, "sandbox", ...words, ...command];
    },
    accept(line) {
      lines.add(line.setNoDelay().on("error", () => {}));
      line.once("close", () => lines.delete(line));
      const [take] = waiting;
      if (take) take(line);
      else if (spare.length < MAX_SPARE_LINES) spare.push(line);
      else line.destroy();
    },
    async dial() {
      const line = await nextLine();
      return new Promise((resolve, reject) => {
        const refuse = (): void => reject(new Error("Nothing in the sandbox answers."));
        if (!line || line.destroyed) return refuse();
        line.once("close", refuse).once("data", () => resolve(line));
        line.write("?");
      });
    },
    close() {
      for (const line of lines) line.destroy();
      for (const take of waiting) take(undefined);
    },
  };
}

import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import * as z from "zod";
import { parseJson } from "../../core/json-codec.ts";
import { TerminalSize, type Terminals } from "../../native/api.ts";

const MAX_UNSENT_BYTES = 4 * 2 ** 20;

const Incoming = z.union([z.object({ input: z.string() }), TerminalSize]);

const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 ** 20 });

/** A normal close says that the terminal has ended. After any other, the client can attach again. */
export function acceptTerminal(terminals: Terminals, request: IncomingMessage, connection: Duplex, head: Buffer): void {
  const { pty, signedOut } =
    terminals.redeem(/^\/api\/terminal-socket\?ticket=(\w+)$/.exec(request.url ?? "")?.[1] ?? "") ?? {};
  if (!pty) return void connection.end("HTTP/1.1 401 Unauthorized\r\n\r\n");
  sockets.handleUpgrade(request, connection, head, (socket) => {
    const cut = (): void => socket.terminate();
    const leave = pty.output.watch({
      write: (output) => (socket.bufferedAmount > MAX_UNSENT_BYTES ? cut() : socket.send(output)),
      end: () => socket.close(1000),
    });
    signedOut?.addEventListener("abort", cut);
    socket.on("error", cut).on("close", () => {
      leave();
      signedOut?.removeEventListener("abort", cut);
    });
    socket.on("message", (data) => {
      const message = Incoming.safeParse(parseJson(String(data))).data;
      if (!message) return;
      if ("input" in message) pty.write(message.input);
      else pty.resize(message.cols, message.rows);
    });
  });
}
